/* Scanning one chunk of tiles, with or without folding them first. */
#include "core/base/simd.h"
#include "core/sets/oriented.h"

#define MAX_TILES 64

static double finish_bound(const TileChunk *chunk, double steps)
{
    return max_double(steps, 0) * chunk->step;
}

/* Fills the fold and moves the corner to match. Returns the error that it adds to a vector. */
static double plan_fold(TileFold *fold, double *corner, double step)
{
    double squares = 0;

    *fold = (TileFold){};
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

/* A chunk that is being scanned. */
typedef struct TileScan {
    TileQuery *query;
    TileChunk chunk;
    uint32_t first_row;
    BoundSink *sink;
    const TileFold *fold; /* NULL unless the tiles are to be folded */
    SideScale scale;
} TileScan;

/* The two offer functions give the sink the rows of `count` tiles, from tile number `first` on. */
static void offer_by_matching(const TileScan *scan, const void *tiles, int first, int count)
{
    TileQuery *query = scan->query;
    BoundSink *sink = scan->sink;
    const TileRows *wanted = sink->wanted ? sink->wanted + first : NULL;
    float bounds[MAX_TILES * TILE_ROWS];
    TileRows within[MAX_TILES];

    query->probe.threshold =
        (float) min_double(sink->threshold / scan->chunk.step * (1 + 1e-6) + FLT_MIN, FLT_MAX);
    if (scan->fold)
        bound_folded(query, scan->fold, tiles, count, wanted, bounds, within);
    else
        bound_tiles(&query->probe, tiles, count, wanted, bounds, within);
    for (int tile = 0; tile < count; tile++) {
        for (TileRows lanes = within[tile]; lanes; lanes &= lanes - 1) {
            int at = tile * TILE_ROWS + __builtin_ctz(lanes);
            uint32_t row = first * TILE_ROWS + at;

            if (row < scan->chunk.rows)
                sink_offer(sink, scan->first_row + row, finish_bound(&scan->chunk, bounds[at]));
        }
    }
}

static double side_of(const TileScan *scan, int count, float side)
{
    return scan->query->probe.per_cap > 0 ? capped_side(count, side)
                                          : side * scan->scale.unit + scan->scale.offset;
}

static void offer_by_sides(const TileScan *scan, const char *tile, int first, int count)
{
    TileProbe *probe = &scan->query->probe;
    float of_query[TILE_ROWS];
    float of_value[TILE_ROWS];

    for (int number = first; number < first + count; number++, tile += probe->tile_size) {
        if (scan->sink->wanted && !scan->sink->wanted[number])
            continue;
        kernels.tile_sides(probe, tile, of_query, of_value);
        probe->ahead = probe->ahead ? probe->ahead + probe->tile_size : NULL;
        for (int i = 0, row = number * TILE_ROWS; i < TILE_ROWS && row < scan->chunk.rows;
             i++, row++) {
            int vectors =
                probe->has_counts ? tile_counts(tile, probe->tile_size)[i] : probe->vectors;
            SideCosts sides = {.query_count = probe->query_vectors,
                               .value_count = vectors,
                               .of_query = side_of(scan, probe->query_vectors, of_query[i]),
                               .of_value = side_of(scan, vectors, of_value[i])};

            if (sink_wants(scan->sink, row))
                sink_offer(scan->sink, scan->first_row + row,
                           element_bound(scan->query->capped.measure, &sides));
        }
    }
}

static void scan_tiles(const TileScan *scan, Stream *stream, size_t offset)
{
    size_t size = tile_size(&scan->chunk);
    int tiles = (scan->chunk.rows + TILE_ROWS - 1) / TILE_ROWS;

    for (int done = 0, count; done < tiles; done += count, offset += count * size) {
        count = place_tiles(&offset, size, min_int(tiles - done, MAX_TILES));

        const void *codes = stream->view_items(stream, offset, size, &count);

        scan->query->probe.ahead = stream->ahead;
        if (scan->query->capped.measure)
            offer_by_sides(scan, codes, done, count);
        else
            offer_by_matching(scan, codes, done, count);
        scan->sink->pause(scan->sink, count * TILE_ROWS);
    }
}

/* Returns a lower bound for all rows of the chunk. */
static double prepare_matching(TileScan *scan, const double *corner, TileFold *fold)
{
    TileQuery *query = scan->query;
    double folded_corner[COVER_DIMENSIONS];
    double fold_error = 0;
    double bound = INFINITY;

    if (query->variants > 1 && scan->chunk.dimensions == COVER_DIMENSIONS) {
        corner = memcpy(folded_corner, corner, sizeof(folded_corner));
        fold_error = scan->chunk.vectors * plan_fold(fold, folded_corner, scan->chunk.step);
        scan->fold = fold;
    }
    for (TileQuery *variant = query; variant < query + query->variants; variant++) {
        bound = min_double(bound, tile_query_prepare(variant, &scan->chunk, corner) - fold_error);
        variant->probe.error += (float) fold_error;
    }
    return finish_bound(&scan->chunk, bound);
}

void tile_chunk_scan(TileQuery *query, Stream *stream, const BoundedChunk *chunk, BoundSink *sink)
{
    TileScan scan = {
        .query = query,
        .chunk = *(const TileChunk *) stream->view(stream, chunk->offset, sizeof(TileChunk)),
        .first_row = chunk->first_row,
        .sink = sink};
    size_t corner_at = chunk->offset + sizeof(TileChunk);
    size_t corner_size = sizeof(double) * scan.chunk.dimensions;
    const double *corner = stream->view(stream, corner_at, corner_size);
    TileFold fold;

    if (query->capped.measure)
        scan.scale = tile_query_prepare_sides(query, &scan.chunk, corner);
    else if (prepare_matching(&scan, corner, &fold) > sink->threshold)
        return;
    scan_tiles(&scan, stream, align_up(corner_at + corner_size, TILE_PAIR_BYTES));
}
