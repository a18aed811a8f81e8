/* The edge matching distance (Kriegel et al. 2004, Definition 3), its filters and its kin. */
#ifndef SIMILARITY_CORE_GRAPHS_GRAPH_PAIR_H
#define SIMILARITY_CORE_GRAPHS_GRAPH_PAIR_H

#include "core/assignment/assignment.h"
#include "core/graphs/attribute_space.h"

/* Two graphs in canonical order, ready for matching their vertices or their edges. */
typedef struct GraphPair {
    Domain matched;
    const Graph *rows;
    const Graph *columns; /* the larger one */
    bool a_is_columns;
    int leftovers;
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

/* The distance, or some lower bound above `cutoff` if the distance is. */
double graph_pair_distance(GraphPair *pair, double penalty, double cutoff);

/* The rest are for pairs that match edges. */

/* Fills one pair for each edge of the larger graph. */
void graph_pair_matching(GraphPair *pair, MatchedPair *pairs);

/* The paper's attribute filter. Adding the size filter, `leftovers`, leaves it a lower bound. */
double graph_pair_attribute_bound(GraphPair *pair);

double graph_pair_matching_bound(GraphPair *pair);

#endif
