/* What the searches that are particular to n-match need to know of its query and its collector. */
#ifndef SIMILARITY_MEASURES_N_MATCH_H
#define SIMILARITY_MEASURES_N_MATCH_H

#include "measures/collector.h"

#include "core/nmatch/match_levels.h"
#include "types/nmatch/nmatch.h"

const NMatch *n_match_of(const MeasureQuery *query);

/* The collector's rankings, for the query's n and for each lower n that the goal asks for. */
MatchLevels *n_match_levels(Collector *collector);

#endif
