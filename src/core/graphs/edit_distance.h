/* The exact graph edit distance. */
#ifndef SIMILARITY_CORE_GRAPHS_EDIT_DISTANCE_H
#define SIMILARITY_CORE_GRAPHS_EDIT_DISTANCE_H

#include "core/graphs/attribute_space.h"

#define MAX_EDIT_VERTICES 32

/* Both graphs are directed or neither is. The time can grow exponentially. */
double graph_edit_distance(const Graph *a, const Graph *b, const Weights *weights);

#endif
