/* The cost model by which MATCH_AUTO chooses between AD and the scan for a segment. */
#ifndef SIMILARITY_CORE_COLUMNS_CHOICE_H
#define SIMILARITY_CORE_COLUMNS_CHOICE_H

#include "core/columns/state.h"

/* Estimates `tied` and `in_radius` from the current segment, whose filter must be loaded. */
void survey_segment(ColumnSearch *search);

/* Returns whether AD should be cheaper than the scan for level n of the current segment. */
bool prefers_ad(const ColumnSearch *search, int n);

#endif
