/*
 * The VA-file's scan of one segment. Within the zone of a block, the codes nearest to the query
 * make a row at least as good as any of the block's: if that fails the filter, the block is
 * skipped.
 */
#ifndef SIMILARITY_CORE_COLUMNS_SCAN_H
#define SIMILARITY_CORE_COLUMNS_SCAN_H

#include "core/columns/state.h"

/* For the levels from n0 on. The search's filter is loaded. */
void column_scan(ColumnSearch *search, int n0);

#endif
