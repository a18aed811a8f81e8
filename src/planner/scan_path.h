/* Paths of the scan node, which searches one table with all its conditions. */
#ifndef SIMILARITY_PLANNER_SCAN_PATH_H
#define SIMILARITY_PLANNER_SCAN_PATH_H

#include "planner/distance_call.h"
#include "planner/request.h"

/*
 * Adds the paths that order by a distance, and those that search within a radius. `is_top_k` says
 * that an ordered path is sure to be taken. `request` is NULL for plain SQL.
 */
void add_scan_paths(PlannerInfo *root, RelOptInfo *rel, bool is_top_k,
                    const SearchRequest *request);

bool is_ordered_scan_path(const Path *path);

#endif
