/* The stored lists of a segment as the AD algorithm reads them: outward from the query. */
#ifndef SIMILARITY_CORE_COLUMNS_LISTS_H
#define SIMILARITY_CORE_COLUMNS_LISTS_H

#include "core/columns/columns.h"
#include "core/nmatch/ad.h"

/*
 * Opens two lists for each dimension, one downward from the query's value and one upward.
 * `quantiles` has a guess of the query's relative position in each dimension, and is updated to the
 * position found. The arguments must outlive the result, which host_free() frees.
 */
SortedLists *column_lists_open(Stream *stream, const ColumnShape *shape, const ColumnInfo *info,
                               const NMatchQuery *query, double *quantiles);

#endif
