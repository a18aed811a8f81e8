/* Finds the principal components of a sample of vectors, by subspace iteration. */
#ifndef SIMILARITY_CORE_VECTORS_COMPONENTS_H
#define SIMILARITY_CORE_VECTORS_COMPONENTS_H

#include "core/codes/cost_block.h"

typedef struct ComponentFinder {
    VectorSet sample;
    VectorSet by_dimension; /* the sample, transposed */
    float *products;
    double *basis; /* the components in double precision, each padded with zeros */
    /*
     * These are [block][dimension][lane], roughly by falling variance. They are orthonormal to the
     * precision of a float, except that those beyond the sample's rank are zero.
     */
    float *components;
    int count;
} ComponentFinder;

/* The sample's vectors have length 1 at most, and must last while components are found. */
void component_finder_init(ComponentFinder *finder, const VectorSet *sample);
void component_finder_free(ComponentFinder *finder);

/* Finds the next BLOCK_LANES components, up to MAX_COMPONENTS in all. */
void find_more_components(ComponentFinder *finder);

#endif
