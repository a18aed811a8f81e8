/* The kinds of pgvector's vector and halfvec. A record is the value itself. */
#include "index/opclass/kinds.h"

#include "utils/rel.h"

#include "core/vectors/vector_summary.h"
#include "index/scan/chunk_search.h"
#include "types/pgvector/pgvector.h"

static uint32 record_dimensions(const Record *record)
{
    return pgvector_dimensions(PointerGetDatum(record->data));
}

static void refuse(Relation index, uint32 dimensions, Datum value)
{
    REFUSE_DIMENSIONS(index, dimensions, pgvector_dimensions(value));
}

/* The callbacks are not passed their kind, so this defines a set of them for each type. */
#define VECTOR_KIND(type, is_half)                                                                 \
    static void type##_read(const Record *record, float *values)                                   \
    {                                                                                              \
        pgvector_read(record->data, is_half, values);                                              \
    }                                                                                              \
    static uint32 type##_summarize(Bytes *summary, const SummaryRequest *request)                  \
    {                                                                                              \
        vector_summary_encode(summary, &(VectorRecords){.records = request->records,               \
                                                        .count = request->count,                   \
                                                        .dimensions = (int) request->dimensions,   \
                                                        .read = type##_read});                     \
        return request->count;                                                                     \
    }                                                                                              \
    const IndexKind type##_kind = {                                                                \
        .measures = (const Measure *const[]){&type##_measures[0], &type##_measures[1],             \
                                             &type##_measures[2], NULL},                           \
        .lacks_within = true,                                                                      \
        .encode = value_as_record,                                                                 \
        .record_dimensions = record_dimensions,                                                    \
        .record_value = record_as_value,                                                           \
        .refuse = refuse,                                                                          \
        .summary_format = 2,                                                                       \
        .summarize = type##_summarize,                                                             \
        .search = search_chunks,                                                                   \
    };

VECTOR_KIND(vector, false)
VECTOR_KIND(halfvec, true)
