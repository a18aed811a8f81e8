#include "core/codes/axis.h"

#include "core/base/host.h"
#include "core/base/simd.h"

void axis_init(Axis *axis, int dimensions)
{
    size_t size = sizeof(double) * 3 * padded(dimensions);

    axis->dimensions = dimensions;
    axis->direction = memset(host_alloc(size), 0, size);
    axis->rest = axis->direction + padded(dimensions);
    axis->codes = axis->rest + padded(dimensions);
}

void axis_free(Axis *axis)
{
    host_free(axis->direction);
}

/* Returns the factor that gives the values length 1, or 0 if they are all zero. */
static double unit_factor(const double *values, int count)
{
    double squares = kernels.inner_product(values, values, count);

    return squares > 0 ? 1 / sqrt(squares) : 0;
}

static void widen(double *restrict wide, const PackedFloat *restrict values, int count)
{
    for (int k = 0; k < count; k++)
        wide[k] = values[k];
}

static void add_multiple(double *restrict sum, const double *restrict values, double factor,
                         int count)
{
    for (int k = 0; k < count; k++)
        sum[k] += factor * values[k];
}

void axis_add_sample(Axis *axis, const PackedFloat *vector)
{
    widen(axis->rest, vector, axis->dimensions);
    add_multiple(axis->direction, axis->rest, unit_factor(axis->rest, axis->dimensions),
                 axis->dimensions);
}

void axis_store(Axis *axis, Bytes *out)
{
    float *stored = bytes_extend(out, sizeof(float) * axis->dimensions);
    double factor = unit_factor(axis->direction, axis->dimensions);

    for (int k = 0; k < axis->dimensions; k++)
        stored[k] = (float) (axis->direction[k] * factor);
    axis_load(axis, stored);
}

void axis_load(Axis *axis, const float *stored)
{
    widen(axis->direction, stored, axis->dimensions);

    double factor = unit_factor(axis->direction, axis->dimensions);

    for (int k = 0; k < axis->dimensions; k++)
        axis->direction[k] *= factor;
}

SplitVector axis_split(Axis *axis, const PackedFloat *vector)
{
    widen(axis->rest, vector, axis->dimensions);

    double along = kernels.inner_product(axis->rest, axis->direction, axis->dimensions);

    add_multiple(axis->rest, axis->direction, -along, axis->dimensions);

    double squares = kernels.inner_product(axis->rest, axis->rest, axis->dimensions);

    return (SplitVector){
        .along = along, .rest_norm = sqrt(squares), .norm = sqrt(squares + along * along)};
}

Rounded axis_round(Axis *axis, int count, double step, int least_code, int most_code)
{
    kernels.round_to_codes(axis->rest, count, step > 0 ? 1 / step : 0, least_code, most_code,
                           axis->codes);
    return axis_rounded(axis, count);
}

Rounded axis_rounded(const Axis *axis, int count)
{
    return (Rounded){.product = kernels.inner_product(axis->rest, axis->codes, count),
                     .squares = kernels.inner_product(axis->codes, axis->codes, count)};
}

double axis_largest(const Axis *axis, int count)
{
    double largest[MAX_LANES] = {};

    for (int k = 0; k < count; k += MAX_LANES)
        for (int lane = 0; lane < MAX_LANES; lane++)
            largest[lane] = max_double(fabs(axis->rest[k + lane]), largest[lane]);
    for (int lane = 1; lane < MAX_LANES; lane++)
        largest[0] = max_double(largest[lane], largest[0]);
    return largest[0];
}
