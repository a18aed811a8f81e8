/* A query against chunks of tiles: the nearest-vector bound of each of their sets. */
#ifndef SIMILARITY_CORE_TILES_TILES_QUERY_H
#define SIMILARITY_CORE_TILES_TILES_QUERY_H

#include "core/tiles/tiles.h"

typedef uint32_t TileRows; /* a bit a row */

/* The kernels work in eighths of a step. */
#define TILE_SUBSTEPS 8

/* Covers the rounding of the kernels' floats, over the longest sum and with a rough square root. */
#define TILE_SLACK (1 - 0x1p-10F)

/* In steps: covers the rounding of doubles when the codes were made. */
#define CODING_SLACK 1e-4F

/* More than any sum of costs that the kernels make, and safe to add up. */
#define TILE_MAX_NORM 1e30F

/* The prefilter takes vectors of up to so many pairs, and measures in units of so many steps. */
#define PREFILTER_PAIRS 4
#define PREFILTER_UNIT 2.8284271F

/* A query vector for the prefilter. Its integers come twice, so that one load repeats them. */
typedef struct PrefilterVector {
    int8_t negated[PREFILTER_PAIRS][2][2];
    uint16_t surplus[2]; /* how far the prefilter's sums are above half the squared distance */
    float outside;       /* its squared distance from the chunk's box; never 0 */
    float norm;
} PrefilterVector;

/* A query in the terms of one chunk. Distances are in steps; its last vector is the origin. */
typedef struct TileProbe {
    Ground ground;
    int query_vectors;
    int vectors;
    int pairs;
    size_t tile_size;
    bool has_counts;
    int16_t *codes;    /* negated; [query vector][2 * pairs] */
    int32_t *constant; /* by query vector: the part of its cost that is the same for every row */
    float *norm;
    float least_norm;
    float leftover_norms; /* the least that query vectors can pay for outnumbering `vectors` */
    float error;
    float origin_error;
    float set_error; /* for each of a set's vectors */
    bool has_smaller_sets;
    bool has_prefilter;
    PrefilterVector *prefilter;
    uint16_t prefilter_offset;
    float prefilter_error;
    float threshold;
    const char *ahead; /* to prefetch, or NULL */
    void *nearest;     /* working space: a register for each of `vectors` */
} TileProbe;

#define FOLDED_VECTOR_BYTES (3 * TILE_PAIR_BYTES)

/* Takes the signs off cover sets' centres: max(x, mirror - x), for x = code or MAX_CODE - code. */
typedef struct TileFold {
    uint8_t flip[FOLDED_VECTOR_BYTES];
    uint8_t mirror[FOLDED_VECTOR_BYTES];
} TileFold;

/* Receives the rows whose bound is within `threshold`, which it may lower between calls of `pause`.
 */
typedef struct BoundSink BoundSink;
struct BoundSink {
    double threshold;
    void (*add)(BoundSink *sink, uint32_t row, double bound); /* must not use the stream */
    void (*pause)(BoundSink *sink, uint32_t rows_passed);
};

typedef struct TileQuery {
    Ground ground;
    int count;
    int dimensions;       /* may change from chunk to chunk, up to what it was at first */
    const double *values; /* likewise */
    const double *norms;
    double *norm_sums; /* of the 0, 1, ... smallest */
    /* bound = the tiles' bound + addend, rounded up to a whole number if is_whole */
    double addend;
    bool is_whole;
    /* More than 1 in the first of several that are tried on folded tiles, for the least bound. */
    int variants;
    TileProbe probe;
    Bytes nearest;
    Bytes folded;
} TileQuery;

/* `norms` may be NULL if every set is as large as the query. */
void tile_query_init(TileQuery *query, Ground ground, int count, int dimensions,
                     const double *values, const double *norms);

/* Turns the query's probe to a chunk, and returns a lower bound for all of that, in steps. */
double tile_query_prepare(TileQuery *query, const TileChunk *chunk, const double *corner);

void tile_chunk_scan(TileQuery *query, Stream *stream, size_t offset, uint32_t first_row,
                     BoundSink *sink);

#endif
