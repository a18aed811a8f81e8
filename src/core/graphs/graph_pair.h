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
    Vocabulary vocabulary;
    AttributeSpace spaces[DOMAINS]; /* that of the edges only if they are matched */
    Scratch scratch;
} GraphPair;

/* Both graphs are directed or neither is. `weights` may be NULL. */
void graph_pair_open(GraphPair *pair, const Graph *a, const Graph *b, Domain matched,
                     const Weights *weights);

static inline void graph_pair_close(GraphPair *pair)
{
    scratch_release(&pair->scratch);
}

/* Returns the distance. If that exceeds `cutoff`, it may return a lower bound above the cutoff. */
double graph_pair_distance(GraphPair *pair, double penalty, double cutoff);

/* The remaining functions need a pair that was opened to match edges. */

/* Fills one pair for each edge of the larger graph. */
void graph_pair_matching(GraphPair *pair, MatchedPair *pairs);

/*
 * The attribute filter of Kriegel et al. Its sum with their size filter, which is `leftovers`, is
 * still a lower bound.
 */
double graph_pair_attribute_bound(GraphPair *pair);

double graph_pair_matching_bound(GraphPair *pair);

#endif
