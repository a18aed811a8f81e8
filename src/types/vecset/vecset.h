/* The type vecset: a multiset of vectors, kept sorted. */
#ifndef SIMILARITY_TYPES_VECSET_VECSET_H
#define SIMILARITY_TYPES_VECSET_VECSET_H

#include "types/stored.h"

#include "core/sets/sets.h"

#define VECSET_FORMAT ((TypeFormat) {.name = "vecset", .version = 1})

/* This follows the varlena header, and is followed by count x dimensions floats. */
typedef struct __attribute__((packed)) VecsetHeader {
    uint8 version;
    uint8 unused[3];
    uint16 count;
    uint16 dimensions; /* 0 if the set is empty */
} VecsetHeader;

static_assert(sizeof(VecsetHeader) == 8, "VecsetHeader is stored");

/* `stored` is detoasted, and may have a short header. */
static inline VectorSet vecset_open(const struct varlena *stored)
{
    const VecsetHeader *header = (const VecsetHeader *) VARDATA_ANY(stored);

    Assert(!VARATT_IS_EXTERNAL(stored) && !VARATT_IS_COMPRESSED(stored));
    check_version(VECSET_FORMAT, header->version);
    return (VectorSet) {.count = header->count,
                        .dimensions = header->dimensions,
                        .values = (const PackedFloat *) (header + 1)};
}

static inline VectorSet vecset_argument(FunctionCallInfo fcinfo, int number)
{
    return vecset_open(packed_argument(fcinfo, number));
}

/* Returns 0 for the empty set. */
uint32 vecset_dimensions(Datum value);

[[noreturn]] void different_dimensions(int a, int b);

static inline void check_same_dimensions(const VectorSet *a, const VectorSet *b)
{
    if (unlikely(a->dimensions != b->dimensions) && a->count > 0 && b->count > 0)
        different_dimensions(a->dimensions, b->dimensions);
}

/* Opens a row's value, and checks that it can be compared with the query. */
static inline VectorSet vecset_open_like(Datum value, const VectorSet *query)
{
    VectorSet set = vecset_open(detoast_packed(value));

    check_same_dimensions(&set, query);
    return set;
}

/* Raises an error unless the dimensions are those of a cover set, or 0 for the empty set. */
void check_cover_dimensions(int dimensions);

/*
 * Builds a set incrementally, and validates it on the way. A function that returns false has
 * reported a soft error to `error_context`. If that is NULL, errors are thrown.
 */
typedef struct VecsetBuilder {
    Node *error_context;
    int count; /* of finished vectors */
    int dimensions;
    int filled; /* numbers of the current vector */
    StringInfoData values;
} VecsetBuilder;

void vecset_begin(VecsetBuilder *builder, Node *error_context);
bool vecset_add_numbers(VecsetBuilder *builder, const double *numbers, int count);
bool vecset_refuse_null(const VecsetBuilder *builder);
bool vecset_end_vector(VecsetBuilder *builder);
Datum vecset_finish(const VecsetBuilder *builder);

bool check_vecset_size(int count, int dimensions, Node *error_context);
bool check_vecset_typmod(int dimensions, int32 typmod, Node *error_context);

/* The vector as a real[]. */
Datum vector_array(const VectorSet *set, int index);

/* Returns 0 after a soft error. Unless `is_json`, it takes the braces of an array literal too. */
Datum parse_vecset(const char *text, bool is_json, int32 typmod, Node *error_context);

/* Returns false if there is no ground of that name. */
bool find_ground(const char *name, Ground *ground);
Ground ground_argument(FunctionCallInfo fcinfo, int number);

/* Returns the pairs as the rows of matching(). */
void return_vector_pairs(FunctionCallInfo fcinfo, const VectorSet *a, const VectorSet *b,
                         const MatchedPair *pairs, int count);

extern PGDLLEXPORT Datum vecset_in(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum vecset_out(PG_FUNCTION_ARGS);
extern PGDLLEXPORT Datum vecset_matching_distance(PG_FUNCTION_ARGS);

#endif
