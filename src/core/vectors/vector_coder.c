#include "core/vectors/vector_coder.h"

#include "core/base/simd.h"

/* With this step, in standard deviations, 16 levels quantise normally distributed values best. */
#define BEST_STEP_OF_4_BITS 0.34
#define STEPS_TRIED 3

void rest_as_floats(const Axis *axis, SplitVector split, float *rest)
{
    const double *restrict values = axis->rest;
    int dimensions = axis->dimensions;

    if (split.norm > LONGEST_CODED_VECTOR)
        memset(rest, 0, sizeof(float) * dimensions);
    else
        for (int k = 0; k < dimensions; k++)
            rest[k] = (float) values[k];
}

void project_on_block(const float *block, int lanes, const VectorSet *vectors, float *products)
{
    CostBlock costs = {.ground = GROUND_DOT, .costs = products};

    cost_block_begin(&costs, lanes);
    kernels.float_costs(block, vectors, &costs);
    for (int i = 0; i < vectors->count; i++, products += BLOCK_LANES)
        for (int lane = 0; lane < BLOCK_LANES; lane++)
            products[lane] = lane < lanes ? -products[lane] : 0;
}

static double cosine_of(Rounded rounded, double norm)
{
    return rounded.squares > 0 ? rounded.product / (norm * sqrt(rounded.squares)) : 0;
}

/* With few levels it pays to clip the largest values, so that the others get a finer step. */
static Rounded round_best(Axis *axis, int count, double norm, int least_code, int most_code)
{
    double step = axis_largest(axis, count) / most_code;
    double finest = BEST_STEP_OF_4_BITS * norm / sqrt(count);
    Rounded best = axis_round(axis, count, step, least_code, most_code);

    if (most_code > 7 || finest >= step)
        return best;

    double ratio = pow(finest / step, 1.0 / STEPS_TRIED);

    for (int i = 0; i < STEPS_TRIED; i++, step *= ratio) {
        Rounded next = axis_round(axis, count, step * ratio, least_code, most_code);

        if (cosine_of(next, norm) < cosine_of(best, norm))
            return axis_round(axis, count, step, least_code, most_code);
        best = next;
    }
    return best;
}

/*
 * The first components vary far more than the last, but all codes of a vector have one step. So the
 * components are rotated by a Walsh-Hadamard transform, which gives each an equal share of both.
 */
static void spread_variance(const float *projected, int count, double *values)
{
    double factor = 1 / sqrt(BLOCK_LANES);

    for (int k = 0; k < count; k++)
        values[k] = projected[k] * factor;
    for (int half = count / BLOCK_LANES; half < count; half *= 2) {
        for (double *pair = values; pair < values + count; pair += (size_t) 2 * half) {
            for (int k = 0; k < half; k++) {
                double sum = pair[k] + pair[half + k];

                pair[half + k] = pair[k] - pair[half + k];
                pair[k] = sum;
            }
        }
    }
}

VectorTerms code_vector(Axis *axis, VectorCoding coding, SplitVector split, const float *projected,
                        int least_code, int most_code)
{
    int count = coded_dimensions(coding);
    double norm = split.rest_norm;
    double residual = 0;

    if (split.norm > LONGEST_CODED_VECTOR) {
        axis_round(axis, count, 0, 0, 0);
        return (VectorTerms){.along = NAN};
    }
    if (coding.components > 0) {
        spread_variance(projected, count, axis->rest);
        norm = sqrt(kernels.inner_product(axis->rest, axis->rest, count));
        residual = sqrt(max_double(
            split.rest_norm * split.rest_norm * (1 + projection_slack(coding)) - norm * norm, 0));
    }

    Rounded rounded = round_best(axis, count, norm, least_code, most_code);
    double cosine = min_double(cosine_of(rounded, norm), 1);

    /* The margin of the angle covers the kernel's rough square root. */
    return (VectorTerms){.along = (float) split.along,
                         .norm = (float) norm,
                         .per_code_norm =
                             rounded.squares > 0 ? (float) (1 / sqrt(rounded.squares)) : 0,
                         .angle = (float) (acos(cosine) * (1 + 0x1p-10) + 0x1p-18),
                         .residual = (float) residual};
}
