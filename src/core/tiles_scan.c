#include "core/host.h"
#include "core/oriented.h"
#include "core/simd.h"

#define MAX_TILES 64

/* A squared distance in quarter steps, and its constant part, must each stay below this. */
#define MAX_COST 0x1p30

/* More than any sum of costs that the kernels make, and safe to add up. */
#define MAX_NORM 1e30

void tile_query_init(TileQuery *query, Ground ground, int count, int dimensions,
                     const double *values, const double *norms)
{
    *query = (TileQuery){ground, count, dimensions, values, norms, .variants = 1};
    query->probe.codes = host_alloc(sizeof(int16_t) * (count + 1) * (dimensions + 1));
    query->probe.constant = host_alloc(sizeof(int32_t) * (count + 1));
    query->probe.norm = host_alloc(sizeof(float) * (count + 1));
    query->norm_sums = host_alloc(sizeof(double) * (count + 2));
    memset(query->norm_sums, 0, sizeof(double) * (count + 2));
    if (norms)
        memcpy(query->norm_sums + 1, norms, sizeof(double) * count);
    host_sort(query->norm_sums + 1, count, sizeof(double), compare_doubles);
    for (int i = 1; i <= count; i++)
        query->norm_sums[i] += query->norm_sums[i - 1];
}

typedef struct Placed {
    double error;  /* how far rounding moved the vector */
    double to_box; /* its distance from all that the chunk can hold */
} Placed;

/*
 * Codes one query vector. One far outside the chunk's box is moved closer, to fit the integers, and
 * the distance moved is added back as if at a right angle, which can only lose.
 */
ALWAYS_INLINE Placed place_vector(TileQuery *query, int index, const TileChunk *chunk,
                                  const double *corner, double margin, Ground ground)
{
    TileProbe *probe = &query->probe;
    int16_t *codes = probe->codes + (size_t) index * 2 * probe->pairs;
    const double *vector = query->values + (size_t) index * query->dimensions;
    double per_step = 1 / chunk->step;
    double moved = 0;
    double squares = 0;
    Placed placed = {0, 0};

    for (int k = 0; k < chunk->dimensions; k++) {
        double steps = ((index < query->count ? vector[k] : 0) - corner[k]) * per_step;

        steps = max_double(-MAX_NORM, min_double(steps, MAX_NORM));

        double near = max_double(-margin, min_double(steps, 255 + margin));
        double outside = fabs(steps - max_double(0, min_double(steps, 255)));
        int code = (int) ((near + margin) * TILE_SUBSTEPS + 0.5) -
                   (int) margin * TILE_SUBSTEPS; /* NOLINT */
        double error = fabs(near - (double) code / TILE_SUBSTEPS);

        codes[k] = (int16_t) -code;
        squares += (double) code * code;
        moved += ground == GROUND_L2 ? (steps - near) * (steps - near) : fabs(steps - near);
        placed.error += ground == GROUND_L2 ? error * error : error;
        placed.to_box += ground == GROUND_L2 ? outside * outside : outside;
    }
    if (chunk->dimensions % 2)
        codes[chunk->dimensions] = 0;
    if (ground == GROUND_L1) {
        probe->constant[index] = (int32_t) min_double(moved * TILE_SUBSTEPS, MAX_COST - 1);
        return placed;
    }
    probe->constant[index] =
        (int32_t) (squares / 16) + (int32_t) min_double(moved * 4, MAX_COST - 1);
    return (Placed){sqrt(placed.error), sqrt(placed.to_box)};
}

/* Returns a lower bound for the whole chunk, in steps. */
static double prepare_probe(TileQuery *query, const TileChunk *chunk, const double *corner)
{
    TileProbe *probe = &query->probe;
    double widest = min_double(sqrt(MAX_COST / 4 / max_int(chunk->dimensions, 1)),
                               INT16_MAX / TILE_SUBSTEPS - 1.0);
    double margin = max_int((int) widest - 256, 0);
    double error = 0;
    double bound = 0;

    probe->ground = query->ground;
    probe->origin_error = 0;
    probe->query_vectors = query->count;
    probe->vectors = chunk->vectors;
    probe->pairs = (chunk->dimensions + 1) / 2;
    probe->error_unit = chunk->error_unit[query->ground];
    for (int j = 0; j < query->count + (chunk->vectors > query->count); j++) {
        Placed placed = query->ground == GROUND_L2
                            ? place_vector(query, j, chunk, corner, margin, GROUND_L2)
                            : place_vector(query, j, chunk, corner, margin, GROUND_L1);
        if (j == query->count) {
            probe->origin_error = (float) placed.error;
            break;
        }
        probe->norm[j] =
            (float) (query->norms ? min_double(query->norms[j] / chunk->step, MAX_NORM) : MAX_NORM);
        bound += min_double(placed.to_box, probe->norm[j]);
        error += placed.error;
    }

    double leftovers = query->norm_sums[max_int(query->count - chunk->vectors, 0)] / chunk->step;

    probe->error = (float) error;
    probe->least_norm = (float) min_double(query->norm_sums[1] / chunk->step, MAX_NORM);
    probe->leftover_norms = (float) min_double(leftovers, MAX_NORM);
    bytes_reserve(&query->nearest, (size_t) CACHE_LINE * chunk->vectors);
    probe->nearest = query->nearest.data;
    return max_double(bound, leftovers) * TILE_SLACK;
}

