/* How many rows lie within a radius. */
#ifndef SIMILARITY_PLANNER_SELECTIVITY_H
#define SIMILARITY_PLANNER_SELECTIVITY_H

#include "planner/distance_call.h"

/* The default estimate, which is PostgreSQL's for the containment of geometric types. */
#define LEAST_SELECTIVITY 0.001

/* For a call that match_radius() has filled in. */
Selectivity radius_selectivity(PlannerInfo *root, const DistanceCall *call, int relid);

#endif
