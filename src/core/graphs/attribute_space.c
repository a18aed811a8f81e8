#include "core/graphs/attribute_space.h"

#include <stdlib.h>

#include "core/base/simd.h"

/*
 * If the classes have few attributes in common, a dense copy is mostly zeros, and for the largest
 * graphs it would take gigabytes. Beyond either of these limits, the costs are computed from the
 * sparse rows.
 */
#define MAX_DENSE_NUMBERS ((size_t) 4 << 20)
#define MAX_NUMBERS_PER_CELL 32

static int compare_name_to_weight(const void *name, const void *weight)
{
    return strcmp(name, ((const Weight *) weight)->name);
}

double weight_of(const Weights *weights, const char *name)
{
    if (!weights || weights->count == 0)
        return 1;

    const Weight *found =
        bsearch(name, weights->by_name, weights->count, sizeof(Weight), compare_name_to_weight);
    return found ? found->factor : 1;
}

void vocabulary_init(Vocabulary *vocabulary, const Graph *rows, const Graph *columns,
                     Scratch *scratch)
{
    int row_words = (int) rows->header->words;
    int column_words = (int) columns->header->words;

    vocabulary->count = 0;
    vocabulary->of_rows = SCRATCH_ARRAY(scratch, int, row_words + 1);
    vocabulary->of_columns = SCRATCH_ARRAY(scratch, int, column_words + 1);
    for (int i = 1, j = 1; i <= row_words || j <= column_words;) {
        int order = i > row_words      ? 1
                    : j > column_words ? -1
                                       : strcmp(graph_word(rows, i), graph_word(columns, j));

        vocabulary->count++;
        if (order <= 0)
            vocabulary->of_rows[i++] = vocabulary->count;
        if (order >= 0)
            vocabulary->of_columns[j++] = vocabulary->count;
    }
}

/* One graph's side of the merge of attribute names. */
typedef struct Side {
    const Graph *graph;
    const AttributeTable *table;
    const Attribute *next;
    const Attribute *end;
    int columns;
    int *axis; /* by column */
} Side;

static Side side_of(const Graph *graph, Domain domain, Scratch *scratch)
{
    const AttributeTable *table = &graph->tables[domain];
    Side side = {.graph = graph,
                 .table = table,
                 .next = table->attributes,
                 .end = table->attributes + table->attribute_count};

    for (const Attribute *attribute = side.next; attribute < side.end; attribute++)
        side.columns += attribute->width;
    side.axis = SCRATCH_ARRAY(scratch, int, side.columns);
    return side;
}

static int compare_next(const Side *a, const Side *b)
{
    if (a->next == a->end || b->next == b->end)
        return a->next == a->end ? 1 : -1;

    int order = strcmp(attribute_name(a->graph, a->next), attribute_name(b->graph, b->next));
    return order ? order : (a->next->kind == KIND_CATEGORY) - (b->next->kind == KIND_CATEGORY);
}

/* Puts the side's next attribute on the axes from `first` on, and returns the axis after them. */
static int place_next(Side *side, int first, AttributeSpace *space, const Weights *weights)
{
    const Attribute *attribute = side->next++;
    double weight = weight_of(weights, attribute_name(side->graph, attribute));

    for (int axis = first; axis < first + attribute->width; axis++) {
        side->axis[side->columns++] = axis;
        space->weight[axis] = weight;
        space->cap[axis] = attribute->kind == KIND_CATEGORY ? 1 : INFINITY;
    }
    return first + attribute->width;
}

void attribute_space_init(AttributeSpace *space, const Graph *rows, const Graph *columns,
                          Domain domain, const Vocabulary *vocabulary, const Weights *weights,
                          Scratch *scratch)
{
    Side a = side_of(rows, domain, scratch);
    Side b = side_of(columns, domain, scratch);

    space->weight = SCRATCH_ARRAY(scratch, double, a.columns + b.columns);
    space->cap = SCRATCH_ARRAY(scratch, double, a.columns + b.columns);
    space->axes = a.columns = b.columns = 0;
    while (a.next < a.end || b.next < b.end) {
        int order = compare_next(&a, &b);
        int a_end = order <= 0 ? place_next(&a, space->axes, space, weights) : 0;
        int b_end = order >= 0 ? place_next(&b, space->axes, space, weights) : 0;

        space->axes = max_int(a_end, b_end);
    }

    space->row_classes = a.table->classes;
    space->column_classes = b.table->classes;
    space->row_side =
        (SpaceSide){.table = a.table, .axis = a.axis, .word_number = vocabulary->of_rows};
    space->column_side =
        (SpaceSide){.table = b.table, .axis = b.axis, .word_number = vocabulary->of_columns};
    space->rows = space->columns = NULL;
}

