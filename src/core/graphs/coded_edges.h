/*
 * Edges' vectors (core/graphs/edge_vectors.h) as 8-bit codes. All dimensions have one step, so the
 * sum of the absolute differences of two edges' codes bounds their cost.
 */
#ifndef SIMILARITY_CORE_GRAPHS_CODED_EDGES_H
#define SIMILARITY_CORE_GRAPHS_CODED_EDGES_H

#include "core/codes/cost_block.h"

/* Graphs with more columns than this in a table are often sparse, and vectors would waste time. */
#define MOST_COLUMNS 64
#define MOST_EDGE_DIMENSIONS (3 * MOST_COLUMNS) /* of the edge itself and its two ends */

/* An edge's codes are padded with zeros to whole words of this many. */
#define CODE_WORD 8

static inline int edge_code_words(int dimensions)
{
    return (dimensions + CODE_WORD - 1) / CODE_WORD;
}

static inline size_t edge_codes_size(int words)
{
    return (size_t) CODE_WORD * words;
}

/* A value is about origin + code * step. */
typedef struct EdgeQuantiser {
    int dimensions;
    float step;
    float origin[MOST_EDGE_DIMENSIONS]; /* zero beyond the dimensions */
} EdgeQuantiser;

/*
 * Centres the codes on each dimension's range, and spreads them over `least_range` at least. The
 * step is rounded up to a power of two if that codes the sample exactly.
 */
EdgeQuantiser edge_quantiser(const double *least, const double *most, const VectorSet *sample,
                             double least_range);

/*
 * A block holds the codes of BLOCK_LANES edges, as [word][place][CODE_WORD]. The lanes are dealt
 * out in pairs to four parts, which lets a kernel merge the parts' sums into the order of the
 * lanes.
 */
#define BLOCK_PARTS 4

static inline size_t edge_block_size(int words)
{
    return edge_codes_size(words) * BLOCK_LANES;
}

static inline size_t lane_offset(int lane)
{
    int pair = lane / 2;

    return (size_t) CODE_WORD *
           (pair % BLOCK_PARTS * (BLOCK_LANES / BLOCK_PARTS) + pair / BLOCK_PARTS * 2 + lane % 2);
}

void put_in_block(uint8_t *block, int lane, const uint8_t *codes, int words);

/* The codes of a query's edges. */
typedef struct CodedEdges {
    EdgeQuantiser quantiser;
    int count;
    int words;
    uint8_t *blocks; /* the last edge fills the spare lanes */
    uint8_t *codes;  /* the same, an edge at a time */
    float *errors;   /* by edge */
    float largest_error;
} CodedEdges;

void coded_edges_init(CodedEdges *coded, const VectorSet *vectors);
void coded_edges_free(CodedEdges *coded);

/* `error` is the most by which rounding has moved a vector already. */
void coded_edges_fill(CodedEdges *coded, const EdgeQuantiser *quantiser, const VectorSet *vectors,
                      float error);

/* The greatest sum of differences at which a pair can cost less than the cap. */
int differences_within(const CodedEdges *coded, double cap, float row_error);

/* Edges are compared with a block so many at a time, and named by the bits of a uint64. */
#define EDGE_BATCH 64

static inline uint64_t leading_bits(int count)
{
    return UINT64_MAX >> (EDGE_BATCH - min_int(count, EDGE_BATCH));
}

/* The lanes of a block that are close to an edge. */
typedef struct CloseLanes {
    uint16_t differences[BLOCK_LANES];
    uint64_t lanes; /* lane i has bit 2i, as a comparison of 16-bit numbers leaves it */
} CloseLanes;

#define ALL_LANES (UINT64_MAX / 3)

static inline int first_lane(uint64_t lanes)
{
    return __builtin_ctzll(lanes) / 2;
}

#endif
