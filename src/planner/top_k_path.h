/* Puts the top-k node on top of a query's scans and joins. */
#ifndef SIMILARITY_PLANNER_TOP_K_PATH_H
#define SIMILARITY_PLANNER_TOP_K_PATH_H

#include "planner/request.h"

#include "nodes/pathnodes.h"

/* Whether the query takes the first rows of its scans and joins in some order, and nothing else. */
bool is_top_k_query(const PlannerInfo *root);

/*
 * For the relation that joins all tables of such a query. If a scan node can give the order, makes
 * the top-k node the only path and returns true. Estimates play no part in that, because the nodes
 * bound their own loss when the filter turns out otherwise than expected.
 */
bool use_top_k_path(PlannerInfo *root, RelOptInfo *rel, const SearchRequest *request);

/* Restores the partitioning that use_top_k_path() hid, once the final paths have been made. */
void restore_partitioning(RelOptInfo *rel);

#endif
