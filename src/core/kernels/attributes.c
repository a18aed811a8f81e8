/* The costs of vertices and edges. */
#include "core/kernels/kernels.h"
#include "core/kernels/lanes.h"

/* This many registers of columns are summed at once, to hide the latency of the additions. */
#define AT_ONCE 4

ALWAYS_INLINE void some_costs(const AttributeSpace *space, const double *values, int first,
                              int registers, double *cost)
{
    const double *columns = space->columns + first;
    size_t stride = padded(space->column_classes);
    Lanes sum[AT_ONCE] = {};

    for (int k = 0; k < space->axes; k++, columns += stride) {
        Lanes cap = lanes_of(space->cap[k]);

        UNROLLED
        for (int i = 0; i < registers; i++)
            sum[i] += lanes_min(lanes_abs(lanes_load(columns + i * LANES) - values[k]), cap) *
                      space->weight[k];
    }
    UNROLLED
    for (int i = 0; i < registers; i++)
        lanes_store(cost + first + i * LANES, sum[i]);
}

void KERNEL(attribute_costs)(const AttributeSpace *space, int row, double *cost)
{
    const double *values = space->rows + (size_t) row * space->axes;
    int first = 0;

    for (; first + (AT_ONCE - 1) * LANES < space->column_classes; first += AT_ONCE * LANES)
        some_costs(space, values, first, AT_ONCE, cost);
    for (; first + LANES < space->column_classes; first += 2 * LANES)
        some_costs(space, values, first, 2, cost);
    if (first < space->column_classes)
        some_costs(space, values, first, 1, cost);
}

/*
 * `source` and `target` each have the costs of that end against the sources of the other edges,
 * then against their targets.
 */
void KERNEL(edge_costs)(const double *own, const double *source, const double *target, int count,
                        bool directed, double *cost)
{
    int stride = padded(count);

    for (int j = 0; j < count; j += LANES) {
        Lanes ends = lanes_load(source + j) + lanes_load(target + stride + j);

        if (!directed)
            ends = lanes_min(ends, lanes_load(source + stride + j) + lanes_load(target + j));
        lanes_store(cost + j, lanes_load(own + j) + ends);
    }
}

void KERNEL(gather)(const double *table, int size, const uint16_t *indexes, int count,
                    double *values)
{
#if LANES == 8
    /* A small table fits into a few pairs of registers, and permuting those beats loading. */
    if (size <= 64) {
        for (int j = 0; j < count; j += LANES) {
            __m512i index = _mm512_cvtepu16_epi64(_mm_loadu_si128((const void *) (indexes + j)));
            Lanes found = {};

            for (int first = 0; first < size; first += 2 * LANES)
                found = lanes_select(_mm512_cmpge_epi64_mask(index, _mm512_set1_epi64(first)),
                                     _mm512_permutex2var_pd(lanes_load(table + first), index,
                                                            lanes_load(table + first + LANES)),
                                     found);
            lanes_store(values + j, found);
        }
        return;
    }
#endif
    for (int j = 0; j < count; j++)
        values[j] = table[indexes[j]];
}

void KERNEL(add_minima)(const float *restrict values, const float *restrict scales, int count,
                        float value, float weight, float *restrict sums)
{
    for (int i = 0; i < count; i++) {
        float scaled = scales[i] * values[i];

        sums[i] += weight * (scaled < value ? scaled : value);
    }
}

void KERNEL(matching_bounds)(const GraphTotals *restrict rows, const float *restrict shared,
                             int count, int edges, double total, double rounding,
                             double *restrict bounds)
{
    for (int i = 0; i < count; i++) {
        int surplus = (int) rows[i].edges - edges;
        double apart = (total + rows[i].features) * (1 - rounding) - 2 * (1 + rounding) * shared[i];

        bounds[i] = safely_below(max_int(surplus, -surplus) + max_double(apart, 0));
    }
}
