/*
 * The part of a chunk of graphs that holds their edges as codes (core/graphs/coded_edges.h).
 *
 * It is an EdgeCodes, the description of the attributes, the value of code 0 in each dimension, the
 * error of each row, and then the codes of all rows' edges, each padded to whole words.
 */
#ifndef SIMILARITY_CORE_GRAPHS_SUMMARY_EDGE_CODES_H
#define SIMILARITY_CORE_GRAPHS_SUMMARY_EDGE_CODES_H

#include "core/base/record.h"
#include "core/base/stream.h"
#include "core/graphs/edge_vectors.h"

typedef struct EdgeCodes {
    uint32_t description_size; /* padded to whole words */
    float step;
} EdgeCodes;

static_assert(sizeof(EdgeCodes) == 8, "EdgeCodes is stored");

/* The size of the origin and the rows' errors, which lie between the description and the codes. */
static inline size_t edge_floats_size(int dimensions, int rows)
{
    return align_up(sizeof(float) * (dimensions + rows), CODE_WORD);
}

/*
 * Appends the edge codes of a chunk, whose records are sorted by their number of edges, and returns
 * their offset. Returns 0 and appends nothing if codes would prune too little or take too much
 * space.
 */
size_t edge_codes_encode(Bytes *out, const Record *records, int rows);

typedef struct EdgeCodeScan EdgeCodeScan;

/* The query must outlive the scan. */
EdgeCodeScan *edge_code_scan_create(const EdgeVectorQuery *query);

/* Opens the edge codes of a chunk. Returns false if the query has other attributes. */
bool edge_codes_open(EdgeCodeScan *scan, Stream *stream, size_t offset, int rows);

/* Bounds the distance of a row, given its number of edges and that of all rows before it. */
double edge_codes_bound(EdgeCodeScan *scan, Stream *stream, int row, size_t first_edge, int edges);

#endif
