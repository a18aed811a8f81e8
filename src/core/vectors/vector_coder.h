/* Turns vectors into the codes of core/vectors/vector_codes.h, rows and queries alike. */
#ifndef SIMILARITY_CORE_VECTORS_VECTOR_CODER_H
#define SIMILARITY_CORE_VECTORS_VECTOR_CODER_H

#include "core/base/stream.h"
#include "core/codes/axis.h"
#include "core/vectors/vector_codes.h"

#define MAX_COMPONENTS 128

/*
 * The most by which a float projection changes an inner product or a squared length, as a share of
 * the squared lengths. Residuals are lengthened by this much, and bounds allow for that.
 */
static inline double projection_slack(VectorCoding coding)
{
    return 2.5 * sqrt(coding.components) * (coding.dimensions + 16) * FLT_EPSILON;
}

/*
 * Fills `rest` with the part of the vector that is orthogonal to the axis, or with zeros if the
 * vector is too long to be coded.
 */
void rest_as_floats(Axis *axis, const float *vector, float *rest);

/* Fills [vector][lane] with the vectors' products with a block of components, [dimension][lane]. */
void project_on_block(const float *block, int lanes, const VectorSet *vectors, float *products);

/*
 * Rounds a vector to codes from `least_code` to `most_code`, and leaves those in the axis. If the
 * coding has components, `projected` holds the products of the vector's rest with them.
 */
VectorTerms code_vector(Axis *axis, VectorCoding coding, const float *vector,
                        const float *projected, int least_code, int most_code);

#endif
