/*
 * Maps the attributes of two graphs onto common axes, so that their classes (graph.h) can be
 * compared as vectors. The graphs are called the rows and the columns, after the sides of the cost
 * matrix that they take.
 */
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
    const int *word_number; /* maps the graph's word numbers to the vocabulary's */
} SpaceSide;

/*
 * The cost of two classes is the sum over the axes of weight * min(abs(x - y), cap). A numeric axis
 * has an infinite cap. A categorical one holds word numbers and has cap 1. An absent attribute is 0
 * on either kind of axis, so the blank, the partner of an unmatched element, is the origin.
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

/* Numbers the words of both graphs together, in sorted order and from 1. */
typedef struct Vocabulary {
    int count;
    int *of_rows; /* indexed by that graph's own word number */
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

/* Fills the costs of one class of the rows against every class of the columns, and the padding. */
void attribute_space_costs(const AttributeSpace *space, int row, double *costs);

/* Ranks the classes of both graphs in their common order: equal ranks mean equal attributes. */
void attribute_space_rank(const AttributeSpace *space, int *row_rank, int *column_rank);

#endif
