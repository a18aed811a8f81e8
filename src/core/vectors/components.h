/* Finds the principal components of a sample of vectors, by subspace iteration. */
#ifndef SIMILARITY_CORE_VECTORS_COMPONENTS_H
#define SIMILARITY_CORE_VECTORS_COMPONENTS_H

#include "core/codes/cost_block.h"

/*
 * Fills `count` components as [block][dimension][lane], roughly by falling variance. They are
 * orthonormal to the precision of a float, except that those beyond the sample's rank are zero.
 * `count` is a multiple of BLOCK_LANES, and the sample's vectors have length 1 at most.
 */
void find_components(const VectorSet *sample, int count, float *components);

#endif
