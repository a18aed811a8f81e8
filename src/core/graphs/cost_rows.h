/* The cost matrix of a pair of graphs, a row at a time. */
#ifndef SIMILARITY_CORE_GRAPHS_COST_ROWS_H
#define SIMILARITY_CORE_GRAPHS_COST_ROWS_H

#include "core/graphs/graph_pair.h"

/*
 * Caches the costs of a class of the rows against every column of the matrix, since many edges
 * share a class. It is direct-mapped by class. For the ends of edges, each column has two classes.
 */
typedef struct CostCache {
    const AttributeSpace *space;
    int length;
    const uint16_t *column_class;
    int slots; /* there is one more, for an edge whose two ends map to the same slot */
    int *held; /* by slot: its class, or -1 */
    double *costs;
    double *by_class;
} CostCache;

typedef struct CostRows {
    const GraphPair *pair;
    int columns;
    int *column_group;
    CostCache own;
    CostCache ends;
} CostRows;

/* Gives a column to each element of the groups, which are of the pair's graph `columns`. */
void cost_rows_init(CostRows *rows, GraphPair *pair, const EdgeGroup *groups, int count);

/* Fills the padded costs of an element of the pair's graph `rows`. */
void cost_rows_fill(CostRows *rows, EdgeGroup group, double *cost);

#endif
