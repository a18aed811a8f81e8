/* Turns vectors into the codes of core/vectors/vector_codes.h, rows and queries alike. */
#ifndef SIMILARITY_CORE_VECTORS_VECTOR_CODER_H
#define SIMILARITY_CORE_VECTORS_VECTOR_CODER_H

#include "core/base/stream.h"
#include "core/codes/axis.h"
#include "core/vectors/vector_codes.h"

#define MAX_COMPONENTS 192

/* The direction of a shorter vector is lost in underflow. */
#define SHORTEST_DIRECTED_VECTOR 0x1p-40

/* The most by which single precision changes a distance, as a share of the lengths. */
static inline float distance_slack(int dimensions)
{
    return (float) (dimensions + 16) * FLT_EPSILON;
}

/*
 * The most by which a float projection changes an inner product or a squared length, as a share of
 * the squared lengths. Residuals are lengthened by this much, and bounds allow for that.
 */
static inline double projection_slack(VectorCoding coding)
{
    return 2.5 * sqrt(coding.components) * (coding.dimensions + 16) * FLT_EPSILON;
}

/* Copies the rest of the vector that was split last, or zeros if it is too long to be coded. */
void rest_as_floats(const Axis *axis, SplitVector split, float *rest);

/* Fills [vector][lane] with the vectors' products with a block of components, [dimension][lane]. */
void project_on_block(const float *block, int lanes, const VectorSet *vectors, float *products);

/*
 * These round a vector to codes, and leave those in the axis. If the coding has components,
 * `projected` holds the products of the vector's rest with them, and takes the place of the axis's
 * rest. Otherwise the vector must be the one that was split last. A query's codes have up to 8 bits
 * in any coding.
 */
PackedTerms code_row(Axis *axis, VectorCoding coding, SplitVector split, const float *projected);
VectorTerms code_query(Axis *axis, VectorCoding coding, SplitVector split, const float *projected);

#endif
