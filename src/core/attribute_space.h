/* The attributes of two graphs, brought onto common axes. */
#ifndef SIMILARITY_CORE_ATTRIBUTE_SPACE_H
#define SIMILARITY_CORE_ATTRIBUTE_SPACE_H

#include "core/graph.h"
#include "core/scratch.h"

typedef struct Weight {
    const char *name;
    double factor;
} Weight;

typedef struct Weights {
    int count;
    Weight *by_name; /* in strcmp order */
} Weights;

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
    double *rows;    /* (row_classes + 1) x axes; the last is the blank */
    double *columns; /* axes x padded(column_classes) */
} AttributeSpace;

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

/* Ranks the classes of both graphs in their common order: equal ranks mean equal attributes. */
void attribute_space_rank(const AttributeSpace *space, int *row_rank, int *column_rank);

#endif
