/* The distances between the coded sums of sets (core/sets/sum_codes.h). */
#include "core/sets/sum_codes.h"

#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

#define WORD_LANES (2 * INT_LANES)

static_assert(LEAST_SUMMED_DIMENSIONS >= WORD_LANES, "the last register lies within the codes");

IN_MEMORY(int16_t, StoredWords, WORD_LANES);

ALWAYS_INLINE Singles terms_at(const int16_t *query, const int16_t *row, int summed, int first,
                               Halves slack, Ground ground)
{
    Words of_sums = *(const StoredWords *) (query + first) - *(const StoredWords *) (row + first);
    Words of_deviations = *(const StoredWords *) (query + summed + first) -
                          *(const StoredWords *) (row + summed + first);
    Words gaps = (Words) halves_excess(
        (Halves) words_max(words_abs(of_sums), words_abs(of_deviations)), slack);

    return ints_to_singles(pair_products(gaps, ground == GROUND_L2 ? gaps : 1 - (Words){}));
}

ALWAYS_INLINE void sum_distances_by(const int16_t *query, int summed, const int16_t *rows,
                                    int count, Ground ground, const char *ahead, float *distances)
{
    int whole = (summed - 1) & -WORD_LANES;
    int last = summed - WORD_LANES;
    Halves last_slack;

    /* The last register may overlap the one before it, whose lanes must not count twice. */
    for (int lane = 0; lane < WORD_LANES; lane++)
        last_slack[lane] = last + lane < whole ? UINT16_MAX : SUM_CODE_SLACK;
    for (int i = 0; i < count; i++, rows += (size_t) 2 * summed) {
        Singles terms = terms_at(query, rows, summed, last, last_slack, ground);

        ahead = prefetch_on(ahead, sum_codes_size(summed));
        for (int first = 0; first < whole; first += WORD_LANES)
            terms += terms_at(query, rows, summed, first, SUM_CODE_SLACK - (Halves){}, ground);
        distances[i] = ground == GROUND_L2 ? sqrtf(singles_sum(terms)) : singles_sum(terms);
    }
}

void KERNEL(sum_distances)(const int16_t *query, int summed, const int16_t *rows, int count,
                           Ground ground, const char *ahead, float *distances)
{
    if (ground == GROUND_L2)
        sum_distances_by(query, summed, rows, count, GROUND_L2, ahead, distances);
    else
        sum_distances_by(query, summed, rows, count, GROUND_L1, ahead, distances);
}
