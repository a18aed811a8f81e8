/*
 * The kinds of arrays: of floats, of smallints, and of all other numbers. The last two are compared
 * as doubles. A record is the bare numbers. The summary's sorted lists lose nothing, so a segment
 * with them stores no records, and its rows are refined from the table. Arrays that are too long
 * for lists keep their records, and those are packed if they can be (core/columns/packed.h).
 */
#include "index/opclass/kinds.h"

#include "utils/rel.h"

#include "core/columns/packed.h"
#include "core/columns/wide.h"
#include "types/arrays.h"

/* The record of an array that no query can be compared with. It is shorter than one number. */
#define INCOMPARABLE_RECORD_SIZE 1

/* Lists and codes take up to four bytes for a smallint, which is too much for longer arrays. */
#define MOST_LISTED_SMALLINTS 16

static size_t number_size(bool is_single)
{
    return is_single ? sizeof(float) : sizeof(double);
}

static void encode(Datum value, Bytes *out, int most_listed)
{
    Datum array = PointerGetDatum(DatumGetArrayTypeP(value));

    if (array_dimensions(array) > MAX_DIMENSIONS) {
        bytes_extend(out, INCOMPARABLE_RECORD_SIZE);
        return;
    }

    Point point = array_point(array);

    if (!point.is_single && point.dimensions > most_listed && pack_point(&point, out))
        return;

    void *record = bytes_extend(out, number_size(point.is_single) * point.dimensions);

    /* The sorted lists restore -0 as 0 and every missing value as NaN, so the record must agree. */
    for (int i = 0; i < point.dimensions; i++)
        store_value(record, i,
                    is_finite(point_value(&point, i)) ? point_value(&point, i) + 0.0 : NAN,
                    point.is_single);
}

static void refuse(Relation index, uint32 dimensions, Datum value)
{
    int found = array_point(value).dimensions;

    if (found < 1 || found > MAX_DIMENSIONS)
        ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("an array in a similarity index must have 1 to %d elements, not %d",
                       MAX_DIMENSIONS, found));
    REFUSE_DIMENSIONS(index, dimensions, found);
}

static uint32 dimensions_of(const Record *record, bool is_single)
{
    if (is_packed(record, is_single))
        return packed_dimensions(record);
    return record->size == INCOMPARABLE_RECORD_SIZE ? INCOMPARABLE
                                                    : record->size / number_size(is_single);
}

static Datum array_of(const Record *record, Bytes *space, bool is_single)
{
    int dimensions = (int) dimensions_of(record, is_single);
    size_t size = is_packed(record, is_single) ? sizeof(double) * dimensions : record->size;

    space->size = 0;

    ArrayType *array = bytes_add(space, ARR_OVERHEAD_NONULLS(1) + size);

    *array = (ArrayType){.ndim = 1, .elemtype = is_single ? FLOAT4OID : FLOAT8OID};
    SET_VARSIZE(array, space->size);
    ARR_DIMS(array)[0] = dimensions;
    ARR_LBOUND(array)[0] = 1;
    if (is_packed(record, is_single))
        unpack_values(record, (double *) ARR_DATA_PTR(array));
    else
        memcpy(ARR_DATA_PTR(array), record->data, size);
    return PointerGetDatum(array);
}

#define COLUMNS(count, width, single)                                                              \
    (&(ColumnShape){.rows = (count), .dimensions = (int) (width), .is_single = (single)})

static uint32 summarize(Bytes *summary, const SummaryRequest *request, bool is_single)
{
    const ColumnShape *shape = COLUMNS(request->count, request->dimensions, is_single);

    if (request->dimensions > MOST_NARROW_DIMENSIONS && !request->is_lossless)
        wide_encode(summary, request->records, shape);
    else
        columns_encode(summary, request->records, shape, request->is_lossless);
    return request->count;
}

/* The callbacks are not passed their kind, so this defines a set of them for each type. */
#define ARRAY_KIND(type, is_single, most_listed)                                                   \
    static void type##_encode(Datum value, Bytes *out)                                             \
    {                                                                                              \
        encode(value, out, most_listed);                                                           \
    }                                                                                              \
    static uint32 type##_dimensions(const Record *record)                                          \
    {                                                                                              \
        return dimensions_of(record, is_single);                                                   \
    }                                                                                              \
    static Datum type##_value(const Record *record, Bytes *space)                                  \
    {                                                                                              \
        return array_of(record, space, is_single);                                                 \
    }                                                                                              \
    static uint32 type##_summarize(Bytes *summary, const SummaryRequest *request)                  \
    {                                                                                              \
        return summarize(summary, request, is_single);                                             \
    }                                                                                              \
    static uint32 type##_record_size(uint32 dimensions)                                            \
    {                                                                                              \
        return dimensions * number_size(is_single);                                                \
    }                                                                                              \
    static void type##_restore(Stream *summary, const Record *records, uint32 count,               \
                               uint32 dimensions)                                                  \
    {                                                                                              \
        columns_decode(summary, COLUMNS(count, dimensions, is_single), records);                   \
    }                                                                                              \
    static void type##_search(Pass *pass)                                                          \
    {                                                                                              \
        search_array_segments(pass, is_single);                                                    \
    }                                                                                              \
    const IndexKind type##_array_kind = {                                                          \
        .measures = (const Measure *const[]){&n_match, NULL},                                      \
        .encode = type##_encode,                                                                   \
        .record_dimensions = type##_dimensions,                                                    \
        .record_value = type##_value,                                                              \
        .refuse = refuse,                                                                          \
        .summary_format = 1,                                                                       \
        .summarize = type##_summarize,                                                             \
        .most_lossless_dimensions = (most_listed),                                                 \
        .most_lossless_by_insert = Min(most_listed, MOST_LISTED_BY_INSERT),                        \
        .record_size = type##_record_size,                                                         \
        .restore = type##_restore,                                                                 \
        .search = type##_search,                                                                   \
    };

ARRAY_KIND(float4, true, MOST_LISTED_DIMENSIONS)
ARRAY_KIND(float8, false, MOST_LISTED_DIMENSIONS)
ARRAY_KIND(int2, false, MOST_LISTED_SMALLINTS)
