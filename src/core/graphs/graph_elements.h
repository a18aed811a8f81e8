/* The measures of core/elements on graphs, whose elements are their edges. */
#ifndef SIMILARITY_CORE_GRAPHS_GRAPH_ELEMENTS_H
#define SIMILARITY_CORE_GRAPHS_GRAPH_ELEMENTS_H

#include "core/elements/element_measure.h"
#include "core/graphs/graph.h"

/* Returns the distance. If that exceeds `cutoff`, it may return a lower bound above the cutoff. */
double graph_element_distance(CappedMeasure capped, const Graph *query, const Graph *graph,
                              double cutoff);

/* Fills a pair for each edge of the query, as `b`, with its nearest in the graph, which has some.
 */
void graph_nearest_pairs(const Graph *query, const Graph *graph, MatchedPair *pairs);

#endif
