/* The searches behind the SQL functions, for those that build on them. */
#ifndef SIMILARITY_SEARCH_NEAREST_H
#define SIMILARITY_SEARCH_NEAREST_H

#include "search/row_store.h"
#include "types/nmatch/nmatch.h"

/* By the fastest method. Each starts the store, and returns the ranking of rows in it. */
Ranking *find_nearest(const RowSource *source, Strategy strategy, Datum query, int k,
                      RowStore *store);
Ranking *find_matches(const RowSource *source, const NMatch *nmatch, int k, RowStore *store);

#endif
