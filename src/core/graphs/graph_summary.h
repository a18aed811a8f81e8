/*
 * The summary of a segment of graphs. A graph's signature is a vector into which the size and
 * attribute filters of Kriegel et al. are hashed, so that the L1 distance of two signatures is a
 * lower bound of the edge matching distance. The signatures are stored as chunks of tiles
 * (core/tiles/tiles.h), each as a set of one vector.
 */
#ifndef SIMILARITY_CORE_GRAPHS_GRAPH_SUMMARY_H
#define SIMILARITY_CORE_GRAPHS_GRAPH_SUMMARY_H

#include "core/graphs/graph.h"
#include "core/tiles/chunk_list.h"

/*
 * Writes the summary and reorders the records, each of which is a stored graph up to its content's
 * end. Returns how many it covers: it stops after the chunk that brings it to `most_bytes`.
 */
uint32_t graph_summary_encode(Bytes *out, Record *records, uint32_t count, size_t most_bytes);

ChunkQuery *graph_summary_query(const Graph *graph);

#endif
