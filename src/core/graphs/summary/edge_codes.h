/*
 * The part of a chunk of graphs that holds their edges' vectors (core/graphs/edge_vectors.h) as
 * 8-bit codes. All dimensions have one step, so a sum of absolute differences of codes bounds the
 * cost of two edges.
 *
 * It is an EdgeCodes, the description of the attributes, the value of code 0 in each dimension, the
 * error of each row, and then the codes of all rows' edges, each padded to whole words.
 */
#ifndef SIMILARITY_CORE_GRAPHS_SUMMARY_EDGE_CODES_H
#define SIMILARITY_CORE_GRAPHS_SUMMARY_EDGE_CODES_H

#include "core/base/record.h"
#include "core/base/stream.h"
#include "core/graphs/edge_vectors.h"

#define CODE_WORD 8

/*
 * The kernel takes a query's codes in groups of BLOCK_LANES edges. A group is laid out as
 * [word][edge % 4][edge / 4][CODE_WORD], so that four sums of differences can be shifted into one
 * register, in order.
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

static_assert(sizeof(EdgeCodes) == 8, "EdgeCodes is stored");

static inline int edge_code_words(int dimensions)
{
    return (dimensions + CODE_WORD - 1) / CODE_WORD;
}

/* The size of the origin and the rows' errors, which lie between the description and the codes. */
static inline size_t edge_floats_size(int dimensions, int rows)
{
    return align_up(sizeof(float) * (dimensions + rows), CODE_WORD);
}

/* A value is about origin + code * step. */
typedef struct EdgeQuantiser {
    int dimensions;
    float step;
    float origin[MOST_EDGE_DIMENSIONS];
} EdgeQuantiser;

/*
 * Fills the codes of an edge's vector, and returns an upper bound of their distance from the vector
 * once that is clamped to their range. Clamping adds no error, since it never moves two vectors
 * apart.
 */
static inline float quantise_edge(const EdgeQuantiser *quantiser, const PackedFloat *values,
                                  uint8_t *codes)
{
    double factor = 1.0 / quantiser->step;
    double error = 0;

    for (int k = 0; k < quantiser->dimensions; k++) {
        double place = min_double(
            max_double(((double) values[k] - quantiser->origin[k]) * factor, 0), UINT8_MAX);

        codes[k] = (uint8_t) (place + 0.5);
        error += fabs(place - codes[k]);
    }
    return (float) ((error + 0x1p-20) * quantiser->step / BLOCK_SLACK);
}

/*
 * Appends the edge codes of a chunk, whose records are sorted by their number of edges, and returns
 * their offset. Returns 0 and appends nothing if codes would prune too little or take too much
 * space.
 */
size_t edge_codes_encode(Bytes *out, const Record *records, int rows);

typedef struct EdgeCodeScan EdgeCodeScan;

/* Returns NULL if the graph has no vectors. */
EdgeCodeScan *edge_code_scan_create(const Graph *graph, CappedMeasure capped);

/* Opens the edge codes of a chunk. Returns false if the query has other attributes. */
bool edge_codes_open(EdgeCodeScan *scan, Stream *stream, size_t offset, int rows);

/* Bounds the distance of a row, given its number of edges and that of all rows before it. */
double edge_codes_bound(EdgeCodeScan *scan, Stream *stream, int row, size_t first_edge, int edges);

#endif
