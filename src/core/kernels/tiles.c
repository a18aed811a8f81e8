/*
 * The nearest-vector bound on tiles. Take the cost matrix of the query and a set, with blanks added
 * to the smaller. The sum of its row minima and the sum of its column minima are both lower bounds.
 * The result is the larger of the two, minus the quantisation error.
 *
 * With x a row's code and q a query code in eighths of a step, four times the squared distance is 4
 * x.x - x.q + q.q / 16. Only the middle term has to be computed for every pair.
 */
#include "core/base/host.h"
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

/* The sums of this many query vectors stay in registers. */
#define AT_ONCE (LANES == 8 ? 8 : 4)

/* Calls `step` with a constant for the next query vectors' number, so that it is unrolled. */
#define WITH_WIDTH(left, step)                                                                     \
    switch (min_int(left, AT_ONCE)) {                                                              \
        WIDTH(1, step)                                                                             \
        WIDTH(2, step)                                                                             \
        WIDTH(3, step) WIDTH(4, step) WIDTH(5, step) WIDTH(6, step) WIDTH(7, step) WIDTH(8, step)  \
    }
#define WIDTH(width, step)                                                                         \
    case width:                                                                                    \
        step(min_int(width, AT_ONCE));                                                             \
        break;

/* The sets of one register, with one set in each lane. */
typedef struct Sets {
    const TileProbe *probe;
    const uint8_t *codes;
    Ints count;
    StoredInts *nearest; /* for each of the sets' vectors, the least cost of a query vector */
} Sets;

ALWAYS_INLINE Singles cost_to_steps(Ints cost, Ground ground)
{
    Singles x = ints_to_singles(cost);

    /* The cost can be -1, because q.q / 16 was truncated, and rough_sqrt() needs it positive. */
    return ground == GROUND_L2   ? rough_sqrt(singles_max(x, singles_of(1e-20F))) * 0.5F
           : ground == GROUND_L1 ? x * (1.0F / TILE_SUBSTEPS)
                                 : x;
}

/*
 * Compares `width` query vectors with every vector of the sets. Fills `least` with each query
 * vector's least cost, and updates sets->nearest.
 */
ALWAYS_INLINE void find_nearest(const Sets *sets, int first, int width, bool is_origin,
                                Ground ground, Ints *least)
{
    const TileProbe *probe = sets->probe;
    size_t pairs = probe->pairs;
    const int16_t *query = probe->codes + (size_t) first * 2 * pairs;
    const uint8_t *codes = sets->codes;

    UNROLLED
    for (int j = 0; j < width; j++)
        least[j] = INT32_MAX - (Ints){};
    for (int i = 0; i < probe->vectors; i++) {
        Ints cost[AT_ONCE];
        Ints squares = {};

        UNROLLED
        for (int j = 0; j < width; j++)
            cost[j] = repeat_int(probe->constant + first + j);
        for (size_t pair = 0; pair < pairs; pair++, codes += TILE_PAIR_BYTES) {
            Words x = load_words(codes);

            if (ground == GROUND_L2)
                squares = add_pair_products(squares, x, x);
            UNROLLED
            for (int j = 0; j < width; j++) {
                Words q = (Words) repeat_int(query + 2 * (j * pairs + pair));
                Words difference = x * TILE_SUBSTEPS + q;

                cost[j] = ground != GROUND_L1
                              ? add_pair_products(cost[j], x, q)
                              : add_pair_products(cost[j], words_abs(difference), 1 - (Words){});
            }
        }

        Ints nearest = cost[0];

        squares <<= 2;
        UNROLLED
        for (int j = 0; j < width; j++) {
            nearest = ints_min(nearest, cost[j]);
            least[j] = ints_min(least[j], cost[j] + squares);
        }
        nearest += squares;
        if (is_origin)
            nearest =
                ints_select(sets->count > probe->query_vectors, nearest, INT32_MAX - (Ints){});
        sets->nearest[i] = first == 0 ? nearest : ints_min(nearest, sets->nearest[i]);
    }
}

