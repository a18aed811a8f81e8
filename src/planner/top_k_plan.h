/*
 * The plan of the top-k node. It stands between a LIMIT and the plan that returns rows by ascending
 * distance, tells the scan nodes in that plan how many rows are wanted, and ends after so many.
 */
#ifndef SIMILARITY_PLANNER_TOP_K_PLAN_H
#define SIMILARITY_PLANNER_TOP_K_PLAN_H

#include "types/compat.h"

#include "nodes/extensible.h"

/*
 * Its first child is the ordered plan. A second, if there is one, returns the same rows in any
 * order. The last column of both is the distance. Its custom_exprs are the LIMIT and the OFFSET,
 * and its custom_private is a list of these integers.
 */
enum {
    TOP_K_KEEPS_TIES, /* with the k-th row, for WITH TIES or for further sort keys */
    TOP_K_IS_FINAL,   /* no node above drops a row, as FOR UPDATE may */
    TOP_K_HAS_REQUEST /* of a search function, which replaces the LIMIT */
};

extern const CustomScanMethods top_k_plan_methods;

#endif
