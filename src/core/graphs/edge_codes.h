/*
 * The part of a chunk of graphs that holds their edges' vectors (edge_vectors.h) as 8-bit codes.
 * All dimensions have one step, so a sum of absolute differences of codes bounds the cost of two
 * edges.
 *
 * It is an EdgeCodes, the description of the attributes, the value of code 0 in each dimension, the
 * error of each row, and then the codes of all rows' edges, each padded to whole words.
 */
#ifndef SIMILARITY_CORE_GRAPHS_EDGE_CODES_H
#define SIMILARITY_CORE_GRAPHS_EDGE_CODES_H

#include "core/base/record.h"
#include "core/base/stream.h"
#include "core/graphs/edge_vectors.h"

#define CODE_WORD 8

/*
 * The kernel takes a query's codes in groups of BLOCK_LANES edges. A group is [word][edge % 4][edge
 * / 4][CODE_WORD], so that four sums of differences can be shifted into one register, in order.
 */
static inline size_t query_word_at(int words, int edge, int word)
{
    return CODE_WORD * ((size_t) BLOCK_LANES * (edge / BLOCK_LANES * words + word) +
                        edge % 4 * (BLOCK_LANES / 4) + edge % BLOCK_LANES / 4);
}

typedef struct EdgeCodes {
    uint32_t description_size; /* padded to whole words */
    float step;
} EdgeCodes;

_Static_assert(sizeof(EdgeCodes) == 8, "EdgeCodes is stored");

/* Returns the offset of the part, or 0 if these graphs have too few numbers to gain from one. */
size_t edge_codes_encode(Bytes *out, const Record *records, int rows);

typedef struct EdgeCodeScan EdgeCodeScan;

/* Returns NULL if the graph has no vectors. */
EdgeCodeScan *edge_code_scan_create(const Graph *graph, CappedMeasure capped);

/* Turns to the part of a chunk. False if its graphs have other attributes than the query. */
bool edge_codes_open(EdgeCodeScan *scan, Stream *stream, size_t offset, int rows);

/* Bounds the distance of a row, given its number of edges and that of all rows before it. */
double edge_codes_bound(EdgeCodeScan *scan, Stream *stream, int row, size_t first_edge, int edges);

#endif
