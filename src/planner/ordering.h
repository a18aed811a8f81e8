/* The first key of the query's order. */
#ifndef SIMILARITY_PLANNER_ORDERING_H
#define SIMILARITY_PLANNER_ORDERING_H

#include "types/compat.h"

#include "nodes/pathnodes.h"

/*
 * Returns the key as an expression of the relation's columns, or NULL unless it is a float that is
 * sorted in ascending order with nulls last.
 */
Expr *ordering_expression(PlannerInfo *root, RelOptInfo *rel);

#endif
