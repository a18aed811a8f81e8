#include "core/tiles/tiles_query.h"

#include "core/base/host.h"

/* A squared distance in quarter steps, and its constant part, must each stay below this. */
#define MAX_COST 0x1p30

void tile_query_init(TileQuery *query, Ground ground, int count, int dimensions,
                     const double *values, const double *norms)
{
    *query = (TileQuery){.ground = ground,
                         .count = count,
                         .dimensions = dimensions,
                         .values = values,
                         .norms = norms,
                         .capped.cap = INFINITY,
                         .variants = 1};
    query->probe.codes = host_alloc(sizeof(int16_t) * (count + 1) * (dimensions + 1));
    query->probe.constant = host_alloc(sizeof(int32_t) * (count + 1));
    query->probe.norm = host_alloc(sizeof(float) * (count + 1));
    query->probe.prefilter = host_alloc(sizeof(PrefilterVector) * count);
    query->norm_sums = host_alloc(sizeof(double) * (count + 2));
    memset(query->norm_sums, 0, sizeof(double) * (count + 2));
    if (norms)
        memcpy(query->norm_sums + 1, norms, sizeof(double) * count);
    host_sort(query->norm_sums + 1, count, sizeof(double), compare_doubles);
    for (int i = 1; i <= count; i++)
        query->norm_sums[i] += query->norm_sums[i - 1];
}

typedef struct Quantized {
    double error;  /* how far quantisation moved the vector */
    double to_box; /* its distance from the chunk's bounding box */
} Quantized;

/*
 * Quantises one query vector, or the origin if `index` is the query's count. A vector far outside
 * the chunk's bounding box is first clamped, so that its codes fit in 16 bits. The distance that it
 * moved is added back, for L2 as if at a right angle, which can only underestimate.
 */
ALWAYS_INLINE Quantized quantize_vector(TileQuery *query, int index, const TileChunk *chunk,
                                        const double *corner, double margin, Ground ground)
{
    TileProbe *probe = &query->probe;
    int16_t *codes = probe->codes + (size_t) index * 2 * probe->pairs;
    const double *vector = query->values + (size_t) index * query->dimensions;
    double per_step = 1 / chunk->step;
    double moved = 0;
    double squares = 0;
    Quantized quantized = {.error = 0, .to_box = 0};

    for (int k = 0; k < chunk->dimensions; k++) {
        double steps = ((index < query->count ? vector[k] : 0) - corner[k]) * per_step;

        steps = max_double(-TILE_MAX_NORM, min_double(steps, TILE_MAX_NORM));

        double near = max_double(-margin, min_double(steps, MAX_CODE + margin));
        double outside = fabs(steps - max_double(0, min_double(steps, MAX_CODE)));
        int code = (int) ((near + margin) * TILE_SUBSTEPS + 0.5) -
                   (int) margin * TILE_SUBSTEPS; /* NOLINT */
        double error = fabs(near - (double) code / TILE_SUBSTEPS);

        codes[k] = (int16_t) -code;
        squares += (double) code * code;
        moved += ground == GROUND_L2 ? (steps - near) * (steps - near) : fabs(steps - near);
        quantized.error += ground == GROUND_L2 ? error * error : error;
        quantized.to_box += ground == GROUND_L2 ? outside * outside : outside;
    }
    if (chunk->dimensions % 2)
        codes[chunk->dimensions] = 0;
    if (ground == GROUND_L1) {
        probe->constant[index] = (int32_t) min_double(moved * TILE_SUBSTEPS, MAX_COST - 1);
        return quantized;
    }
    probe->constant[index] =
        (int32_t) (squares / 16) + (int32_t) min_double(moved * 4, MAX_COST - 1);
    return (Quantized){.error = sqrt(quantized.error), .to_box = sqrt(quantized.to_box)};
}

/*
 * Reduces a quantised vector to 7-bit codes for the prefilter, and returns how many steps that
 * moved it. The prefilter halves a row's code and rounds up, so its code c stands for c - 1/4 on
 * average.
 */
