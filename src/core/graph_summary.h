/*
 * The summary of a segment of graphs: the paper's filters as one vector a graph, its signature,
 * whose L1 distances are lower bounds. The signatures are stored as tiles of one-vector sets.
 */
#ifndef SIMILARITY_CORE_GRAPH_SUMMARY_H
#define SIMILARITY_CORE_GRAPH_SUMMARY_H

#include "core/graph.h"
#include "core/tiles.h"

/* Features are hashed to this many places. A collision only lowers the bound. */
#define SIGNATURE_SIZE 1024

typedef struct GraphSummaryQuery {
    double signature[SIGNATURE_SIZE];
    double total;
    bool is_whole; /* it has no numeric attribute */
    double in_chunk[SIGNATURE_SIZE];
    TileQuery tiles;
} GraphSummaryQuery;

/* A record is the content of a stored graph. Reorders the records. */
void graph_summary_encode(Bytes *out, Record *records, uint32_t count);

void graph_summary_query(GraphSummaryQuery *query, const Graph *graph);
void graph_summary_scan(GraphSummaryQuery *query, Stream *stream, uint32_t rows, BoundSink *sink);

#endif
