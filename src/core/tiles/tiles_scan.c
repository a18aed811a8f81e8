/* Scanning one chunk of tiles, with or without folding them first. */
#include "core/base/simd.h"
#include "core/sets/oriented.h"

#define MAX_TILES 64

static double finish_bound(const TileQuery *query, const TileChunk *chunk, double steps)
{
    double bound = max_double(max_double(steps, 0) * chunk->step + query->addend, 0);

    return query->is_whole ? ceil(bound) : bound;
}

/* Fills the fold and moves the corner to match. Returns the error that it adds to a vector. */
static double plan_fold(TileFold *fold, double *corner, double step)
{
    double squares = 0;

    *fold = (TileFold){0};
    for (int k = 0; k < 3; k++) {
        /*
         * Fold onto the side of zero that has more of the code range, so that the result still
         * fits.
         */
        bool flips = -corner[k] / step > MAX_CODE / 2.0;

        corner[k] = flips ? -(corner[k] + MAX_CODE * step) : corner[k];

        double mirror = max_double(-2 * corner[k] / step, 0);

        for (int row = 0; row < TILE_ROWS; row++) {
            fold->flip[k / 2 * TILE_PAIR_BYTES + 2 * row + k % 2] = flips ? UINT8_MAX : 0;
            fold->mirror[k / 2 * TILE_PAIR_BYTES + 2 * row + k % 2] = (uint8_t) round(mirror);
        }
        /* The last term is for the rounding of the new corner. */
        squares += pow(fabs(mirror - round(mirror)) + fabs(corner[k]) / step * DBL_EPSILON, 2);
    }
    return sqrt(squares);
}

/* Finds the rows within the threshold, and fills their bounds. */
static void bound_tiles(TileProbe *probe, const void *tiles, int count, const TileRows *wanted,
                        float *bounds, TileRows *within)
{
    TileRows any = 0;

    if (probe->has_prefilter && probe->threshold < FLT_MAX) {
        kernels.prefilter_tiles(probe, tiles, count, within);
        probe->ahead = NULL;
    } else {
        memset(within, UINT8_MAX, sizeof(TileRows) * count);
    }
    for (int tile = 0; wanted && tile < count; tile++)
        within[tile] &= wanted[tile];
    for (int tile = 0; tile < count; tile++)
        any |= within[tile];
    if (any)
        kernels.tile_bounds(probe, tiles, count, bounds, within);
}

/* Folds the tiles, and gives each row its least bound over the variants of the query. */
static void bound_folded(TileQuery *query, const TileFold *fold, const void *tiles, int count,
                         const TileRows *wanted, float *bounds, TileRows *within)
{
    float own_bounds[MAX_TILES * TILE_ROWS];
    TileRows own_within[MAX_TILES];

    bytes_reserve(&query->folded, count * query->probe.tile_size);
    kernels.fold_tiles(fold, tiles, count, &query->probe, query->folded.data);
    bound_tiles(&query->probe, query->folded.data, count, wanted, bounds, within);
    for (TileQuery *variant = query + 1; variant < query + query->variants; variant++) {
        variant->probe.threshold = query->probe.threshold;
        bound_tiles(&variant->probe, query->folded.data, count, wanted, own_bounds, own_within);
        for (int tile = 0; tile < count; tile++) {
            for (TileRows lanes = own_within[tile]; lanes; lanes &= lanes - 1) {
                int at = tile * TILE_ROWS + __builtin_ctz(lanes);

                if (!(within[tile] & lanes & -lanes) || own_bounds[at] < bounds[at])
                    bounds[at] = own_bounds[at];
            }
            within[tile] |= own_within[tile];
        }
    }
}

/* `fold` is NULL unless the tiles are to be folded. */
static void scan_tiles(TileQuery *query, const TileChunk *chunk, const TileFold *fold,
                       Stream *stream, size_t offset, uint32_t first_row, BoundSink *sink)
{
    size_t size = tile_size(chunk);
    int tiles = (int) (chunk->rows + TILE_ROWS - 1) / TILE_ROWS;
    float bounds[MAX_TILES * TILE_ROWS];
    TileRows within[MAX_TILES];

    for (int done = 0, count; done < tiles; done += count, offset += count * size) {
        count = place_tiles(&offset, size, min_int(tiles - done, MAX_TILES));

        const void *codes = stream->view_items(stream, offset, size, &count);
        const TileRows *wanted = sink->wanted ? sink->wanted + done : NULL;

        query->probe.threshold = (float) min_double(
            (sink->threshold - query->addend) / chunk->step * (1 + 1e-6) + FLT_MIN, FLT_MAX);
        query->probe.ahead = stream->ahead;
        if (fold)
            bound_folded(query, fold, codes, count, wanted, bounds, within);
        else
            bound_tiles(&query->probe, codes, count, wanted, bounds, within);
        for (int tile = 0; tile < count; tile++) {
            for (TileRows lanes = within[tile]; lanes; lanes &= lanes - 1) {
                int at = tile * TILE_ROWS + __builtin_ctz(lanes);
                uint32_t row = done * TILE_ROWS + at;
                double bound = finish_bound(query, chunk, bounds[at]);

                if (row < chunk->rows && bound <= sink->threshold)
                    sink->add(sink, first_row + row, bound);
            }
        }
        sink->pause(sink, count * TILE_ROWS);
    }
}

void tile_chunk_scan(TileQuery *query, Stream *stream, size_t offset, uint32_t first_row,
                     BoundSink *sink)
{
    TileChunk chunk = *(const TileChunk *) stream->view(stream, offset, sizeof(TileChunk));
    size_t corner_at = offset + sizeof(chunk);
    size_t corner_size = sizeof(double) * chunk.dimensions;
    size_t tiles_at = align_up(corner_at + corner_size, TILE_PAIR_BYTES);
    const double *corner = stream->view(stream, corner_at, corner_size);
    bool folds = query->variants > 1 && chunk.dimensions == COVER_DIMENSIONS;
    double folded_corner[COVER_DIMENSIONS];
    double fold_error = 0;
    double bound = INFINITY;
    TileFold fold;

    if (folds) {
        corner = memcpy(folded_corner, corner, sizeof(folded_corner));
        fold_error = chunk.vectors * plan_fold(&fold, folded_corner, chunk.step);
    }
    for (TileQuery *variant = query; variant < query + query->variants; variant++) {
        bound = min_double(bound, tile_query_prepare(variant, &chunk, corner) - fold_error);
        variant->probe.error += (float) fold_error;
    }
    if (finish_bound(query, &chunk, bound) <= sink->threshold)
        scan_tiles(query, &chunk, folds ? &fold : NULL, stream, tiles_at, first_row, sink);
}
