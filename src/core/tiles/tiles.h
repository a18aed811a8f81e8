/*
 * Vector sets as 8-bit codes with one set in each SIMD lane.
 *
 * A chunk is up to some thousand sets under one quantiser: a corner and a step, just wide enough
 * for them. So nothing is trained, and no value is ever out of range. It is stored as a TileChunk,
 * the corner, and tiles of TILE_ROWS sets.
 */
#ifndef SIMILARITY_CORE_TILES_TILES_H
#define SIMILARITY_CORE_TILES_TILES_H

#include "core/base/bytes.h"
#include "core/base/record.h"
#include "core/base/stream.h"
#include "core/sets/sets.h"

#define TILE_ROWS 32
#define TILE_PAIR_BYTES ((size_t) 2 * TILE_ROWS)
#define GROUNDS 2
#define MAX_CODE 254 /* so that half of it is a signed byte */

typedef struct TileChunk {
    uint16_t rows;
    uint16_t fewest_vectors;
    uint16_t vectors; /* of its largest set; a smaller one repeats its last */
    uint16_t dimensions;
    /* The most steps that rounding moved a set's vectors on average, and that halving did too */
    float error[GROUNDS];
    float halved_error;
    uint32_t unused;
    double step;
} TileChunk;

/*
 * A tile is its codes, as [vector][pair of dimensions][row][2]. If the chunk's sets differ in size,
 * a uint16 for each row's follows.
 */
static inline size_t tile_codes_size(int vectors, int dimensions)
{
    return (size_t) vectors * ((dimensions + 1) / 2) * TILE_PAIR_BYTES;
}

static inline bool has_counts(const TileChunk *chunk)
{
    return chunk->fewest_vectors < chunk->vectors ||
           tile_codes_size(chunk->vectors, chunk->dimensions) == 0;
}

static inline size_t tile_size(const TileChunk *chunk)
{
    return tile_codes_size(chunk->vectors, chunk->dimensions) +
           has_counts(chunk) * sizeof(uint16_t) * TILE_ROWS;
}

/*
 * Of the next `wanted` tiles, how many follow each other from *offset on, which it may move. Small
 * tiles skip the end of a page, to be read in place.
 */
static inline int place_tiles(size_t *offset, size_t size, int wanted)
{
    size_t left = USUAL_PAGE_BYTES - *offset % USUAL_PAGE_BYTES;

    if (items_per_page(size) == 0)
        return wanted;
    if (left < size) {
        *offset += left;
        left = USUAL_PAGE_BYTES;
    }
    return min_int(wanted, (int) ((uint32_t) left / (uint32_t) size));
}

/* `values` has the vectors of one set after another. */
void tile_chunk_encode(Bytes *out, const double *values, const int *counts, int rows,
                       int dimensions);

#endif
