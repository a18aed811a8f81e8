/* Sums of absolute differences between the codes of edges (core/graphs/summary/edge_codes.h). */
#include "core/graphs/summary/edge_codes.h"

#include "core/base/host.h"
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

/* A register of 16-bit sums holds this many edges of the query. */
#define EDGE_LANES (4 * LANES)

/* This many of the row's edges share each load of the query. */
#define TOGETHER 2

#define EDGES_BETWEEN_INTERRUPTS 512

IN_MEMORY(uint16_t, StoredHalves, EDGE_LANES);

ALWAYS_INLINE uint16_t halves_least(Halves x)
{
    uint16_t values[EDGE_LANES];
    uint16_t least = UINT16_MAX;

    memcpy(values, &x, sizeof(x));
    for (int i = 0; i < EDGE_LANES; i++)
        least = values[i] < least ? values[i] : least;
    return least;
}

/* The sums of one edge of the row against the query's edges from `first` on. */
ALWAYS_INLINE Halves sum_differences(const uint8_t *query, int first, int words,
                                     const uint8_t *codes)
{
    const uint8_t *group = query + query_word_at(words, first, 0);
    Halves all = {};

    UNROLLED
    for (int part = 0; part < 4; part++) {
        LaneBits sums = {};

        for (int word = 0; word < words; word++) {
            int64_t bytes;

            memcpy(&bytes, codes + CODE_WORD * word, CODE_WORD);
            sums += word_differences(
                (Octets) (bytes - (LaneBits){}),
                *(const StoredOctets *) (group + query_word_at(words, part, word)));
        }
        all |= (Halves) (sums << 16 * part);
    }
    return all;
}

ALWAYS_INLINE void least_differences_by(const uint8_t *query, int query_edges, int words,
                                        const uint8_t *restrict codes, int edges,
                                        uint16_t *restrict of_query, uint16_t *restrict of_row)
{
    for (int first = 0; first < query_edges; first += EDGE_LANES)
        *(StoredHalves *) (of_query + first) = UINT16_MAX - (Halves){};
    for (int edge = 0; edge < edges; edge += TOGETHER) {
        uint8_t own[TOGETHER][MOST_EDGE_DIMENSIONS];
        Halves least[TOGETHER];

        UNROLLED
        for (int i = 0; i < TOGETHER; i++) {
            memcpy(own[i], codes + (size_t) min_int(edge + i, edges - 1) * CODE_WORD * words,
                   (size_t) CODE_WORD * words);
            least[i] = UINT16_MAX - (Halves){};
        }
        for (int first = 0; first < query_edges; first += EDGE_LANES) {
            Halves of_lanes = *(StoredHalves *) (of_query + first);

            UNROLLED
            for (int i = 0; i < TOGETHER; i++) {
                Halves sums = sum_differences(query, first, words, own[i]);

                least[i] = halves_min(least[i], sums);
                of_lanes = halves_min(of_lanes, sums);
            }
            *(StoredHalves *) (of_query + first) = of_lanes;
        }
        UNROLLED
        for (int i = 0; i < TOGETHER; i++)
            of_row[min_int(edge + i, edges - 1)] = halves_least(least[i]);
        if (edge % EDGES_BETWEEN_INTERRUPTS == EDGES_BETWEEN_INTERRUPTS - TOGETHER)
            host_check_interrupts();
    }
}

void KERNEL(least_differences)(const uint8_t *query, int query_edges, int words,
                               const uint8_t *codes, int edges, uint16_t *of_query,
                               uint16_t *of_row)
{
#define BY_WORDS(count)                                                                            \
    least_differences_by(query, query_edges, count, codes, edges, of_query, of_row)
    if (words == 1)
        BY_WORDS(1);
    else if (words == 2)
        BY_WORDS(2);
    else if (words == 3)
        BY_WORDS(3);
    else
        BY_WORDS(words);
}
