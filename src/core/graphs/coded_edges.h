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

/* A value is about origin + code * step. */
typedef struct EdgeQuantiser {
    int dimensions;
    float step;
    float origin[MOST_EDGE_DIMENSIONS];
} EdgeQuantiser;

/* Centres the codes on each dimension's range, and spreads them over `least_range` at least. */
EdgeQuantiser edge_quantiser(const double *least, const double *most, int dimensions,
                             double least_range);

/*
 * Fills the codes of an edge's vector, and returns an upper bound of their distance from the vector
 * once that is clamped to their range. Clamping adds no error, since it never moves two vectors
 * apart.
 */
float quantise_edge(const EdgeQuantiser *quantiser, const PackedFloat *values, uint8_t *codes);

#define KEY_LEVELS 256

/*
 * The codes of a query's edges. An edge's key is the distance of its codes from a corner of their
 * range. Two edges are at least as far apart as their keys, so the edges are sorted by key, and
 * those near a given one lie in a band of that order.
 */
typedef struct CodedEdges {
    EdgeQuantiser quantiser;
    int count;
    int words;
    size_t stride;     /* the bytes from one word of an edge to its next */
    uint8_t *codes;    /* [word][position][CODE_WORD]; the last edge fills the spare positions */
    uint16_t *numbers; /* of the edge at each position */
    float *errors;     /* of the edge at each position */
    float largest_error;
    uint8_t corner[MOST_EDGE_DIMENSIONS];
    int key_shift;                         /* turns a key into its level */
    uint16_t level_starts[KEY_LEVELS + 1]; /* the position of each level's first edge */
} CodedEdges;

void coded_edges_init(CodedEdges *coded, const VectorSet *vectors);
void coded_edges_free(CodedEdges *coded);

/* `error` is the most by which rounding has moved a vector already. */
void coded_edges_fill(CodedEdges *coded, const EdgeQuantiser *quantiser, const VectorSet *vectors,
                      float error);

/* The greatest sum of differences at which a pair can cost less than the cap. */
int differences_within(const CodedEdges *coded, double cap, float row_error);

typedef struct ClosePair {
    uint16_t position; /* of the query's edge */
    uint16_t edge;     /* of the row */
    uint16_t differences;
} ClosePair;

#endif