static double prefilter_vector(TileProbe *probe, int index, int dimensions, double to_box)
{
    const int16_t *codes = probe->codes + (size_t) index * 2 * probe->pairs;
    PrefilterVector *vector = &probe->prefilter[index];
    int squares = 0;
    int moves = 0;

    for (int k = 0; k < 2 * probe->pairs; k++) {
        int place = max_int(0, min_int(-codes[k], MAX_CODE * TILE_SUBSTEPS)) + TILE_SUBSTEPS / 2;
        int code = (place + TILE_SUBSTEPS) / (2 * TILE_SUBSTEPS);
        int move = k < dimensions ? place - code * 2 * TILE_SUBSTEPS : 0;

        vector->negated[k / 2][0][k % 2] = vector->negated[k / 2][1][k % 2] = (int8_t) -code;
        squares += code * code;
        moves += move * move;
    }
    vector->surplus[0] = squares / 2;
    probe->prefilter_offset = max_int(probe->prefilter_offset, squares / 2);
    vector->outside = (float) min_double(to_box * to_box / 8 + 1e-20, TILE_MAX_NORM);
    vector->norm = probe->norm[index] / PREFILTER_UNIT;
    return sqrt(moves) / TILE_SUBSTEPS;
}

static void fit_probe(TileQuery *query, const TileChunk *chunk)
{
    TileProbe *probe = &query->probe;

    assert(chunk->dimensions <= query->dimensions);
    probe->ground = query->ground;
    probe->tile_size = tile_size(chunk);
    probe->has_counts = has_counts(chunk);
    probe->query_vectors = query->count;
    probe->vectors = chunk->vectors;
    probe->pairs = (chunk->dimensions + 1) / 2;
    bytes_reserve(&query->nearest, (size_t) CACHE_LINE * chunk->vectors);
    probe->nearest = query->nearest.data;
}

double tile_query_prepare(TileQuery *query, const TileChunk *chunk, const double *corner)
{
    TileProbe *probe = &query->probe;
    double widest = min_double(sqrt(MAX_COST / 4 / max_int(chunk->dimensions, 1)),
                               INT16_MAX / TILE_SUBSTEPS - 1.0);
    double margin = max_int((int) widest - 256, 0);
    double error = 0;
    double prefilter_error = 0;
    double bound = 0;

    fit_probe(query, chunk);
    probe->origin_error = probe->largest_error = 0;
    probe->prefilter_offset = 0;
    probe->set_error = chunk->error[query->ground];
    probe->has_smaller_sets = chunk->fewest_vectors < query->count;
    /* The prefilter charges only the query's vectors, which is too weak against far larger sets. */
    probe->has_prefilter = query->ground == GROUND_L2 && !query->capped.measure &&
                           chunk->vectors > 0 && chunk->vectors <= 2 * query->count &&
                           probe->pairs <= PREFILTER_PAIRS;
    for (int j = 0; j < query->count + (chunk->vectors > query->count); j++) {
        Quantized quantized = query->ground == GROUND_L2
                                  ? quantize_vector(query, j, chunk, corner, margin, GROUND_L2)
                                  : quantize_vector(query, j, chunk, corner, margin, GROUND_L1);
        if (j == query->count) {
            probe->origin_error = (float) quantized.error;
            break;
        }
        probe->norm[j] =
            (float) (query->norms ? min_double(query->norms[j] / chunk->step, TILE_MAX_NORM)
                                  : TILE_MAX_NORM);
        bound += min_double(quantized.to_box, probe->norm[j]);
        error += quantized.error;
        probe->largest_error = (float) max_double(probe->largest_error, quantized.error);
        if (probe->has_prefilter)
            prefilter_error += prefilter_vector(probe, j, chunk->dimensions, quantized.to_box);
    }
    /* The extra 1 allows for the prefilter rounding x.x / 2 up. */
    for (PrefilterVector *vector = probe->prefilter;
         probe->has_prefilter && vector < probe->prefilter + query->count; vector++)
        vector->surplus[0] = vector->surplus[1] = probe->prefilter_offset - vector->surplus[0] + 1;

    double leftovers = query->norm_sums[max_int(query->count - chunk->vectors, 0)] / chunk->step;

    prefilter_error += chunk->vectors * (double) chunk->halved_error;
    probe->prefilter_error = (float) prefilter_error + CODING_SLACK;
    probe->error = (float) error;
    probe->least_norm = (float) min_double(query->norm_sums[1] / chunk->step, TILE_MAX_NORM);
    probe->leftover_norms = (float) min_double(leftovers, TILE_MAX_NORM);
    return max_double(bound, leftovers) * TILE_SLACK - CODING_SLACK;
}

