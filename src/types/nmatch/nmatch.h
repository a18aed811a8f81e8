/* The type nmatch: a query point with its n and scale. */
#ifndef SIMILARITY_TYPES_NMATCH_NMATCH_H
#define SIMILARITY_TYPES_NMATCH_NMATCH_H

#include "types/arrays.h"
#include "types/stored.h"

#define NMATCH_FORMAT ((TypeFormat) {.name = "nmatch", .version = 1})

typedef struct StoredNMatch {
    int32 length_word;
    uint8 version;
    uint8 has_scale;
    uint16 dimensions;
    uint16 n;
    uint16 unused[3];
    double values[FLEXIBLE_ARRAY_MEMBER]; /* the query with NaN where missing, then the scale */
} StoredNMatch;

static_assert(sizeof(StoredNMatch) == 16, "StoredNMatch is stored");

/* Detoasts the value, and checks its version. */
const StoredNMatch *stored_nmatch(Datum value);

/* `scale` may be NULL. Returns 0 after a soft error. */
Datum make_nmatch(const Point *target, int n, const Point *scale, Node *error_context);

/* A query that has been checked and laid out for the kernels. */
typedef struct NMatch {
    NMatchQuery query;
    int n;
} NMatch;

/* `scale` is a SQL array, or NULL. */
void nmatch_query_of_arrays(NMatchQuery *query, Datum target, const struct varlena *scale);

void nmatch_open(NMatch *nmatch, Datum value);
Datum nmatch_value(const NMatchQuery *query, int n);

/* Makes an nmatch from the arguments (q, n, scale). Returns 0 if q or n is null. */
Datum nmatch_of_arguments(const NullableDatum *arguments);

extern PGDLLEXPORT Datum nmatch_nth_difference(PG_FUNCTION_ARGS);

/* Checks that n is from 1 to `dimensions`. `name` is the argument's name, for the message. */
bool check_n(const char *name, int n, int dimensions, Node *error_context);

[[noreturn]] void different_lengths(int a, int b);

/* Opens a row's array, and checks that it has the query's dimensions. */
static inline Point point_for(const NMatchQuery *query, Datum array)
{
    Point point = array_point(array);

    if (unlikely(point.dimensions != query->dimensions))
        different_lengths(point.dimensions, query->dimensions);
    return point;
}

/*
 * PostgreSQL cannot choose between real[] and float8[] for an untyped literal. So each function is
 * declared for any array, and a second time for text, which is what such a literal resolves to.
 */
#define POINT_FUNCTIONS(name, number, implementation)                                              \
    SQL_FUNCTION(name)                                                                             \
    {                                                                                              \
        return implementation(fcinfo, PG_GETARG_DATUM(number));                                    \
    }                                                                                              \
    SQL_FUNCTION(name##_text)                                                                      \
    {                                                                                              \
        return implementation(fcinfo, text_array_argument(fcinfo, number));                        \
    }

#endif
