/* What the operations of an edit path cost. */
#ifndef SIMILARITY_CORE_GRAPHS_EDIT_COSTS_H
#define SIMILARITY_CORE_GRAPHS_EDIT_COSTS_H

#include "core/graphs/edit_distance.h"

/* A bundle is all edges from one vertex to another. Bundle 0 has none. */
typedef struct Bundles {
    int vertices;
    int count;
    uint16_t between[MAX_EDIT_VERTICES + 1]
                    [MAX_EDIT_VERTICES + 1]; /* the vertex after the last has none */
    int *first; /* by bundle, and one more: where its edges start in `classes` */
    int *classes;
} Bundles;

/* The rows are the graph with fewer vertices. Its vertex after the last is the blank. */
typedef struct EditCosts {
    bool directed;
    bool are_whole;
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

/* Of the edges from row u to row w, when u becomes column v and w becomes column x. */
static inline double bundle_cost(const EditCosts *costs, int u, int w, int v, int x)
{
    return costs
        ->bundle[costs->rows.between[u][w] * costs->columns.count + costs->columns.between[v][x]];
}

/* The same for both directions. */
static inline double link_cost(const EditCosts *costs, int u, int w, int v, int x)
{
    return bundle_cost(costs, u, w, v, x) + (costs->directed ? bundle_cost(costs, w, u, x, v) : 0);
}

#endif
