/*
 * Bounds a whole chunk of projected vectors by a bounding box. A vector is reduced to a few
 * coordinates: that along the axis, the first principal components, and the length of what is left.
 * Two reduced vectors meet at an angle no greater than the vectors' own. The box is over their
 * directions, with the lengths beside it, so that one box serves all three metrics.
 */
#ifndef SIMILARITY_CORE_VECTORS_VECTOR_BOX_H
#define SIMILARITY_CORE_VECTORS_VECTOR_BOX_H

#include "core/tiles/chunk_list.h"
#include "core/vectors/vector_coder.h"

#define BOX_COMPONENTS 8
#define BOX_DIRECTIONS (BOX_COMPONENTS + 2)
#define BOX_STATISTICS (BOX_DIRECTIONS + 1)

typedef struct ReducedVector {
    float direction[BOX_DIRECTIONS];
    float length; /* 0 if it is too short to have a direction, infinite if too long for a bound */
} ReducedVector;

/* `projected` holds the products of the vector's rest with the components. */
ReducedVector reduce_vector(SplitVector split, const float *projected, int dimensions);

void vector_box_include(Span spans[static BOX_STATISTICS], ReducedVector row);

/* A lower bound of the distance from the query to each row in the box. */
double vector_box_bound(const Span spans[static BOX_STATISTICS], const ReducedVector *query,
                        int dimensions, VectorMetric metric);

#endif
