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
    return norm > 0 && rounded.squares > 0 ? rounded.product / (norm * sqrt(rounded.squares)) : 0;
}

/*
 * Returns the step for codes from -8 to 7. With so few levels it pays to clip the largest values,
 * so that the others get a finer step.
 */
static double step_of_4_bits(Axis *axis, VectorCoding coding, double norm)
{
    int count = coded_dimensions(coding);
    double step = axis_largest(axis, count) / 7;
    double finest = BEST_STEP_OF_4_BITS * norm / sqrt(count);

    /* Rotated components are close to normally distributed. */
    if (finest >= step || coding.components > 0)
        return min_double(step, finest);

    double ratio = pow(finest / step, 1.0 / STEPS_TRIED);
    double best = cosine_of(axis_round(axis, count, step, -8, 7), norm);

    for (int i = 0; i < STEPS_TRIED; i++, step *= ratio) {
        double next = cosine_of(axis_round(axis, count, step * ratio, -8, 7), norm);

        if (next < best)
            break;
        best = next;
    }
    return step;
}

static double nearest_of_4_bits(double steps)
{
    /* A double of this size has no fraction, so adding it rounds. */
    return (min_double(max_double(steps, -8), 7) + 0x1.8p52) - 0x1.8p52;
}

/* Rounds to the codes that a line can hold, two in each byte. They count sixteenths of the step. */
static Rounded round_in_pairs(Axis *axis, int count, double step)
{
    const double *restrict values = axis->rest;
    double *restrict codes = axis->codes;
    double factor = step > 0 ? 1 / step : 0;

    for (int line = 0; line < count; line += 8) {
        for (int k = line; k < line + 4; k++) {
            double lower = nearest_of_4_bits(values[k] * factor);
            double fraction = (lower + 8) / 16;

            codes[k] = 16 * lower;
            codes[k + 4] = 16 * (nearest_of_4_bits(values[k + 4] * factor - fraction) + fraction);
        }
    }
    return axis_rounded(axis, count);
}

static Rounded round_row(Axis *axis, VectorCoding coding, double norm)
{
    int count = coded_dimensions(coding);

    return coding.bits == 4 ? round_in_pairs(axis, count, step_of_4_bits(axis, coding, norm))
                            : axis_round(axis, count, axis_largest(axis, count) / 63, -64, 63);
}

/* The largest sum of values of one sign whose products a kernel adds up in 16 bits. */
static double largest_sum_in_16_bits(const double *values, int count)
{
    double largest = 0;

    for (int last = 0; last < (int) align_up(count, 8); last += 2) {
        double sum = 0;
        double magnitude = 0;

        for (int k = last; k >= 0 && k > last - 8 * SUMMED_LINES; k -= 8) {
            sum += values[k] + values[k + 1];
            magnitude += fabs(values[k]) + fabs(values[k + 1]);
        }
        largest = max_double(largest, (magnitude + fabs(sum)) / 2);
    }
    return largest;
}

static Rounded round_query(Axis *axis, VectorCoding coding, double norm)
{
    int count = coded_dimensions(coding);
    double step = axis_largest(axis, count) / INT8_MAX;

    /* Rounding adds up to a half to each code of a sum. */
    if (coding.bits == 4)
        step = max_double(step, largest_sum_in_16_bits(axis->rest, count) /
                                    (MOST_CODE_SUM - SUMMED_LINES));
    return axis_round(axis, count, step, -INT8_MAX, INT8_MAX);
}

/*
 * The first components vary far more than the last, but all codes of a vector have one step. So the
 * components are rotated by a Walsh-Hadamard transform, which gives each an equal share of both.
 */
static void spread_variance(const float *projected, int count, double *values)
{
    int mixed = count & -count;
    double factor = 1 / sqrt(mixed);

    for (int k = 0; k < count; k++)
        values[k] = projected[k] * factor;
    for (int half = count / mixed; half < count; half *= 2) {
        for (double *pair = values; pair < values + count; pair += (size_t) 2 * half) {
            for (int k = 0; k < half; k++) {
                double sum = pair[k] + pair[half + k];

                pair[half + k] = pair[k] - pair[half + k];
                pair[k] = sum;
            }
        }
    }
}

static VectorTerms code_vector(Axis *axis, VectorCoding coding, SplitVector split,
                               const float *projected,
                               Rounded (*rounder)(Axis *axis, VectorCoding coding, double norm))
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

    Rounded rounded = rounder(axis, coding, norm);
    double cosine = min_double(cosine_of(rounded, norm), 1);

    /* The margin of the angle covers the kernel's rough square root. */
    return (VectorTerms){.along = (float) split.along,
                         .norm = (float) norm,
                         .per_code_norm =
                             rounded.squares > 0 ? (float) (1 / sqrt(rounded.squares)) : 0,
                         .angle = (float) (acos(cosine) * (1 + 0x1p-10) + 0x1p-18),
                         .residual = (float) residual};
}

/* Returns the float nearest to a value that is not negative, of those that end in these bits. */
static uint32_t ending_in(float value, uint32_t ending, int bits)
{
    int64_t above = (int64_t) bits_of_float(value) - ending + (1 << (bits - 1));

    return (above > 0 ? above >> bits << bits : 0) | ending;
}

PackedTerms code_row(Axis *axis, VectorCoding coding, SplitVector split, const float *projected)
{
    VectorTerms terms = code_vector(axis, coding, split, projected, round_row);
    uint32_t residual = ending_in(terms.residual, 0, RESIDUAL_BITS) >> RESIDUAL_BITS;
    uint32_t angle = (uint32_t) ceil(sqrt((double) terms.angle / ANGLE_UNIT));

    return (PackedTerms){.along = terms.along,
                         .lengths = coding.components > 0
                                        ? ending_in(terms.norm, residual, RESIDUAL_BITS)
                                        : bits_of_float(terms.norm),
                         .rounding = ending_in(terms.per_code_norm, angle, ANGLE_BITS)};
}

VectorTerms code_query(Axis *axis, VectorCoding coding, SplitVector split, const float *projected)
{
    return code_vector(axis, coding, split, projected, round_query);
}
