/* The costs of vertices and edges. */
#include "core/kernels/kernels.h"
#include "core/kernels/lanes.h"

void KERNEL(attribute_costs)(const AttributeSpace *space, int row, double *cost)
{
    const double *values = space->rows + (size_t) row * space->axes;
    size_t stride = padded(space->column_classes);

    for (int j = 0; j < space->column_classes; j += LANES) {
        Lanes sum = lanes_of(0);

        for (int k = 0; k < space->axes; k++) {
            Lanes difference = lanes_abs(lanes_load(space->columns + k * stride + j) - values[k]);

            sum += lanes_min(difference, lanes_of(space->cap[k])) * space->weight[k];
        }
        lanes_store(cost + j, sum);
    }
}

/* An end's costs against the other edges' sources come first, then those against their targets. */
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
