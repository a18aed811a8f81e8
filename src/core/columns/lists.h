/* The stored lists of a segment as the AD algorithm reads them: outward from the query. */
#ifndef SIMILARITY_CORE_COLUMNS_LISTS_H
#define SIMILARITY_CORE_COLUMNS_LISTS_H

#include "core/columns/columns.h"
#include "core/nmatch/ad.h"

/* Two lists a dimension. Free the result with host_free(); the arguments must outlive it. */
/* `quantiles` guess where in each list the query is, and are corrected. */
SortedLists *column_lists_open(Stream *stream, const ColumnShape *shape, const ColumnInfo *info,
                               const NMatchQuery *query, double *quantiles);

#endif
