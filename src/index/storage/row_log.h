/*
 * The row log holds inserted rows in the order of their arrival, in the form of a batch. A position
 * counts bytes from the log's beginning. The log lies in a series of extents, and no row spans two.
 *
 * A segment that is made of such rows refers to their records here. So a record is written once,
 * however often its row is merged. Between the records of a merged segment may lie pages that were
 * freed before the merge and hold something else now, so only the tail can be read from end to end.
 */
#ifndef SIMILARITY_INDEX_STORAGE_ROW_LOG_H
#define SIMILARITY_INDEX_STORAGE_ROW_LOG_H

#include "index/storage/batch.h"
#include "index/storage/layout.h"

/* Appends a row for which the tail has room, and stores the tail in the locked metapage. */
void log_append(Relation index, Buffer metapage, Tail *tail, const Bytes *row);

/* The extent that holds a position. */
const LogExtent *log_extent_at(const Layout *layout, uint64 position);

/* Turns the layout's reader to that extent, and returns the position's offset in it. */
size_t log_open(Layout *layout, uint64 position);

/*
 * Adds the tail's live rows from `position` on to the empty batch, for about `most_bytes` and
 * at most a segment's rows. Advances the position, and returns false if it was at the end already.
 */
bool log_read_tail(Layout *layout, uint64 *position, size_t most_bytes, Bytes *batch);

/* Loops over the tail, with a piece of bounded size in `batch` each time. */
#define TAIL_PIECE_BYTES ((size_t) 4 << 20)
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument */
#define FOR_EACH_TAIL_PIECE(position, layout, batch)                                               \
    for (uint64 position = (layout)->meta.tail.start;                                              \
         (batch)->size = 0, log_read_tail(layout, &position, TAIL_PIECE_BYTES, batch);)
/* NOLINTEND(bugprone-macro-parentheses) */

/*
 * Marks a row as dead, given the position to which log_read_tail() advanced when it gave the row.
 * The caller holds the lock of JOB_SEAL.
 */
void log_clear_row(Layout *layout, uint64 piece_end, const BatchRow *row);

#endif
