/* How many rows pass dwithin(value, query, radius). */
#ifndef SIMILARITY_PLANNER_SELECTIVITY_H
#define SIMILARITY_PLANNER_SELECTIVITY_H

#include "types/compat.h"

#include "nodes/pathnodes.h"
#include "nodes/supportnodes.h"

Selectivity dwithin_selectivity(const SupportRequestSelectivity *request);

#endif
