/* The cost model by which MATCH_AUTO chooses between AD and the scan for a segment. */
#ifndef SIMILARITY_CORE_COLUMNS_CHOICE_H
#define SIMILARITY_CORE_COLUMNS_CHOICE_H

#include "core/columns/state.h"

/* Sets `tied` and `in_radius` from the current segment, whose filter is loaded. */
void survey_segment(ColumnSearch *search);

bool prefers_ad(const ColumnSearch *search, int n);

#endif
