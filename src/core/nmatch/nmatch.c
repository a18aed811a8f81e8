#include "core/nmatch/nmatch.h"

#include "core/base/host.h"
#include "core/base/simd.h"

void nmatch_query_init(NMatchQuery *query, const Point *target, const Point *scale)
{
    int count = target->dimensions;
    size_t stride = padded(count);

    assert(count <= MAX_DIMENSIONS);
    assert(!scale || scale->dimensions == count);
    query->dimensions = count;
    query->target = host_alloc(sizeof(double) * 3 * stride);
    query->rounded = query->target + stride;
    query->scale = scale ? query->rounded + stride : NULL;
    for (int i = 0; i < padded(count); i++) {
        query->target[i] = i < count ? point_value(target, i) : NAN;
        query->rounded[i] = (float) query->target[i];
        if (scale)
            query->scale[i] = i < count ? point_value(scale, i) : 1;
    }
}

double nmatch_difference(const NMatchQuery *query, const Point *point, int n)
{
    alignas(CACHE_LINE) double differences[MAX_DIMENSIONS];

    assert(point->dimensions == query->dimensions);
    kernels.differences(query, point, differences);
    return kernels.nth_smallest(differences, query->dimensions, n);
}

int nmatch_count(const NMatchQuery *query, const Point *point, double tolerance)
{
    alignas(CACHE_LINE) double differences[MAX_DIMENSIONS];

    assert(point->dimensions == query->dimensions);
    kernels.differences(query, point, differences);
    return kernels.count_within(differences, query->dimensions, tolerance);
}

void nmatch_tie_breakers(const double *differences, int dimensions, double *tie_breakers)
{
    int missing = 0;
    double sum = 0;

    for (int i = 0; i < dimensions; i++) {
        if (differences[i] < INFINITY)
            sum += differences[i];
        else
            missing++;
    }
    tie_breakers[TIE_MISSING] = missing;
    tie_breakers[TIE_SUM] = sum;
}
