/* The measures of core/elements on graphs, whose elements are their edges. */
#ifndef SIMILARITY_CORE_GRAPHS_GRAPH_ELEMENTS_H
#define SIMILARITY_CORE_GRAPHS_GRAPH_ELEMENTS_H

#include "core/graphs/edge_vectors.h"

typedef struct GraphQuery {
    CappedMeasure capped;
    const Graph *graph;
    /* This is NULL for the edge matching distance, or if the graph has no vectors. */
    EdgeVectorQuery *edges;
} GraphQuery;

static inline GraphQuery graph_query(const Graph *graph, CappedMeasure capped)
{
    return (GraphQuery) {.capped = capped,
                         .graph = graph,
                         .edges = capped.measure ? edge_vector_query_create(graph, capped) : NULL};
}

/* Returns the distance. If that exceeds `cutoff`, it may return a lower bound above the cutoff. */
double graph_element_distance(const GraphQuery *query, const Graph *graph, double cutoff);

/* Pairs each edge of the query, as `b`, with its nearest in the graph, which must have edges. */
void graph_nearest_pairs(const Graph *query, const Graph *graph, MatchedPair *pairs);

#endif
