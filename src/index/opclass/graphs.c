/* The kind of attrgraph. The summary is inverted lists of features. */
#include "index/opclass/kinds.h"

#include "utils/rel.h"

#include "core/graphs/graph_summary.h"
#include "index/scan/chunk_search.h"
#include "types/attrgraph/attrgraph.h"

/* A record is the value cut off after its content, since no distance reads the rest. */
static void encode(Datum value, Bytes *out)
{
    Graph graph;

    attrgraph_open(&graph, value);

    size_t size = (const char *) graph.vertex_class - (const char *) graph.header;

    SET_VARSIZE(memcpy(bytes_extend(out, size), graph.header, size), size);
}

static uint32 record_dimensions(const Record *record)
{
    return attrgraph_dimensions(PointerGetDatum(record->data));
}

static void refuse(Relation index, uint32 dimensions, Datum value)
{
    ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
            errmsg("index \"%s\" holds only %s graphs", RelationGetRelationName(index),
                   dimensions == DIRECTED_GRAPHS ? "directed" : "undirected"),
            MIXED_INDEX_HINT);
}

static uint32 summarize(Bytes *summary, const SummaryRequest *request)
{
    return graph_summary_encode(summary, request->records, request->count, request->most_bytes);
}

const IndexKind attrgraph_kind = {
    .measures = (const Measure *const[]){&edge_matching, &graph_elements, NULL},
    .encode = encode,
    .record_dimensions = record_dimensions,
    .record_value = record_as_value,
    .refuse = refuse,
    .summary_format = 3,
    .summarize = summarize,
    .search = search_chunks,
};
