/*
 * Vector sets as 8-bit codes with one set in each SIMD lane, and the nearest-vector bound on them.
 *
 * A chunk is some hundred sets under one quantiser: a corner and a step, just wide enough for
 * them. So nothing is trained, and no value is ever out of range. It is stored as a TileChunk, the
 * corner, and tiles of TILE_ROWS sets.
 */
#ifndef SIMILARITY_CORE_TILES_H
#define SIMILARITY_CORE_TILES_H

#include "core/bytes.h"
#include "core/sets.h"

#define TILE_ROWS 16
#define GROUNDS 2

typedef struct TileChunk {
    uint32_t rows;
    uint16_t vectors; /* of its largest set; a smaller one repeats its last */
    uint16_t dimensions;
    float error_unit[GROUNDS]; /* in steps */
    double step;
} TileChunk;

typedef struct Tile {
    uint16_t count[TILE_ROWS];
    uint8_t error[GROUNDS][TILE_ROWS]; /* how far rounding moved the set's vectors in all */
    uint8_t codes[];                   /* [vector][pair of dimensions][row][2] */
} Tile;

static inline size_t tile_size(int vectors, int dimensions)
{
    return sizeof(Tile) + (size_t) vectors * ((dimensions + 1) / 2) * TILE_ROWS * 2;
}

/* `values` has the vectors of one set after another. */
void tile_chunk_encode(Bytes *out, const double *values, const int *counts, int rows,
                       int dimensions);

/* The kernels work in eighths of a step. */
#define TILE_SUBSTEPS 8

/* Covers the rounding of the kernels' floats, over the longest sum and with a rough square root. */
#define TILE_SLACK (1 - 0x1p-10F)

/* A query in the terms of one chunk. Distances are in steps; its last vector is the origin. */
typedef struct TileProbe {
    Ground ground;
    int query_vectors;
    int vectors;
    int pairs;
    int16_t *codes;    /* negated; [query vector][2 * pairs] */
    int32_t *constant; /* by query vector: the part of its cost that is the same for every row */
    float *norm;
    float least_norm;
    float leftover_norms; /* the least that query vectors can pay for outnumbering `vectors` */
    float error;
    float origin_error;
    float error_unit;
    float threshold;
    const char *ahead; /* to prefetch, or NULL */
    void *nearest;     /* working space: a register for each of `vectors` */
} TileProbe;

/* Takes the signs off the centres of cover sets: code = max(code ^ flip, mirror - (code ^ flip)).
 */
#define FOLDED_VECTOR_BYTES (3 * TILE_ROWS * 2)

typedef struct TileFold {
    uint8_t flip[FOLDED_VECTOR_BYTES];
    uint8_t mirror[FOLDED_VECTOR_BYTES];
} TileFold;

/* Receives the rows whose bound is within `limit`, which it may lower between calls of `pause`. */
typedef struct BoundSink BoundSink;
struct BoundSink {
    double limit;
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

/* Scans the chunk at *offset, whose first row is *row, and moves both past it. */
void tile_chunk_scan(TileQuery *query, Stream *stream, size_t *offset, uint32_t *row,
                     BoundSink *sink);

#endif
