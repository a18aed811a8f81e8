/* The cost model by which MATCH_AUTO chooses between AD and the scan for a segment. */
#ifndef SIMILARITY_CORE_COLUMN_CHOICE_H
#define SIMILARITY_CORE_COLUMN_CHOICE_H

#include "core/column_search.h"

/* How many of a row's values equal the query's, on average. The filter must be loaded. */
double count_ties(const ColumnSearch *search);

bool prefers_ad(const ColumnSearch *search, int n);

#endif
