#include "core/vectors/row_group.h"

#include "core/base/host.h"

#define PREFETCHED_BYTES 1024

RowGroup *row_group_create(const VectorRecords *rows, Axis *axis, const float *components)
{
    RowGroup *group = host_alloc(sizeof(RowGroup) + sizeof(float) * GROUP_ROWS * rows->dimensions);

    group->rows = rows;
    group->axis = axis;
    group->components = components;
    group->rests = (float *) (group + 1);
    return group;
}

void row_group_free(RowGroup *group)
{
    host_free(group);
}

void row_group_read(RowGroup *group, uint32_t row, int lane)
{
    const Record *record = &group->rows->records[row];
    float *vector = group->rests + (size_t) lane * group->rows->dimensions;

    /* After clustering, the records lie in no order. */
    if (row + 1 < group->rows->count)
        prefetch_on(record[1].data, min_int((int) record[1].size, PREFETCHED_BYTES));
    group->rows->read(record, vector);
    group->splits[lane] = axis_split(group->axis, vector);
    if (group->components)
        rest_as_floats(group->axis, group->splits[lane], vector);
    host_check_interrupts();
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
