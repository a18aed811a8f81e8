/*
 * Ground distances between vectors. Each lane has one vector and sums its dimensions in order, so
 * the result does not depend on the register width.
 */
#include "core/base/host.h"
#include "core/kernels/kernels.h"
#include "core/kernels/lanes.h"

/* Rows are converted to doubles a batch at a time, which bounds the working memory. */
#define BATCH_VALUES 4096
#define MIN_BATCH_ROWS 32

/* This many rows share each load of the columns. */
#define ROW_GROUP 4

ALWAYS_INLINE Lanes ground_term(Lanes difference, Ground ground)
{
    return ground == GROUND_L2 ? difference * difference : lanes_abs(difference);
}

ALWAYS_INLINE void widen(const PackedFloat *values, size_t count, double *wide)
{
    if (count < LANES) {
        for (size_t i = 0; i < count; i++)
            wide[i] = values[i];
        return;
    }
    for (size_t i = 0; i < count - LANES; i += LANES)
        lanes_store(wide + i, lanes_load_floats(values + i));
    lanes_store(wide + count - LANES, lanes_load_floats(values + count - LANES));
}

/* Lays out the vectors from `first` on with one in each lane; the last one fills spare lanes. */
ALWAYS_INLINE void transpose(const VectorSet *set, int first, double *block)
{
    const PackedFloat *vector[LANES];

    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        vector[lane] = set_vector(set, min_int(first + lane, set->count - 1));
    for (int k = 0; k < set->dimensions; k++) {
        float values[LANES];

        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            values[lane] = vector[lane][k];
        lanes_store(block + (size_t) k * LANES, lanes_load_floats(values));
    }
}

/* The costs of `count` rows against a register of columns. */
ALWAYS_INLINE void group_costs(const double *rows, int count, const double *block, int dimensions,
                               Ground ground, double *cost, size_t stride)
{
    Lanes sum[ROW_GROUP];

    UNROLLED
    for (int i = 0; i < count; i++)
        sum[i] = ground_term(lanes_load(block) - rows[(size_t) i * dimensions], ground);
    for (int k = 1; k < dimensions; k++) {
        Lanes columns = lanes_load(block + (size_t) k * LANES);

        UNROLLED
        for (int i = 0; i < count; i++)
            sum[i] += ground_term(columns - rows[i * dimensions + k], ground);
    }
    UNROLLED
    for (int i = 0; i < count; i++)
        lanes_store(cost + i * stride, ground == GROUND_L2 ? lanes_sqrt(sum[i]) : sum[i]);
}

ALWAYS_INLINE void batch_costs(const double *rows, int count, const VectorSet *columns,
                               double *block, Ground ground, double *cost)
{
    int dimensions = columns->dimensions;
    size_t stride = padded(columns->count);

    for (int j = 0; j < columns->count; j += LANES) {
        int i = 0;

        transpose(columns, j, block);
        for (; i + ROW_GROUP <= count; i += ROW_GROUP)
            group_costs(rows + (size_t) i * dimensions, ROW_GROUP, block, dimensions, ground,
                        cost + i * stride + j, stride);
        for (; i < count; i++)
            group_costs(rows + (size_t) i * dimensions, 1, block, dimensions, ground,
                        cost + i * stride + j, stride);
        if (j % 256 == 256 - LANES)
            host_check_interrupts();
    }
}

void KERNEL(ground_costs)(const VectorSet *rows, const double *blank, const VectorSet *columns,
                          Ground ground, double *cost, Scratch *scratch)
{
    size_t dimensions = columns->dimensions;
    int batch_rows = rows->count <= MIN_BATCH_ROWS
                         ? rows->count
                         : max_int(MIN_BATCH_ROWS, BATCH_VALUES / columns->dimensions);
    double *batch = SCRATCH_ARRAY(scratch, double, (batch_rows + 1) * dimensions);
    double *block = SCRATCH_ARRAY(scratch, double, LANES *dimensions);

    for (int first = 0;; first += batch_rows) {
        int count = min_int(batch_rows, rows->count - first);
        bool is_last = first + count == rows->count;
        double *batch_cost = cost + (size_t) first * padded(columns->count);

        widen(set_vector(rows, first), count * dimensions, batch);
        if (is_last && blank)
            memcpy(batch + count++ * dimensions, blank, sizeof(double) * dimensions);
        if (ground == GROUND_L2)
            batch_costs(batch, count, columns, block, GROUND_L2, batch_cost);
        else
            batch_costs(batch, count, columns, block, GROUND_L1, batch_cost);
        if (is_last)
            return;
        host_check_interrupts();
    }
}