/*
 * Sums the costs of `width` query vectors. Each takes its nearest vector, or a blank if the set is
 * smaller than the query and that is cheaper.
 */
ALWAYS_INLINE Singles query_side(const Sets *sets, int first, int width, Ground ground)
{
    Singles no_blank =
        singles_select(sets->count < sets->probe->query_vectors, (Singles){}, singles_of(INFINITY));
    Singles sum = {};
    Ints least[AT_ONCE];

    find_nearest(sets, first, width, false, ground, least);
    UNROLLED
    for (int j = 0; j < width; j++)
        sum +=
            singles_min(cost_to_steps(least[j], ground), no_blank + sets->probe->norm[first + j]);
    return sum;
}

ALWAYS_INLINE Singles whole_query_side(const Sets *sets, Ground ground)
{
    int count = sets->probe->query_vectors;
    Singles sum = {};

    for (int first = 0; first < count; first += AT_ONCE) {
#define ADD_SIDE(width) sum += query_side(sets, first, width, ground)
        WITH_WIDTH(count - first, ADD_SIDE)
        if (first > 0)
            host_check_interrupts();
    }
    return sum;
}

/* Bounds the cost of a smaller set's blanks, which at best match the shortest query vectors. */
ALWAYS_INLINE Singles set_blanks(const Sets *sets)
{
    const TileProbe *probe = sets->probe;
    Singles missing =
        (float) min_int(probe->vectors, probe->query_vectors) - ints_to_singles(sets->count);

    return singles_max(missing, (Singles){}) * probe->least_norm + probe->leftover_norms;
}

ALWAYS_INLINE Singles query_blanks(const Sets *sets)
{
    return singles_max(ints_to_singles(sets->count - sets->probe->query_vectors), (Singles){});
}

/* Returns the cost of vector `index` in steps, or 0 for the sets that have no such vector. */
ALWAYS_INLINE Singles if_present(const Sets *sets, int index, Ints cost, Ground ground)
{
    return singles_select(sets->count > index, cost_to_steps(cost, ground), (Singles){});
}

ALWAYS_INLINE Singles both_sides(const Sets *sets, Ground ground)
{
    const TileProbe *probe = sets->probe;
    Singles by_query = whole_query_side(sets, ground);
    Singles by_set = set_blanks(sets);

    if (probe->vectors > probe->query_vectors) {
        Ints least;

        find_nearest(sets, probe->query_vectors, 1, true, ground, &least);
        by_query += query_blanks(sets) * cost_to_steps(least, ground);
    }
    for (int i = 0; i < probe->vectors; i++)
        by_set += if_present(sets, i, sets->nearest[i], ground);
    return singles_max(by_query, by_set);
}

ALWAYS_INLINE Sets open_sets(const TileProbe *probe, const uint8_t *tile, int row)
{
    return (Sets){.probe = probe,
                  .codes = tile + 2 * row,
                  .count = probe->has_counts
                               ? words_to_ints(tile_counts(tile, probe->tile_size) + row)
                               : probe->vectors - (Ints){},
                  .nearest = probe->nearest};
}

static Singles register_bounds(const TileProbe *probe, const uint8_t *tile, int row)
{
    Sets sets = open_sets(probe, tile, row);
    Singles error = ints_to_singles(sets.count) * probe->set_error +
                    query_blanks(&sets) * probe->origin_error + probe->error;
    Singles sum =
        probe->ground == GROUND_L2 ? both_sides(&sets, GROUND_L2) : both_sides(&sets, GROUND_L1);

    return sum * TILE_SLACK - error * (1 / TILE_SLACK) - CODING_SLACK;
}

