/* Finds the vectors that a set holds more than once, as a text does its words. */
#ifndef SIMILARITY_CORE_SETS_DISTINCT_H
#define SIMILARITY_CORE_SETS_DISTINCT_H

#include "core/sets/sets.h"

/*
 * Returns how many vectors are left if repeats are dropped. `copies` gets how many each stands for,
 * and `values` their coordinates. Both need room for the whole set. A few repeats may be missed.
 */
int distinct_vectors(const VectorSet *set, float *values, int *copies);

#endif
