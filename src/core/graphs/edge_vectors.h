/*
 * An edge's numbers and those of its ends make a vector. The Manhattan distance of two such vectors
 * is at most the cost of their edges, so the quicker kernels for vectors can bound graphs too.
 */
#ifndef SIMILARITY_CORE_GRAPHS_EDGE_VECTORS_H
#define SIMILARITY_CORE_GRAPHS_EDGE_VECTORS_H

#include "core/base/bytes.h"
#include "core/base/scratch.h"
#include "core/graphs/coded_edges.h"
#include "core/graphs/graph.h"
#include "core/sets/set_blocks.h"

/* Where the numbers of a graph, and of all with the same attributes, go in a vector. */
typedef struct EdgeLayout {
    /* By column of a table: its place among the numeric ones. Categories go to a spare place. */
    uint8_t places[DOMAINS][MOST_COLUMNS];
    int numbers[DOMAINS];
    int dimensions;
    bool has_categories;
} EdgeLayout;

/* Returns false if the graph has no edges, no numeric attributes, or too many columns. */
bool edge_layout_init(EdgeLayout *layout, const Graph *graph);

bool has_same_attributes(const Graph *a, const Graph *b);

/* Appends bytes that are equal for two graphs only if their edges' vectors can be compared. */
void describe_attributes(const Graph *graph, Bytes *out);

/* The exact numbers of each class of a table. */
typedef struct ClassNumbers {
    const double *values;
    size_t stride;
} ClassNumbers;

typedef struct EdgeVectors {
    const Graph *graph;
    VectorSet set;
    float error;      /* the most by which rounding to floats has moved a vector, with a margin */
    EdgeGroup *edges; /* the group of each vector */
    ClassNumbers classes[DOMAINS];
} EdgeVectors;

/* The result lives in the graph and in the scratch memory. */
EdgeVectors edge_vectors(const EdgeLayout *layout, const Graph *graph, Scratch *scratch);

typedef struct EdgeVectorQuery {
    EdgeLayout layout;
    EdgeVectors vectors;
    BlockQuery blocks;
    CodedEdges coded; /* it has no codes unless the measure has a cap, and the graph no category */
    Scratch scratch;
} EdgeVectorQuery;

/* Returns NULL where edge_layout_init() fails. The graph must outlive the result. */
EdgeVectorQuery *edge_vector_query_create(const Graph *graph, CappedMeasure capped);
void edge_vector_query_free(EdgeVectorQuery *query);

/* Returns a lower bound of the query's measure. It stops early once that exceeds `cutoff`. */
double edge_vector_bound(const EdgeVectorQuery *query, const EdgeVectors *vectors, double cutoff);

#endif
