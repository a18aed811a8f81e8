/*
 * The prefilter for tiles of low-dimensional vectors, which rejects nearly every row. It sums the
 * distances from each query vector to its nearest vector in the set, on codes halved to 7 bits.
 * Half a squared distance then fits in a 16-bit lane.
 *
 * For a set's vector x and a query vector q, that half is x.x / 2 - x.q + q.q / 2. The last term
 * does not affect which x is nearest. So the inner loop adds its maximum over the query instead,
 * which keeps the sums from going negative, and the surplus is subtracted afterwards. A sum that
 * wraps around only lowers the bound.
 */
#include "core/base/host.h"
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

/* The minima of this many query vectors stay in registers. */
#define AT_ONCE 8

#define PREFILTER_ROWS (2 * INT_LANES)

/* Compares `width` query vectors with one vector of each set, and updates their minima. */
ALWAYS_INLINE void update_minima(const uint8_t *codes, Halves offset,
                                 const PrefilterVector *vectors, int width, int pairs,
                                 ptrdiff_t ahead, Halves *least)
{
    Octets x[PREFILTER_PAIRS];
    Halves squares[2] = {};

    UNROLLED
    for (int pair = 0; pair < pairs; pair++, codes += TILE_PAIR_BYTES) {
        prefetch_beyond(codes, ahead);
        x[pair] = octets_halved(*(const StoredOctets *) codes);
        squares[pair % 2] += octet_pair_products(x[pair], x[pair]);
    }

    Halves start = halves_mean(squares[0], squares[1]) + offset;

    /* Without this barrier the compiler hoists the query's loads, and runs out of registers. */
    __asm__ volatile("" : "+r"(vectors));
    UNROLLED
    for (int j = 0; j < width; j++) {
        Halves sum = start;

        UNROLLED
        for (int pair = 0; pair < pairs; pair++)
            sum += octet_pair_products(x[pair], (Octets) repeat_int(vectors[j].negated[pair]));
        least[j] = halves_min(least[j], sum);
    }
}

/* The cost of the query vectors so far: [0] for the even rows of a register, [1] for the odd. */
typedef struct CostSums {
    Singles sum[2];
    Singles least_extra[2]; /* the least extra cost of leaving one of them unmatched */
} CostSums;

ALWAYS_INLINE void add_costs(CostSums *costs, const Halves *least, const PrefilterVector *vectors,
                             int width, bool has_blanks)
{
    UNROLLED
    for (int j = 0; j < width; j++) {
        Ints both = (Ints) halves_excess(least[j], (Halves) repeat_int(vectors[j].surplus));

        UNROLLED
        for (int odd = 0; odd < 2; odd++) {
            Singles square =
                ints_to_singles(odd ? upper_halves(both) : both & UINT16_MAX) + vectors[j].outside;

            if (!has_blanks) {
                costs->sum[odd] = add_rough_sqrt(costs->sum[odd], square);
                continue;
            }

            Singles cost = rough_sqrt(square);

            costs->least_extra[odd] = singles_min(costs->least_extra[odd], vectors[j].norm - cost);
            costs->sum[odd] += singles_min(cost, singles_of(vectors[j].norm));
        }
    }
}

ALWAYS_INLINE void add_query_vectors(const TileProbe *probe, const uint8_t *codes,
                                     const PrefilterVector *vectors, int width, int pairs,
                                     ptrdiff_t ahead, CostSums *costs)
{
    const uint8_t *end = codes + TILE_PAIR_BYTES * pairs * probe->vectors;
    Halves least[AT_ONCE];

    UNROLLED
    for (int j = 0; j < width; j++)
        least[j] = UINT16_MAX - (Halves){};
    do {
        update_minima(codes, probe->prefilter_offset - (Halves){}, vectors, width, pairs, ahead,
                      least);
        codes += TILE_PAIR_BYTES * pairs;
    } while (codes < end);
    if (probe->has_smaller_sets)
        add_costs(costs, least, vectors, width, true);
    else
        add_costs(costs, least, vectors, width, false);
}

ALWAYS_INLINE TileRows within(const CostSums *costs, int leftovers, float threshold)
{
    TileRows rows = 0;

    UNROLLED
    for (int odd = 0; odd < 2; odd++) {
        Singles sum = costs->sum[odd];

        if (leftovers > 0)
            sum += singles_max(costs->least_extra[odd], (Singles){}) * (float) leftovers;
        for (unsigned lanes = singles_at_most_bits(sum, singles_of(threshold)); lanes;
             lanes &= lanes - 1)
            rows |= 1U << (2 * __builtin_ctz(lanes) + odd);
    }
    return rows;
}

ALWAYS_INLINE TileRows prefilter_register(const TileProbe *probe, const uint8_t *codes, int pairs,
                                          ptrdiff_t ahead, float threshold)
{
    CostSums costs = {.least_extra = {singles_of(TILE_MAX_NORM), singles_of(TILE_MAX_NORM)}};
    const PrefilterVector *vectors = probe->prefilter;
    int left = probe->query_vectors;

    for (; left > AT_ONCE; left -= AT_ONCE, vectors += AT_ONCE) {
        add_query_vectors(probe, codes, vectors, AT_ONCE, pairs, ahead, &costs);
        if (!singles_at_most_bits(singles_min(costs.sum[0], costs.sum[1]), singles_of(threshold)))
            return 0;
        host_check_interrupts();
    }
#define WIDTH(width)                                                                               \
    case width:                                                                                    \
        add_query_vectors(probe, codes, vectors, width, pairs, ahead, &costs);                     \
        break;
    switch (left) {
        WIDTH(1) WIDTH(2) WIDTH(3) WIDTH(4) WIDTH(5) WIDTH(6) WIDTH(7) WIDTH(8)
    }
    return within(&costs, probe->query_vectors - probe->vectors, threshold);
}

ALWAYS_INLINE void prefilter(const TileProbe *probe, const uint8_t *tiles, int count,
                             TileRows *passed, int pairs)
{
    size_t size = probe->tile_size;
    float threshold =
        (probe->threshold + probe->error + probe->prefilter_error) / (PREFILTER_UNIT * TILE_SLACK);
    ptrdiff_t ahead = distance_ahead(tiles, probe->ahead);

    for (int index = 0; index < count; index++, tiles += size) {
        prefetch_beyond(tiles + size - 1, ahead);
        passed[index] = 0;
        for (int row = 0; row < TILE_ROWS; row += PREFILTER_ROWS)
            passed[index] |= prefilter_register(probe, tiles + 2 * row, pairs, ahead, threshold)
                             << row;
    }
}

void KERNEL(prefilter_tiles)(const TileProbe *probe, const void *tiles, int count, TileRows *passed)
{
    if (probe->pairs == 1)
        prefilter(probe, tiles, count, passed, 1);
    else if (probe->pairs == 2)
        prefilter(probe, tiles, count, passed, 2);
    else if (probe->pairs == 3)
        prefilter(probe, tiles, count, passed, 3);
    else
        prefilter(probe, tiles, count, passed, PREFILTER_PAIRS);
}
