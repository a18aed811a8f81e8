#include "core/vectors/row_group.h"

#include "core/base/host.h"
#include "core/base/simd.h"

RowGroup *row_group_create(const VectorRecords *rows, const VectorBasis *basis)
{
    RowGroup *group = host_alloc(sizeof(RowGroup) + sizeof(float) * GROUP_ROWS * rows->dimensions);

    group->rows = rows;
    axis_init(&group->axis, rows->dimensions);
    group->stored_axis = (const float *) basis->axis.data;
    axis_load(&group->axis, group->stored_axis);
    group->components =
        basis->header.coding.components > 0 ? (const float *) basis->components.data : NULL;
    group->rests = (float *) (group + 1);
    return group;
}

void row_group_free(RowGroup *group)
{
    axis_free(&group->axis);
    host_free(group);
}

static float *read_row(RowGroup *group, uint32_t row, int lane)
{
    const Record *record = &group->rows->records[row];
    float *vector = group->rests + (size_t) lane * group->rows->dimensions;

    prefetch_later_record(group->rows->records, row, group->rows->count);
    group->rows->read(record, vector);
    host_check_interrupts();
    return vector;
}

void row_group_read(RowGroup *group, uint32_t row, int lane)
{
    float *vector = read_row(group, row, lane);

    group->splits[lane] = axis_split(&group->axis, vector);
    if (group->components)
        rest_as_floats(&group->axis, group->splits[lane], vector);
}

void row_group_read_roughly(RowGroup *group, uint32_t row, int lane)
{
    int dimensions = group->rows->dimensions;
    const float *vector = read_row(group, row, lane);
    double squares = -kernels.pair_cost(vector, vector, dimensions, GROUND_DOT);
    double along = -kernels.pair_cost(vector, group->stored_axis, dimensions, GROUND_DOT);

    group->splits[lane] = (SplitVector){.along = along,
                                        .rest_norm = sqrt(max_double(squares - along * along, 0)),
                                        .norm = sqrt(squares)};
}

void row_group_project(RowGroup *group, int lanes, int components)
{
    VectorSet rests = {
        .count = lanes, .dimensions = group->rows->dimensions, .values = group->rests};
    float products[GROUP_ROWS][BLOCK_LANES];

    for (int first = 0; first < components; first += BLOCK_LANES) {
        project_on_block(group->components + (size_t) first * rests.dimensions,
                         min_int(components - first, BLOCK_LANES), &rests, products[0]);
        for (int lane = 0; lane < lanes; lane++)
            memcpy(group->projected[lane] + first, products[lane], sizeof(products[lane]));
    }
}
