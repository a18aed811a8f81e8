/*
 * The nearest-vector bound on tiles: the larger of the sums of the row minima and of the column
 * minima of the padded cost matrix, less what rounding moved the vectors.
 *
 * With x a code and q a query code in eighths, four times the squared distance is
 * 4 x.x - x.q + q.q / 16, of which only the middle term is computed for every pair.
 */
#include "core/host.h"
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

/* Query vectors whose sums stay in registers. */
#define AT_ONCE (LANES == 8 ? 8 : 4)

#define PAIR_BYTES ((size_t) 2 * TILE_ROWS)

typedef struct Sets {
    const TileProbe *probe;
    const uint8_t *codes;
    Ints count;
    StoredInts *nearest; /* for each of the sets' vectors, the least cost of a query vector */
} Sets;

ALWAYS_INLINE Singles cost_to_steps(Ints cost, Ground ground)
{
    Singles x = ints_to_singles(cost);

    /* The floor takes in the -1 that dropping the fraction of q.q / 16 may give. */
    return ground == GROUND_L2 ? rough_sqrt(singles_max(x, singles_of(1e-20F))) * 0.5F
                               : x * (1.0F / TILE_SUBSTEPS);
}

/* Meets `width` query vectors with all of the sets' vectors; `least` gets each one's nearest. */
ALWAYS_INLINE void meet(const Sets *sets, int first, int width, bool is_origin, Ground ground,
                        Ints *least)
{
    const TileProbe *probe = sets->probe;
    int pairs = probe->pairs;
    const int16_t *query = probe->codes + (size_t) first * 2 * pairs;
    const uint8_t *codes = sets->codes;

    for (int j = 0; j < width; j++)
        least[j] = INT32_MAX - (Ints){0};
    for (int i = 0; i < probe->vectors; i++) {
        Ints cost[AT_ONCE];
        Ints squares = {0};

        for (int j = 0; j < width; j++)
            cost[j] = repeat_int(&probe->constant[first + j]);
        for (int pair = 0; pair < pairs; pair++, codes += PAIR_BYTES) {
            Words x = load_words(codes);

            if (ground == GROUND_L2)
                squares = add_pair_products(squares, x, x);
            for (int j = 0; j < width; j++) {
                Words q = (Words) repeat_int(query + (size_t) 2 * (j * pairs + pair));
                Words difference = x * TILE_SUBSTEPS + q;

                cost[j] = ground == GROUND_L2
                              ? add_pair_products(cost[j], x, q)
                              : add_pair_products(cost[j], words_abs(difference), 1 - (Words){0});
            }
        }

        Ints nearest = cost[0];

        squares <<= 2;
        for (int j = 0; j < width; j++) {
            nearest = ints_min(nearest, cost[j]);
            least[j] = ints_min(least[j], cost[j] + squares);
        }
        nearest += squares;
        if (is_origin)
            nearest =
                ints_select(sets->count > probe->query_vectors, nearest, INT32_MAX - (Ints){0});
        sets->nearest[i] = first == 0 ? nearest : ints_min(nearest, sets->nearest[i]);
    }
}

/* What some query vectors pay: the nearest vector, or in a smaller set perhaps a blank. */
ALWAYS_INLINE Singles query_side(const Sets *sets, int first, int width, Ground ground)
{
    Singles no_blank = singles_select(sets->count < sets->probe->query_vectors, (Singles){0},
                                      singles_of(INFINITY));
    Singles sum = {0};
    Ints least[AT_ONCE];

    meet(sets, first, width, false, ground, least);
    for (int j = 0; j < width; j++)
        sum +=
            singles_min(cost_to_steps(least[j], ground), no_blank + sets->probe->norm[first + j]);
    return sum;
}

ALWAYS_INLINE Singles whole_query_side(const Sets *sets, Ground ground)
{
    int count = sets->probe->query_vectors;
    Singles sum = {0};

    for (int first = 0; first < count; first += AT_ONCE) {
#define WIDTH(width)                                                                               \
    case width:                                                                                    \
        sum += query_side(sets, first, min_int(width, AT_ONCE), ground);                           \
        break;
        switch (min_int(count - first, AT_ONCE)) {
            WIDTH(1) WIDTH(2) WIDTH(3) WIDTH(4) WIDTH(5) WIDTH(6) WIDTH(7) WIDTH(8)
        }
        if (first > 0)
            host_check_interrupts();
    }
    return sum;
}

ALWAYS_INLINE Singles set_bounds(const TileProbe *probe, const Tile *tile, int row, Ground ground)
{
    Sets sets = {probe, tile->codes + 2 * row, words_to_ints(tile->count + row), probe->nearest};
    Singles count = ints_to_singles(sets.count);
    Singles by_query = whole_query_side(&sets, ground);
    Singles error = ints_to_singles(octets_to_ints(tile->error[ground] + row)) * probe->error_unit +
                    probe->error;

    if (probe->vectors > probe->query_vectors) {
        Singles blanks = singles_max(count - (float) probe->query_vectors, (Singles){0});
        Ints least;

        meet(&sets, probe->query_vectors, 1, true, ground, &least);
        by_query += blanks * cost_to_steps(least, ground);
        error += blanks * probe->origin_error;
    }

    Singles missing =
        singles_max((float) min_int(probe->vectors, probe->query_vectors) - count, (Singles){0});
    Singles by_set = missing * probe->least_norm + probe->leftover_norms;

    for (int i = 0; i < probe->vectors; i++)
        by_set += (Singles) ((Ints) cost_to_steps(sets.nearest[i], ground) & (sets.count > i));
    /* The last term covers the rounding of doubles when the codes were made. */
    return singles_max(by_query, by_set) * TILE_SLACK - error * (1 / TILE_SLACK) - 1e-4F;
}

ALWAYS_INLINE void bound_tiles(const TileProbe *probe, const char *tiles, int count, float *bounds,
                               uint16_t *within, Ground ground)
{
    size_t size = tile_size(probe->vectors, 2 * probe->pairs);

    for (int tile = 0; tile < count; tile++, tiles += size, bounds += TILE_ROWS) {
        unsigned rows = 0;

        for (int row = 0; row < TILE_ROWS; row += INT_LANES) {
            Singles bound = set_bounds(probe, (const Tile *) tiles, row, ground);

            *(StoredSingles *) (bounds + row) = bound;
            rows |= singles_at_most_bits(bound, singles_of(probe->threshold)) << row;
        }
        within[tile] = rows;
    }
}

void KERNEL(tile_bounds)(const TileProbe *probe, const void *tiles, int count, float *bounds,
                         uint16_t *within)
{
    /* A copy, which the stores to working space cannot alias. */
    TileProbe own = *probe;

    if (own.ground == GROUND_L2)
        bound_tiles(&own, tiles, count, bounds, within, GROUND_L2);
    else
        bound_tiles(&own, tiles, count, bounds, within, GROUND_L1);
}
