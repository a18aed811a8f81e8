/* Finds the principal components of a sample of vectors, by subspace iteration. */
#ifndef SIMILARITY_CORE_VECTORS_COMPONENTS_H
#define SIMILARITY_CORE_VECTORS_COMPONENTS_H

#include "core/base/bytes.h"
#include "core/codes/cost_block.h"

typedef struct ComponentFinder {
    VectorSet sample;
    VectorSet by_dimension; /* the sample, transposed */
    float *products;
    Bytes basis; /* the components in double precision, each padded with zeros */
    /*
     * These are floats, [block][dimension][lane], roughly by falling variance. They are orthonormal
     * to the precision of a float, except that those beyond the sample's rank are zero.
     */
    Bytes *components;
    int count;
} ComponentFinder;

/*
 * The sample's vectors have length 1 at most, and must last while components are found. Those are
 * appended to `components`, which must be empty.
 */
void component_finder_init(ComponentFinder *finder, const VectorSet *sample, Bytes *components);
void component_finder_free(ComponentFinder *finder);

/* Finds the next BLOCK_LANES components, up to MAX_COMPONENTS in all. */
void find_more_components(ComponentFinder *finder);

#endif