void KERNEL(tile_bounds)(const TileProbe *probe, const void *tiles, int count, float *bounds,
                         TileRows *within)
{
    size_t size = probe->tile_size;
    const char *ahead = probe->ahead;

    for (int index = 0; index < count; index++, bounds += TILE_ROWS) {
        const uint8_t *tile = (const uint8_t *) tiles + index * size;
        TileRows rows = 0;

        ahead = prefetch_on(ahead, size);
        for (int row = 0; row < TILE_ROWS && within[index] >> row; row += INT_LANES) {
            if (!(within[index] >> row & ((1U << INT_LANES) - 1)))
                continue;

            Singles bound = register_bounds(probe, tile, row);

            *(StoredSingles *) (bounds + row) = bound;
            rows |= singles_at_most_bits(bound, singles_of(probe->threshold)) << row;
        }
        within[index] &= rows;
    }
}

/* What one element adds to its side: a lower bound of its cost, or with a cap its most overlap. */
ALWAYS_INLINE Singles side_term(const TileProbe *probe, Ints cost, Ground ground)
{
    Singles steps = cost_to_steps(cost, ground);

    if (ground == GROUND_DOT)
        return steps;
    steps = singles_max(steps * TILE_SLACK - probe->pair_error, (Singles){});
    return probe->per_cap > 0 ? singles_max(1 - steps * probe->per_cap, (Singles){}) : steps;
}

ALWAYS_INLINE Singles add_to_side(const TileProbe *probe, Singles side, Singles term)
{
    return probe->takes_maximum ? singles_max(side, term) : side + term;
}

ALWAYS_INLINE Singles add_query_vectors(const Sets *sets, Singles side, int first, int width,
                                        Ground ground)
{
    Ints least[AT_ONCE];

    find_nearest(sets, first, width, false, ground, least);
    UNROLLED
    for (int j = 0; j < width; j++)
        side = add_to_side(sets->probe, side, side_term(sets->probe, least[j], ground));
    return side;
}

ALWAYS_INLINE void register_sides(const Sets *sets, float *of_query, float *of_value, Ground ground)
{
    const TileProbe *probe = sets->probe;
    Singles side = {};

    for (int first = 0; first < probe->query_vectors; first += AT_ONCE) {
#define ADD_VECTORS(width) side = add_query_vectors(sets, side, first, width, ground)
        WITH_WIDTH(probe->query_vectors - first, ADD_VECTORS)
        if (first > 0)
            host_check_interrupts();
    }
    *(StoredSingles *) of_query = side;
    side = (Singles){};
    for (int i = 0; i < probe->vectors; i++)
        side = add_to_side(probe, side,
                           singles_select(sets->count > i,
                                          side_term(probe, sets->nearest[i], ground), (Singles){}));
    *(StoredSingles *) of_value = side;
}

void KERNEL(tile_sides)(const TileProbe *probe, const void *tile, float *of_query, float *of_value)
{
    prefetch_on(probe->ahead, probe->tile_size);
    for (int row = 0; row < TILE_ROWS; row += INT_LANES) {
        Sets sets = open_sets(probe, tile, row);

        if (probe->ground == GROUND_L2)
            register_sides(&sets, of_query + row, of_value + row, GROUND_L2);
        else if (probe->ground == GROUND_L1)
            register_sides(&sets, of_query + row, of_value + row, GROUND_L1);
        else
            register_sides(&sets, of_query + row, of_value + row, GROUND_DOT);
    }
}

void KERNEL(fold_tiles)(const TileFold *fold, const void *tiles, int count, const TileProbe *probe,
                        void *folded)
{
    const TileFold own = *fold;
    const uint8_t *restrict from = tiles;
    uint8_t *restrict to = folded;
    size_t counts_size = probe->tile_size - FOLDED_VECTOR_BYTES * probe->vectors;

    for (int tile = 0; tile < count; tile++) {
        for (int i = 0; i < probe->vectors;
             i++, from += FOLDED_VECTOR_BYTES, to += FOLDED_VECTOR_BYTES) {
            for (size_t at = 0; at < FOLDED_VECTOR_BYTES; at++) {
                uint8_t code = (from[at] ^ own.flip[at]) + own.flip[at];
                uint8_t mirrored = (own.mirror[at] > code ? own.mirror[at] : code) - code;

                to[at] = code > mirrored ? code : mirrored;
            }
        }
        memcpy(to, from, counts_size);
        from += counts_size;
        to += counts_size;
    }
}
