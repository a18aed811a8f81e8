/* The measures of core/elements on vector sets. The query is one with such a measure. */
#ifndef SIMILARITY_CORE_SETS_SET_ELEMENTS_H
#define SIMILARITY_CORE_SETS_SET_ELEMENTS_H

#include "core/sets/set_blocks.h"

/* Returns the distance. If that exceeds `cutoff`, it may return a lower bound above the cutoff. */
double set_element_distance(const BlockQuery *query, const VectorSet *set, double cutoff);

/* Returns a lower bound, in single precision. It stops early above `cutoff`. */
double set_element_bound(const BlockQuery *query, const VectorSet *set, double cutoff);

/* Fills a pair for each vector of the query, as `b`, with its nearest in the set, which has some.
 */
void set_nearest_pairs(const BlockQuery *query, const VectorSet *set, MatchedPair *pairs);

#endif