ALWAYS_INLINE void spread_cells(const AttributeSpace *space, const SpaceSide *side,
                                double *restrict values, size_t class_step, size_t axis_step)
{
    const uint32_t *first_cell = side->table->first_cell;

    for (int i = 0; i < side->table->classes; i++, values += class_step)
        for (uint32_t cell = first_cell[i], end = first_cell[i + 1]; cell < end; cell++)
            values[cell_axis(side, cell) * axis_step] = cell_coordinate(space, side, cell);
}

void attribute_space_densify(AttributeSpace *space, Scratch *scratch)
{
    size_t stride = padded(space->column_classes);
    size_t numbers = (space->row_classes + 1 + stride) * space->axes;
    size_t cells = space->row_side.table->first_cell[space->row_classes] +
                   space->column_side.table->first_cell[space->column_classes];

    if (numbers > MAX_DENSE_NUMBERS || numbers > MAX_NUMBERS_PER_CELL * cells)
        return;
    space->rows = SCRATCH_ZEROS(scratch, double, (size_t) (space->row_classes + 1) * space->axes);
    space->columns = SCRATCH_ZEROS(scratch, double, stride * space->axes);
    spread_cells(space, &space->row_side, space->rows, space->axes, 1);
    spread_cells(space, &space->column_side, space->columns, 1, stride);
}

/* Steps through the axes on which either of two classes has a cell, in ascending order. */
typedef struct AxisWalk {
    uint32_t row_cell;
    uint32_t row_end;
    uint32_t column_cell;
    uint32_t column_end;
    int axis;
    double x; /* the row's coordinate */
    double y; /* the column's */
} AxisWalk;

ALWAYS_INLINE AxisWalk walk_begin(const AttributeSpace *space, int row, int column)
{
    const uint32_t *rows = space->row_side.table->first_cell;
    const uint32_t *columns = space->column_side.table->first_cell;

    return (AxisWalk){.row_cell = rows[row],
                      .row_end = rows[min_int(row + 1, space->row_classes)],
                      .column_cell = columns[column],
                      .column_end = columns[min_int(column + 1, space->column_classes)]};
}

ALWAYS_INLINE bool walk_next(const AttributeSpace *space, AxisWalk *walk)
{
    const SpaceSide *rows = &space->row_side;
    const SpaceSide *columns = &space->column_side;
    int row_axis = walk->row_cell < walk->row_end ? cell_axis(rows, walk->row_cell) : space->axes;
    int column_axis =
        walk->column_cell < walk->column_end ? cell_axis(columns, walk->column_cell) : space->axes;

    walk->axis = min_int(row_axis, column_axis);
    if (walk->axis == space->axes)
        return false;
    walk->x = row_axis == walk->axis ? cell_coordinate(space, rows, walk->row_cell++) : 0;
    walk->y = column_axis == walk->axis ? cell_coordinate(space, columns, walk->column_cell++) : 0;
    return true;
}

/* The result is bit-identical to the dense kernel's, whose additional terms are all zero. */
double attribute_space_cost(const AttributeSpace *space, int row, int column)
{
    double cost = 0;

    for (AxisWalk walk = walk_begin(space, row, column); walk_next(space, &walk);)
        cost += min_double(fabs(walk.y - walk.x), space->cap[walk.axis]) * space->weight[walk.axis];
    return cost;
}

void attribute_space_costs(const AttributeSpace *space, int row, double *costs)
{
    if (space->rows) {
        kernels.attribute_costs(space, row, costs);
        return;
    }
    for (int column = 0; column < padded(space->column_classes); column++)
        costs[column] = attribute_space_cost(space, row, min_int(column, space->column_classes));
}

static int compare_classes(const AttributeSpace *space, int row, int column)
{
    for (AxisWalk walk = walk_begin(space, row, column); walk_next(space, &walk);)
        if (walk.x != walk.y)
            return THREE_WAY(walk.x, walk.y);
    return 0;
}

void attribute_space_rank(const AttributeSpace *space, int *row_rank, int *column_rank)
{
    for (int i = 0, j = 0, rank = 0; i < space->row_classes || j < space->column_classes; rank++) {
        int order = i == space->row_classes      ? 1
                    : j == space->column_classes ? -1
                                                 : compare_classes(space, i, j);

        if (order <= 0)
            row_rank[i++] = rank;
        if (order >= 0)
            column_rank[j++] = rank;
    }
}
