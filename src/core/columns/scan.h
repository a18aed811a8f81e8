/*
 * The scan of one segment's VA-file.
 *
 * A block's "best row" is an imaginary row that has, in each dimension, the code of the block's
 * zone that is nearest to the query. No real row of the block is better, so the block is skipped if
 * its best row fails the filter.
 */
#ifndef SIMILARITY_CORE_COLUMNS_SCAN_H
#define SIMILARITY_CORE_COLUMNS_SCAN_H

#include "core/columns/state.h"

/* Scans the current segment for the levels from n0 up. The search's filter must be loaded. */
void column_scan(ColumnSearch *search, int n0);

#endif
