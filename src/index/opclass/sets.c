/* The kind of vecset. A record is the value itself, and the summary holds its vectors as codes. */
#include "index/opclass/kinds.h"

#include "utils/rel.h"

#include "core/sets/set_summary.h"
#include "index/scan/chunk_search.h"
#include "types/vecset/vecset.h"

static VectorSet set_of_record(const Record *record)
{
    return vecset_open(record->data);
}

static uint32 record_dimensions(const Record *record)
{
    return set_of_record(record).dimensions;
}

static void refuse(Relation index, uint32 dimensions, Datum value)
{
    REFUSE_DIMENSIONS(index, dimensions, vecset_dimensions(value));
}

static uint32 summarize(Bytes *summary, const SummaryRequest *request)
{
    return set_summary_encode(summary, request->records, request->count, set_of_record,
                              request->most_bytes);
}

const IndexKind vecset_kind = {
    .measures = (const Measure *const[]){&euclidean_matching, &manhattan_matching,
                                         &oriented_matching, &set_elements, NULL},
    .encode = value_as_record,
    .record_dimensions = record_dimensions,
    .record_value = record_as_value,
    .refuse = refuse,
    .summary_format = 1,
    .summarize = summarize,
    .search = search_chunks,
};
