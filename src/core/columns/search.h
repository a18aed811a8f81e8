/* k-n-match over the segments of an index: by AD, by the VA-file, or by whichever is cheaper. */
#ifndef SIMILARITY_CORE_COLUMNS_SEARCH_H
#define SIMILARITY_CORE_COLUMNS_SEARCH_H

#include "core/columns/state.h"

/* `first_rows` is the number of rows in the first segment. */
void column_search_begin(ColumnSearch *search, double first_rows);

/*
 * Has every row of the segment that may enter a level refined once, either now or at the end.
 * `skipped` is NULL, or has a bit set for each row to leave out.
 */
void column_search_segment(ColumnSearch *search, int segment, Stream *stream,
                           const ColumnShape *shape, const uint64_t *skipped);

/* False if a speculative threshold proved too low, so that the levels may lack rows. */
bool column_search_end(ColumnSearch *search);

#endif
