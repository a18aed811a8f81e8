/* Finds the bitmap by which other indexes can narrow a search. */
#ifndef SIMILARITY_PLANNER_BITMAP_PATH_H
#define SIMILARITY_PLANNER_BITMAP_PATH_H

#include "types/compat.h"

#include "nodes/pathnodes.h"

/* The cheapest bitmap heap path that needs no relations but `outer`, or NULL. */
Path *find_bitmap_path(PlannerInfo *root, RelOptInfo *rel, Relids outer);

#endif
