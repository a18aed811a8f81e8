/* What a search costs, in the planner's units. */
#ifndef SIMILARITY_PLANNER_COST_H
#define SIMILARITY_PLANNER_COST_H

#include "types/compat.h"

#include "nodes/pathnodes.h"

typedef struct SearchCost {
    Cost startup; /* reading the summaries, and the distances that they cannot spare */
    Cost per_row; /* for each row returned */
} SearchCost;

/* `function` is the one that computes the distance. */
SearchCost estimate_search(PlannerInfo *root, const IndexOptInfo *index, Oid function);

#endif
