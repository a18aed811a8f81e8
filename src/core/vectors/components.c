#include "core/vectors/components.h"

#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/vectors/vector_coder.h"

/* Bounds hold for any orthonormal components, so these need not have converged. */
#define ITERATIONS 2

/*
 * A component is only rounding error if orthogonalising leaves less than this share of its length.
 */
#define LEAST_NEW_SHARE 1e-4

static float *lane_of(float *components, int dimensions, int number)
{
    return components + (size_t) (number & -BLOCK_LANES) * dimensions + number % BLOCK_LANES;
}

/* Gram-Schmidt, in double precision. `basis` has room for all components, padded with zeros. */
static void orthonormalize(float *components, int count, int dimensions, double *basis)
{
    size_t stride = padded(dimensions);

    for (int i = 0; i < count; i++) {
        float *lane = lane_of(components, dimensions, i);
        double *restrict own = basis + i * stride;

        for (int k = 0; k < dimensions; k++)
            own[k] = lane[(size_t) k * BLOCK_LANES];

        double before = sqrt(kernels.inner_product(own, own, dimensions));

        for (const double *other = basis; other < basis + i * stride; other += stride) {
            double product = kernels.inner_product(own, other, dimensions);

            for (int k = 0; k < dimensions; k++)
                own[k] -= product * other[k];
        }

        double after = sqrt(kernels.inner_product(own, own, dimensions));
        double factor = after > LEAST_NEW_SHARE * before ? 1 / after : 0;

        for (int k = 0; k < dimensions; k++) {
            own[k] *= factor;
            lane[(size_t) k * BLOCK_LANES] = (float) own[k];
        }
        host_check_interrupts();
    }
}

void find_components(const VectorSet *sample, int count, float *components)
{
    int dimensions = sample->dimensions;
    size_t basis_size = sizeof(double) * count * padded(dimensions);
    double *basis = memset(host_alloc(basis_size), 0, basis_size);
    float *products = host_alloc(sizeof(float) * sample->count * (BLOCK_LANES + dimensions));
    float *transposed = products + (size_t) sample->count * BLOCK_LANES;
    VectorSet by_dimension = {
        .count = dimensions, .dimensions = sample->count, .values = transposed};

    for (int i = 0; i < sample->count; i++)
        for (int k = 0; k < dimensions; k++)
            transposed[(size_t) k * sample->count + i] = set_vector(sample, i)[k];
    for (int i = 0; i < count; i++)
        for (int k = 0; k < dimensions; k++)
            lane_of(components, dimensions, i)[(size_t) k * BLOCK_LANES] =
                set_vector(sample, i % sample->count)[k];
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        for (int first = 0; first < count; first += BLOCK_LANES) {
            float *block = lane_of(components, dimensions, first);

            /* The two products multiply the block by the sample's covariance matrix. */
            project_on_block(block, BLOCK_LANES, sample, products);
            project_on_block(products, BLOCK_LANES, &by_dimension, block);
        }
        orthonormalize(components, count, dimensions, basis);
    }
    host_free(products);
    host_free(basis);
}
