/* k-n-match over the segments of an index: by AD, by the VA-file, or by whichever is cheaper. */
#ifndef SIMILARITY_CORE_COLUMNS_SEARCH_H
#define SIMILARITY_CORE_COLUMNS_SEARCH_H

#include "core/columns/state.h"

/* `first_rows` is the number of rows in the first segment. */
void column_search_begin(ColumnSearch *search, double first_rows);

/*
 * Ensures that every row of the segment that may enter a level is refined once, either now or when
 * speculation ends. `skipped` is NULL, or has a bit set for each row to leave out.
 */
void column_search_segment(ColumnSearch *search, int segment, Stream *stream,
                           const ColumnShape *shape, const uint64_t *skipped);

/*
 * Refines the deferred rows. Returns false if a speculative threshold failed verification: the
 * levels may then lack rows, and the caller must search again without speculation.
 */
bool column_search_end(ColumnSearch *search);

#endif
