/* A round ranks the best rows that have not been returned yet, by a pass, a sweep or both. */
#ifndef SIMILARITY_INDEX_SCAN_ROUND_H
#define SIMILARITY_INDEX_SCAN_ROUND_H

#include "index/scan/state.h"

/*
 * Leaves the rows in the search's collector, in the current memory context. An ordered round ranks
 * `rows` rows; an unordered one may stop once it has so many. Returns whether more may be left.
 */
bool round_run(Search *search, int64 rows);

/* Does a parallel worker's part of the round that `search->job` describes. */
void round_help(Search *search);

/* Starts a sweep over every row that may pass the filter. */
void search_begin_sweep(Search *search, Sweep *sweep);

/* The value of the sweep's current row, or 0 if it is null. False if the row is not wanted. */
static inline bool search_take_row(Search *search, uint64 id, Datum *value)
{
    if (search_skips(search, id) || !search_test_row(search, id))
        return false;
    *value = table_reader_value(search->table);
    return true;
}

#endif
