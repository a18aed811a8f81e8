/*
 * Matching under a cap, for graphs that have only numbers. Floats show which pairs of edges may
 * cost less than the cap. Those are usually few, and only they are computed exactly.
 */
#ifndef SIMILARITY_CORE_GRAPHS_SPARSE_MATCHING_H
#define SIMILARITY_CORE_GRAPHS_SPARSE_MATCHING_H

#include "core/assignment/sparse.h"
#include "core/graphs/edge_vectors.h"

/*
 * Lists the pairs below the cap, with the smaller graph as the rows, or returns false if there are
 * too many. Neither result depends on the instruction set, or on which graph is the query.
 */
bool find_sparse_pairs(const EdgeVectorQuery *query, const EdgeVectors *vectors,
                       SparseAssignment *problem, Scratch *scratch);

#endif
