/* The assignment problem behind every matching distance. core/kernels/assignment.c solves it. */
#ifndef SIMILARITY_CORE_ASSIGNMENT_ASSIGNMENT_H
#define SIMILARITY_CORE_ASSIGNMENT_ASSIGNMENT_H

#include "core/base/scratch.h"

/*
 * The columns are the elements of the larger set, and the rows those of the smaller one. If the
 * sizes differ, some columns find no partner. These leftovers go to the blank, an extra last row
 * whose costs are those of leaving each column unmatched.
 *
 * A row takes `supply` columns, so that equal elements can share a row. The supplies add up to the
 * number of columns.
 */
typedef struct Assignment {
    int rows;
    int columns;
    bool has_blank;
    double *cost; /* rows x padded(columns); finite and not negative */
    int *supply;
    int *owner; /* the answer: each column's row */
} Assignment;

/* Allocates room for up to `rows` rows and the blank. */
static inline void assignment_init(Assignment *problem, int rows, int columns, Scratch *scratch)
{
    problem->rows = 0;
    problem->columns = columns;
    problem->has_blank = false;
    problem->cost = SCRATCH_ARRAY(scratch, double, (size_t) (rows + 1) * padded(columns));
    problem->supply = SCRATCH_ARRAY(scratch, int, rows + 1);
    problem->owner = SCRATCH_ARRAY(scratch, int, padded(columns));
}

static inline double *assignment_row(const Assignment *problem, int row)
{
    return problem->cost + (size_t) row * padded(problem->columns);
}

static inline int assignment_total_supply(const Assignment *problem)
{
    int total = 0;

    for (int row = 0; row < problem->rows; row++)
        total += problem->supply[row];
    return total;
}

/* Returns the new row's costs, for the caller to fill. */
static inline double *assignment_add_row(Assignment *problem, int supply)
{
    assert(supply > 0 && !problem->has_blank);
    problem->supply[problem->rows] = supply;
    return assignment_row(problem, problem->rows++);
}

static inline double *assignment_add_blank(Assignment *problem, int leftovers)
{
    double *costs = assignment_add_row(problem, leftovers);

    problem->has_blank = true;
    return costs;
}

/*
 * Adds a blank that costs nothing. A constant penalty for each leftover is the same for every
 * matching, so the caller adds it afterwards.
 */
static inline void assignment_add_free_blank(Assignment *problem, int leftovers)
{
    memset(assignment_add_blank(problem, leftovers), 0, sizeof(double) * padded(problem->columns));
}

static inline void assignment_cap_costs(Assignment *problem, double cap)
{
    size_t count = cap < INFINITY ? (size_t) problem->rows * padded(problem->columns) : 0;

    for (size_t i = 0; i < count; i++)
        problem->cost[i] = min_double(problem->cost[i], cap);
}

#define NO_PENALTY (-1.0)
#define UNMATCHED (-1)

/* One pair of a matching, as 0-based positions in the two values. A leftover has UNMATCHED. */
typedef struct MatchedPair {
    int a;
    int b;
    double cost;
} MatchedPair;

static inline MatchedPair matched_pair(int row, int column, double cost, bool a_is_columns)
{
    return a_is_columns ? (MatchedPair) {.a = column, .b = row, .cost = cost}
                        : (MatchedPair) {.a = row, .b = column, .cost = cost};
}

#endif
