/*
 * A quick first bound of the matching distance. A set has two sums in each dimension: that of its
 * coordinates, and that of their absolute deviations from a centre. Replacing a coordinate changes
 * either sum by at most its own change, so the larger of two sets' differences is a lower bound of
 * what a matching moves in that dimension. The first sum alone is the centroid filter; the second
 * also tells a compact set from a scattered one.
 *
 * A set's codes are those of the first sum in each summed dimension, then those of the second.
 */
#ifndef SIMILARITY_CORE_SETS_SUM_CODES_H
#define SIMILARITY_CORE_SETS_SUM_CODES_H

#include "core/sets/set_groups.h"

/* The kernel needs a full register of codes, so narrower sets are padded with zeros. */
#define LEAST_SUMMED_DIMENSIONS 32

/* Rounding may have increased the difference of two codes by less than this. */
#define SUM_CODE_SLACK 2

/* The middle code stands for the sums of `count` vectors at the centre. */
typedef struct SumQuantiser {
    float centre[MAX_SUMMED_DIMENSIONS];
    float count;
    float step;
} SumQuantiser;

static_assert(sizeof(SumQuantiser) == 264, "SumQuantiser is stored");

static inline int summed_dimensions(int dimensions)
{
    return min_int(max_int(dimensions, LEAST_SUMMED_DIMENSIONS), MAX_SUMMED_DIMENSIONS);
}

static inline size_t sum_codes_size(int summed)
{
    return 2 * sizeof(int16_t) * summed;
}

SumQuantiser sum_quantiser(const TypicalSet *typical);

/* Returns false if the set's numbers are so large that the sums are less precise than a code. */
bool encode_sums(const SumQuantiser *quantiser, const VectorSet *set, int summed, int16_t *codes);

#endif
