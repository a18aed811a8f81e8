/*
 * The summary of a segment of graphs: the paper's filters as one vector a graph, its signature,
 * whose L1 distances are lower bounds. The signatures are stored as tiles of one-vector sets.
 */
#ifndef SIMILARITY_CORE_GRAPHS_GRAPH_SUMMARY_H
#define SIMILARITY_CORE_GRAPHS_GRAPH_SUMMARY_H

#include "core/graphs/graph.h"
#include "core/tiles/chunk_list.h"

/* A record is the content of a stored graph. Reorders the records. */
void graph_summary_encode(Bytes *out, Record *records, uint32_t count);

ChunkQuery *graph_summary_query(const Graph *graph);

#endif
