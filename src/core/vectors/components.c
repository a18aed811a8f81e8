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

static float *lane_of(const ComponentFinder *finder, int number)
{
    return (float *) finder->components->data +
           (size_t) (number & -BLOCK_LANES) * finder->sample.dimensions + number % BLOCK_LANES;
}

/* Gram-Schmidt on the newest block, in double precision. */
static void orthonormalize(const ComponentFinder *finder)
{
    int dimensions = finder->sample.dimensions;
    size_t stride = padded(dimensions);
    double *basis = (double *) finder->basis.data;

    for (int i = finder->count - BLOCK_LANES; i < finder->count; i++) {
        float *lane = lane_of(finder, i);
        double *restrict own = basis + i * stride;

        for (size_t k = 0; k < stride; k++)
            own[k] = (int) k < dimensions ? lane[k * BLOCK_LANES] : 0;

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

void component_finder_init(ComponentFinder *finder, const VectorSet *sample, Bytes *components)
{
    int dimensions = sample->dimensions;
    float *products = host_alloc(sizeof(float) * sample->count * (BLOCK_LANES + dimensions));
    float *transposed = products + (size_t) sample->count * BLOCK_LANES;

    *finder = (ComponentFinder){
        .sample = *sample,
        .by_dimension = {.count = dimensions, .dimensions = sample->count, .values = transposed},
        .products = products,
        .components = components};
    for (int i = 0; i < sample->count; i++)
        for (int k = 0; k < dimensions; k++)
            transposed[(size_t) k * sample->count + i] = set_vector(sample, i)[k];
}

void component_finder_free(ComponentFinder *finder)
{
    host_free(finder->products);
    bytes_free(&finder->basis);
}

void find_more_components(ComponentFinder *finder)
{
    const VectorSet *sample = &finder->sample;
    int dimensions = sample->dimensions;
    int first = finder->count;

    finder->count += BLOCK_LANES;
    assert(finder->count <= MAX_COMPONENTS);
    bytes_extend(&finder->basis, sizeof(double) * BLOCK_LANES * padded(dimensions));
    bytes_extend(finder->components, sizeof(float) * BLOCK_LANES * dimensions);

    float *block = lane_of(finder, first);

    for (int lane = 0; lane < BLOCK_LANES; lane++)
        for (int k = 0; k < dimensions; k++)
            block[(size_t) k * BLOCK_LANES + lane] =
                set_vector(sample, (first + lane) % sample->count)[k];
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        /* The two products multiply the block by the sample's covariance matrix. */
        project_on_block(block, BLOCK_LANES, sample, finder->products);
        project_on_block(finder->products, BLOCK_LANES, &finder->by_dimension, block);
        orthonormalize(finder);
    }
}