static double finish_bound(const TileQuery *query, const TileChunk *chunk, double steps)
{
    double bound = max_double(max_double(steps, 0) * chunk->step + query->addend, 0);

    return query->is_whole ? ceil(bound) : bound;
}

/* Plans the fold, moves the corner to match, and returns how far its rounding moves a vector. */
static double plan_fold(TileFold *fold, double *corner, double step)
{
    double squares = 0;

    *fold = (TileFold){0};
    for (int k = 0; k < 3; k++) {
        /* The longer side of zero is kept, so that the codes still fit. */
        bool flips = -corner[k] / step > 127.5;

        corner[k] = flips ? -(corner[k] + 255 * step) : corner[k];

        double mirror = max_double(-2 * corner[k] / step, 0);

        for (int row = 0; row < TILE_ROWS; row++) {
            fold->flip[k / 2 * TILE_ROWS * 2 + 2 * row + k % 2] = flips ? UINT8_MAX : 0;
            fold->mirror[k / 2 * TILE_ROWS * 2 + 2 * row + k % 2] = (uint8_t) round(mirror);
        }
        /* The last term is for the rounding of the new corner. */
        squares += pow(fabs(mirror - round(mirror)) + fabs(corner[k]) / step * DBL_EPSILON, 2);
    }
    return sqrt(squares);
}

/* Bounds the tiles by every variant of the query, and keeps each row's least. */
static void bound_folded(TileQuery *query, const TileFold *fold, const void *tiles, int count,
                         float *bounds, uint16_t *within)
{
    float own_bounds[MAX_TILES * TILE_ROWS];
    uint16_t own_within[MAX_TILES];

    bytes_reserve(&query->folded, count * tile_size(query->probe.vectors, COVER_DIMENSIONS));
    kernels.fold_tiles(fold, tiles, count, query->probe.vectors, query->folded.data);
    kernels.tile_bounds(&query->probe, query->folded.data, count, bounds, within);
    for (TileQuery *variant = query + 1; variant < query + query->variants; variant++) {
        variant->probe.threshold = query->probe.threshold;
        kernels.tile_bounds(&variant->probe, query->folded.data, count, own_bounds, own_within);
        for (int tile = 0; tile < count; tile++) {
            for (unsigned lanes = own_within[tile]; lanes; lanes &= lanes - 1) {
                int at = tile * TILE_ROWS + __builtin_ctz(lanes);

                if (!(within[tile] & lanes & -lanes) || own_bounds[at] < bounds[at])
                    bounds[at] = own_bounds[at];
            }
            within[tile] |= own_within[tile];
        }
    }
}

/* `fold` is NULL for the tiles as they are. */
static void scan_tiles(TileQuery *query, const TileChunk *chunk, const TileFold *fold,
                       Stream *stream, size_t offset, uint32_t first_row, BoundSink *sink)
{
    size_t size = tile_size(chunk->vectors, chunk->dimensions);
    int tiles = (int) (chunk->rows + TILE_ROWS - 1) / TILE_ROWS;
    float bounds[MAX_TILES * TILE_ROWS];
    uint16_t within[MAX_TILES];

    for (int done = 0, count; done < tiles; done += count) {
        count = min_int(tiles - done, MAX_TILES);

        const void *codes = stream->view_items(stream, offset + done * size, size, &count);

        query->probe.threshold = (float) min_double(
            (sink->limit - query->addend) / chunk->step * (1 + 1e-6) + FLT_MIN, FLT_MAX);
        query->probe.ahead = stream->ahead;
        if (fold)
            bound_folded(query, fold, codes, count, bounds, within);
        else
            kernels.tile_bounds(&query->probe, codes, count, bounds, within);
        for (int tile = 0; tile < count; tile++) {
            for (unsigned lanes = within[tile]; lanes; lanes &= lanes - 1) {
                int at = tile * TILE_ROWS + __builtin_ctz(lanes);
                uint32_t row = done * TILE_ROWS + at;
                double bound = finish_bound(query, chunk, bounds[at]);

                if (row < chunk->rows && bound <= sink->limit)
                    sink->add(sink, first_row + row, bound);
            }
        }
    }
}

void tile_chunk_scan(TileQuery *query, Stream *stream, size_t *offset, uint32_t *row,
                     BoundSink *sink)
{
    TileChunk chunk = *(const TileChunk *) stream->view(stream, *offset, sizeof(TileChunk));
    size_t corner_at = *offset + sizeof(chunk);
    size_t corner_size = sizeof(double) * chunk.dimensions;
    size_t tiles_at = align_up(corner_at + corner_size, TILE_ROWS * 2);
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
        bound = min_double(bound, prepare_probe(variant, &chunk, corner) - fold_error);
        variant->probe.error += (float) fold_error;
    }
    if (finish_bound(query, &chunk, bound) <= sink->limit)
        scan_tiles(query, &chunk, folds ? &fold : NULL, stream, tiles_at, *row, sink);
    *offset = tiles_at + tile_size(chunk.vectors, chunk.dimensions) *
                             ((chunk.rows + TILE_ROWS - 1) / TILE_ROWS);
    *row += chunk.rows;
    sink->pause(sink, chunk.rows);
}
