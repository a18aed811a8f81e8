/* The kinds that the operator classes choose from, and the callbacks that several of them share. */
#ifndef SIMILARITY_INDEX_OPCLASS_KINDS_H
#define SIMILARITY_INDEX_OPCLASS_KINDS_H

#include "index/kind.h"

extern const IndexKind vecset_kind;
extern const IndexKind attrgraph_kind;
extern const IndexKind float4_array_kind;
extern const IndexKind float8_array_kind;
extern const IndexKind int2_array_kind;
extern const IndexKind vector_kind;
extern const IndexKind halfvec_kind;

/* These two are for the kinds whose record is itself a value of the type. */
static inline void value_as_record(Datum value, Bytes *out)
{
    const struct varlena *whole = PG_DETOAST_DATUM(value);

    bytes_append(out, whole, VARSIZE(whole));
}

static inline Datum record_as_value(const Record *record, Bytes *space)
{
    return PointerGetDatum(record->data);
}

#define MIXED_INDEX_HINT errhint("Use a partial index for each sort of value.")

#define REFUSE_DIMENSIONS(index, dimensions, found)                                                \
    ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),                                                \
            errmsg("index \"%s\" holds values of %u dimensions, not %u",                           \
                   RelationGetRelationName(index), dimensions, found),                             \
            MIXED_INDEX_HINT)

/* Searches segments of arrays, which hold floats if `is_single` and otherwise doubles. */
void search_array_segments(Pass *pass, bool is_single);

/*
 * Longer arrays get no sorted lists, since finding the query in each takes longer than a scan of
 * the few rows that a segment holds. Only segments of format 1 have lists for them.
 */
#define MOST_LISTED_DIMENSIONS 1024

/* An insert's segment holds even fewer rows, so longer arrays get their lists only from VACUUM. */
#define MOST_LISTED_BY_INSERT 256

/* A segment of longer arrays that has no lists gets the summary of core/columns/wide.h. */
#define MOST_NARROW_DIMENSIONS 128

#endif