/* The chunk records the mean error of a set's vectors, and this is the most that one can have. */
static double vector_error(const TileChunk *chunk, Ground ground)
{
    double most = ground == GROUND_L1 ? chunk->dimensions : sqrt(chunk->dimensions);

    return min_double((double) chunk->error[ground] * chunk->vectors, most / 2) / TILE_SLACK +
           CODING_SLACK;
}

/* The largest factor by which the query fits 16 bits, and its products with the codes 32 bits. */
static double product_factor(const TileQuery *query, int dimensions)
{
    double largest = 0;

    for (int j = 0; j < query->count; j++) {
        double sum = 0;

        for (int k = 0; k < dimensions; k++) {
            double magnitude = fabs(query->values[(size_t) j * query->dimensions + k]);

            largest = max_double(largest, magnitude / INT16_MAX);
            sum += magnitude;
        }
        largest = max_double(largest, sum * MAX_CODE / MAX_COST);
    }
    return largest > 0 ? 1 / largest : 1;
}

/* An inner product with a row's vector is one with the corner, plus one with the codes. */
static SideScale prepare_products(TileQuery *query, const TileChunk *chunk, const double *corner)
{
    TileProbe *probe = &query->probe;
    double factor = product_factor(query, chunk->dimensions);
    double set_error = vector_error(chunk, GROUND_L2);
    double float_error = (query->count + 4) * FLT_EPSILON;
    double offset = 0;

    fit_probe(query, chunk);
    for (int j = 0; j < query->count; j++) {
        int16_t *codes = probe->codes + (size_t) j * 2 * probe->pairs;
        double squares = 0;
        double steps = 0;

        for (int k = 0; k < 2 * probe->pairs; k++) {
            double value =
                k < chunk->dimensions ? query->values[(size_t) j * query->dimensions + k] : 0;
            double at_corner = k < chunk->dimensions ? value * corner[k] : 0;

            codes[k] = (int16_t) -lrint(value * factor);
            squares += value * value;
            steps += fabs(value + codes[k] / factor) + fabs(value) * float_error;
            offset -= at_corner + fabs(at_corner) * 0x1p-26;
        }
        probe->constant[j] = 0;
        offset -= chunk->step * (steps * MAX_CODE + sqrt(squares) * set_error);
    }
    return (SideScale){.unit = chunk->step / factor, .offset = offset};
}

SideScale tile_query_prepare_sides(TileQuery *query, const TileChunk *chunk, const double *corner)
{
    TileProbe *probe = &query->probe;
    double cap = query->capped.cap;

    if (query->ground == GROUND_DOT)
        return prepare_products(query, chunk, corner);
    tile_query_prepare(query, chunk, corner);
    probe->pair_error =
        (float) (probe->largest_error / TILE_SLACK + vector_error(chunk, query->ground));
    probe->per_cap =
        cap < INFINITY ? (float) max_double(min_double(chunk->step / cap, 1e20), 1e-30) : 0;
    probe->takes_maximum = query->capped.measure->takes_maximum;
    /* The float sums of the kernel may have been rounded up. */
    return (SideScale){.unit = chunk->step * TILE_SLACK};
}
