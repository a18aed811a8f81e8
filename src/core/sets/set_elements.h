/* The measures of core/elements on vector sets. Each BlockQuery here must have such a measure. */
#ifndef SIMILARITY_CORE_SETS_SET_ELEMENTS_H
#define SIMILARITY_CORE_SETS_SET_ELEMENTS_H

#include "core/sets/set_blocks.h"

/* Returns the distance. If that exceeds `cutoff`, it may return a lower bound above the cutoff. */
double set_element_distance(const BlockQuery *query, const VectorSet *set, double cutoff);

/* Returns a lower bound, in single precision. It stops early above `cutoff`. */
double set_element_bound(const BlockQuery *query, const VectorSet *set, double cutoff);

/* Pairs each vector of the query, as `b`, with its nearest in the set, which must not be empty. */
void set_nearest_pairs(const BlockQuery *query, const VectorSet *set, MatchedPair *pairs);

#endif
