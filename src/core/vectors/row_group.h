/* Reads the rows of a segment a group at a time, and projects them on its components. */
#ifndef SIMILARITY_CORE_VECTORS_ROW_GROUP_H
#define SIMILARITY_CORE_VECTORS_ROW_GROUP_H

#include "core/vectors/vector_coder.h"
#include "core/vectors/vector_summary.h"

typedef struct RowGroup {
    const VectorRecords *rows;
    const float *stored_axis;
    Axis axis;
    const float *components; /* NULL if the rows are not projected */
    /* These are by lane. */
    float *rests;
    SplitVector splits[GROUP_ROWS];
    float projected[GROUP_ROWS][MAX_COMPONENTS];
} RowGroup;

RowGroup *row_group_create(const VectorRecords *rows, const VectorBasis *basis);
void row_group_free(RowGroup *group);

/* Splits a row along the axis, which then holds its rest. */
void row_group_read(RowGroup *group, uint32_t row, int lane);

/*
 * This is quicker, and good enough for clustering. It leaves the whole vector in place of its rest,
 * which has the same projection but for rounding.
 */
void row_group_read_roughly(RowGroup *group, uint32_t row, int lane);

/* Fills `projected` for the leading lanes and components. */
void row_group_project(RowGroup *group, int lanes, int components);

#endif
