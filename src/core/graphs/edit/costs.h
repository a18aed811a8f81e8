/* What the operations of an edit path cost. */
#ifndef SIMILARITY_CORE_GRAPHS_EDIT_COSTS_H
#define SIMILARITY_CORE_GRAPHS_EDIT_COSTS_H

#include "core/graphs/edit_distance.h"

/* A bundle is all edges from one vertex to another. Bundle 0 has none. */
typedef struct Bundles {
    int vertices;
    int count;
    /* The bundle between two vertices. The index after the last vertex is the blank's. */
    uint16_t between[MAX_EDIT_VERTICES + 1][MAX_EDIT_VERTICES + 1];
    int *first; /* by bundle, with an end marker: where its edges start in `classes` */
    int *classes;
} Bundles;

/*
 * The rows are the graph with fewer vertices. The index after its last vertex is the blank, and
 * matching a vertex of the columns with the blank means inserting it.
 */
typedef struct EditCosts {
    bool directed;
    bool are_whole; /* every cost is an integer */
    Bundles rows;
    Bundles columns;
    double vertex[MAX_EDIT_VERTICES + 1][MAX_EDIT_VERTICES]; /* loops included */
    double *bundle;                                          /* rows.count x columns.count */
} EditCosts;

void edit_costs_init(EditCosts *costs, const Graph *rows, const Graph *columns,
                     const Weights *weights, Scratch *scratch);

static inline int bundle_size(const Bundles *bundles, int from, int to)
{
    return bundles->first[bundles->between[from][to] + 1] -
           bundles->first[bundles->between[from][to]];
}

/* Returns the cost of the edges from u to w, if row u maps to column v and row w to column x. */
static inline double bundle_cost(const EditCosts *costs, int u, int w, int v, int x)
{
    return costs
        ->bundle[costs->rows.between[u][w] * costs->columns.count + costs->columns.between[v][x]];
}

/* Like bundle_cost(), but in a directed graph it includes the edges from w to u. */
static inline double link_cost(const EditCosts *costs, int u, int w, int v, int x)
{
    return bundle_cost(costs, u, w, v, x) + (costs->directed ? bundle_cost(costs, w, u, x, v) : 0);
}

#endif
