/* The first key of the query's order. */
#ifndef SIMILARITY_PLANNER_ORDERING_H
#define SIMILARITY_PLANNER_ORDERING_H

#include "types/compat.h"

#include "nodes/pathnodes.h"

/*
 * The key in terms of the relation's columns, if it is an ascending float with nulls last; or NULL.
 */
Expr *ordering_expression(PlannerInfo *root, RelOptInfo *rel);

#endif
