/*
 * Bounds a measure of two graphs by that of two sets. An edge's numbers and those of its ends make
 * a vector, and the Manhattan distance of two such vectors is at most the cost of their edges. The
 * sets' kernels compute all those distances in single precision, several times as fast.
 */
#ifndef SIMILARITY_CORE_GRAPHS_EDGE_VECTORS_H
#define SIMILARITY_CORE_GRAPHS_EDGE_VECTORS_H

#include "core/elements/element_measure.h"
#include "core/graphs/graph.h"

typedef struct EdgeVectorQuery EdgeVectorQuery;

/* Returns NULL if the graph has no numbers, or too many. The graph must outlive the result. */
EdgeVectorQuery *edge_vector_query_create(const Graph *graph, CappedMeasure capped);
void edge_vector_query_free(EdgeVectorQuery *query);

/* Returns 0 for a graph whose attributes are not those of the query. */
double edge_vector_bound(const EdgeVectorQuery *query, const Graph *graph, double cutoff);

#endif
