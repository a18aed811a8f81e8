#include "core/attribute_space.h"

#include <stdlib.h>

#include "core/host.h"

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
    Side side = {graph, table, table->attributes, table->attributes + table->attribute_count};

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

ALWAYS_INLINE void spread_cells(const Side *side, const AttributeSpace *space,
                                const int *word_number, double *values, size_t class_step,
                                size_t axis_step)
{
    AttributeTable table = *side->table;
    const int *axis_of = side->axis;
    const double *cap = space->cap;

    for (int row = 0; row < table.classes; row++) {
        double *restrict row_values = values + row * class_step;

        for (uint32_t cell = table.first_cell[row], end = table.first_cell[row + 1]; cell < end;
             cell++) {
            int axis = axis_of[table.cell_column[cell]];
            double value = table.cell_value[cell];

            row_values[axis * axis_step] =
                __builtin_expect(cap[axis] < INFINITY, 0) ? word_number[(int) value] : value;
        }
        if (row % 256 == 255)
            host_check_interrupts();
    }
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

    size_t stride = padded(b.table->classes);

    space->row_classes = a.table->classes;
    space->column_classes = b.table->classes;
    space->rows = SCRATCH_ZEROS(scratch, double, (size_t) (space->row_classes + 1) * space->axes);
    space->columns = SCRATCH_ZEROS(scratch, double, stride * space->axes);
    spread_cells(&a, space, vocabulary->of_rows, space->rows, space->axes, 1);
    spread_cells(&b, space, vocabulary->of_columns, space->columns, 1, stride);
}

static int compare_classes(const AttributeSpace *space, int row, int column)
{
    const double *values = space->rows + (size_t) row * space->axes;
    size_t stride = padded(space->column_classes);

    for (int k = 0; k < space->axes; k++)
        if (values[k] != space->columns[k * stride + column])
            return THREE_WAY(values[k], space->columns[k * stride + column]);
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
