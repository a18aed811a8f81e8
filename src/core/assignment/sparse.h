/* The assignment problem with a cap, where few pairs cost less than the cap. */
#ifndef SIMILARITY_CORE_ASSIGNMENT_SPARSE_H
#define SIMILARITY_CORE_ASSIGNMENT_SPARSE_H

#include "core/base/scratch.h"

typedef struct SparsePair {
    uint16_t row;
    uint16_t column;
    double cost; /* below the cap */
} SparsePair;

typedef struct SparseAssignment {
    int rows;
    int columns; /* at least as many */
    double cap;  /* the cost of every pair that is not listed */
    const SparsePair *pairs;
    size_t count;
} SparseAssignment;

/*
 * Returns the least cost of giving each row a column of its own, or a lower bound above `cutoff`
 * once the cost must exceed that.
 */
double solve_sparse_assignment(const SparseAssignment *problem, double cutoff, Scratch *scratch);

#endif
