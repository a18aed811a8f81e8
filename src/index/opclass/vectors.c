/* The kinds of pgvector's vector and halfvec. A record is the value itself. */
#include "index/opclass/kinds.h"

#include "utils/rel.h"

#include "core/vectors/vector_summary.h"
#include "index/scan/chunk_search.h"
#include "index/storage/reader.h"
#include "types/pgvector/pgvector.h"

static uint32 record_dimensions(const Record *record)
{
    return pgvector_dimensions(PointerGetDatum(record->data));
}

static void refuse(Relation index, uint32 dimensions, Datum value)
{
    REFUSE_DIMENSIONS(index, dimensions, pgvector_dimensions(value));
}

static uint32 summarize(Bytes *summary, const SummaryRequest *request,
                        void (*read)(const Record *record, float *values))
{
    VectorRecords rows = {.records = request->records,
                          .count = request->count,
                          .dimensions = (int) request->dimensions,
                          .read = read};
    VectorBasis earlier = {};
    uint64 new_id;

    if (!pg_strong_random(&new_id, sizeof(new_id)))
        elog(ERROR, "could not generate a random number");
    if (request->earlier) {
        earlier = vector_basis_read(&request->earlier->stream);
        reader_pause(request->earlier);
    }
    vector_summary_encode(summary, &rows,
                          (BasisChoice){.earlier = request->earlier ? &earlier : NULL,
                                        .new_id = new_id,
                                        .is_urgent = request->is_urgent});
    vector_basis_free(&earlier);
    return request->count;
}

/* The callbacks are not passed their kind, so this defines a set of them for each type. */
#define VECTOR_KIND(type, is_half)                                                                 \
    static void type##_read(const Record *record, float *values)                                   \
    {                                                                                              \
        pgvector_read(record->data, is_half, values);                                              \
    }                                                                                              \
    static uint32 type##_summarize(Bytes *summary, const SummaryRequest *request)                  \
    {                                                                                              \
        return summarize(summary, request, type##_read);                                           \
    }                                                                                              \
    const IndexKind type##_kind = {                                                                \
        .measures = (const Measure *const[]){&type##_measures[0], &type##_measures[1],             \
                                             &type##_measures[2], NULL},                           \
        .lacks_within = true,                                                                      \
        .encode = value_as_record,                                                                 \
        .record_dimensions = record_dimensions,                                                    \
        .record_value = record_as_value,                                                           \
        .refuse = refuse,                                                                          \
        .summary_format = 4,                                                                       \
        .summarize = type##_summarize,                                                             \
        .search = search_chunks,                                                                   \
    };

VECTOR_KIND(vector, false)
VECTOR_KIND(halfvec, true)
