/*
 * Vector sets quantised to 8-bit codes, and laid out so that each SIMD lane holds one set.
 *
 * A chunk is up to a few thousand sets that share one quantiser: a coordinate is about corner +
 * code * step. The corner has the chunk's least value in each dimension, and the step is just large
 * enough to cover the chunk's values. So nothing is trained, and no value is ever out of range.
 *
 * A tile is the codes of TILE_ROWS sets, interleaved. A chunk is stored as a TileChunk, then the
 * corner as doubles, then its tiles.
 */
#ifndef SIMILARITY_CORE_TILES_TILES_H
#define SIMILARITY_CORE_TILES_TILES_H

#include "core/base/bytes.h"
#include "core/base/record.h"
#include "core/base/stream.h"
#include "core/sets/sets.h"

#define TILE_ROWS 32
#define TILE_PAIR_BYTES ((size_t) 2 * TILE_ROWS)
#define GROUNDS 2    /* GROUND_L2 and GROUND_L1, for which errors and norms are stored */
#define MAX_CODE 254 /* so that half a code, rounded up, fits in a signed byte */

typedef struct TileChunk {
    uint16_t rows;
    uint16_t fewest_vectors; /* in its smallest set */
    uint16_t vectors;        /* in its largest set; smaller sets repeat their last vector */
    uint16_t dimensions;
    /*
     * The quantisation error in steps, averaged over the vectors of a set, for the worst set.
     * `error` has it for each ground distance, and `halved_error` for the prefilter's 7-bit codes.
     */
    float error[GROUNDS];
    float halved_error;
    uint32_t unused;
    double step;
} TileChunk;

static_assert(sizeof(TileChunk) == 32, "TileChunk is stored");

/*
 * A tile's codes are laid out as [vector][pair of dimensions][row][2]. If has_counts(), they are
 * followed by a uint16 for each row, which is the size of its set.
 */
static inline size_t tile_codes_size(int vectors, int dimensions)
{
    return (size_t) vectors * ((dimensions + 1) / 2) * TILE_PAIR_BYTES;
}

/* The counts are stored if the sets differ in size, or if a tile would otherwise be empty. */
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

static inline const uint16_t *tile_counts(const void *tile, size_t size)
{
    return (const uint16_t *) ((const char *) tile + size) - TILE_ROWS;
}

/*
 * Returns how many of the next `wanted` tiles are contiguous from *offset on. A small tile never
 * spans two pages, so that it can be read in place: if it does not fit, *offset moves to the next
 * page.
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

/* Appends a chunk of `rows` sets. `values` has their vectors, and `counts` their sizes. */
void tile_chunk_encode(Bytes *out, const double *values, const int *counts, int rows,
                       int dimensions);

#endif
