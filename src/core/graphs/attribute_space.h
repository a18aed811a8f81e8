/* The attributes of two graphs, brought onto common axes. */
#ifndef SIMILARITY_CORE_GRAPHS_ATTRIBUTE_SPACE_H
#define SIMILARITY_CORE_GRAPHS_ATTRIBUTE_SPACE_H

#include "core/base/scratch.h"
#include "core/graphs/graph.h"

typedef struct Weight {
    const char *name;
    double factor;
} Weight;

typedef struct Weights {
    int count;
    Weight *by_name; /* in strcmp order */
} Weights;

/* One graph's classes of vertices or of edges, as sparse rows on the common axes. */
typedef struct SpaceSide {
    const AttributeTable *table;
    int *axis;              /* by column of the table */
    const int *word_number; /* in the vocabulary, by the graph's own number */
} SpaceSide;

/*
 * A cost is the sum over the axes of weight * min(|x - y|, cap). A number has no cap; a category
 * is a whole number with cap 1. What is absent is 0 either way, so the blank is the origin.
 */
typedef struct AttributeSpace {
    int axes;
    double *weight;
    double *cap;
    int row_classes;
    int column_classes;
    SpaceSide row_side;
    SpaceSide column_side;
    /* Dense copies for the SIMD kernel; NULL until attribute_space_densify() has made them. */
    double *rows;    /* (row_classes + 1) x axes; the last is the blank */
    double *columns; /* axes x padded(column_classes) */
} AttributeSpace;

static inline int cell_axis(const SpaceSide *side, uint32_t cell)
{
    return side->axis[side->table->cell_column[cell]];
}

/* A cell's coordinate on its axis. */
static inline double cell_coordinate(const AttributeSpace *space, const SpaceSide *side,
                                     uint32_t cell)
{
    double value = side->table->cell_value[cell];

    return space->cap[cell_axis(side, cell)] < INFINITY ? side->word_number[(int) value] : value;
}

/* Numbers the words of two graphs in their common order, from 1. */
typedef struct Vocabulary {
    int count;
    int *of_rows; /* by a graph's own number */
    int *of_columns;
} Vocabulary;

/* `weights` may be NULL. */
double weight_of(const Weights *weights, const char *name);

void vocabulary_init(Vocabulary *vocabulary, const Graph *rows, const Graph *columns,
                     Scratch *scratch);

void attribute_space_init(AttributeSpace *space, const Graph *rows, const Graph *columns,
                          Domain domain, const Vocabulary *vocabulary, const Weights *weights,
                          Scratch *scratch);

/* Prepares for many calls of attribute_space_costs(), unless the dense copies would be wasteful. */
void attribute_space_densify(AttributeSpace *space, Scratch *scratch);

/* The cost of two classes. The class after the last is the blank, on either side. */
double attribute_space_cost(const AttributeSpace *space, int row, int column);

/* The costs of a class of the rows against every class of the columns, padded. */
void attribute_space_costs(const AttributeSpace *space, int row, double *costs);

/* Ranks the classes of both graphs in their common order: equal ranks mean equal attributes. */
void attribute_space_rank(const AttributeSpace *space, int *row_rank, int *column_rank);

#endif
