/*
 * The edge matching distance (Kriegel et al. 2004, Definition 3) with its lower bounds, and the
 * vertex matching distance.
 */
#ifndef SIMILARITY_CORE_GRAPHS_GRAPH_PAIR_H
#define SIMILARITY_CORE_GRAPHS_GRAPH_PAIR_H

#include "core/assignment/assignment.h"
#include "core/graphs/attribute_space.h"

/*
 * Two graphs, ready for matching their vertices or their edges. Which of them is `rows` does not
 * depend on the order of the arguments, so that d(a, b) and d(b, a) are the same computation.
 */
typedef struct GraphPair {
    Domain matched;
    const Graph *rows;
    const Graph *columns; /* the larger one */
    bool a_is_columns;
    int leftovers; /* how many elements of the larger graph stay unmatched */
    double cap; /* the most that a pair costs in a matching; infinite unless the caller sets it */
    Vocabulary vocabulary;
    AttributeSpace spaces[DOMAINS]; /* that of the edges only if they are matched */
    Scratch scratch;
} GraphPair;

/* Both graphs are directed or neither is. `weights` may be NULL. */
void graph_pair_open(GraphPair *pair, const Graph *a, const Graph *b, Domain matched,
                     const Weights *weights);

/*
 * Like graph_pair_open(), but the caller chooses the sides. If `rows` is the larger graph, only the
 * functions of cost_rows.h may be used.
 */
void graph_pair_open_as(GraphPair *pair, const Graph *rows, const Graph *columns, Domain matched,
                        const Weights *weights);

static inline void graph_pair_close(GraphPair *pair)
{
    scratch_release(&pair->scratch);
}

/* Returns the distance. If that exceeds `cutoff`, it may return a lower bound above the cutoff. */
double graph_pair_distance(GraphPair *pair, double penalty, double cutoff);

/* The remaining functions need a pair that was opened to match edges. */

/* Fills one pair for each edge of the larger graph. */
void graph_pair_matching(GraphPair *pair, double penalty, MatchedPair *pairs);

/*
 * The attribute filter of Kriegel et al. Its sum with their size filter, which is `leftovers`, is
 * still a lower bound.
 */
double graph_pair_attribute_bound(GraphPair *pair);

double graph_pair_matching_bound(GraphPair *pair);

/* Estimates the nanoseconds that the attribute filter takes for two graphs like this one. */
static inline double graph_bound_cost(const Graph *graph)
{
    return 150 + 6.0 * (graph->header->tables[VERTICES].cells + graph->header->tables[EDGES].cells);
}

#endif
