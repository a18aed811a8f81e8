/*
 * A sweep reads rows in the table's order: all of a heap, or those of a set. It is divided into
 * numbered items, so that parallel workers can share it.
 */
#ifndef SIMILARITY_INDEX_SCAN_SWEEP_H
#define SIMILARITY_INDEX_SCAN_SWEEP_H

#include "index/table_reader.h"

#include "access/htup_details.h"

#include "core/base/row_set.h"

typedef struct Sweep {
    TableReader *table;
    int64 items;
    int64 units; /* pages of the heap, or words of the set */
    int64 next_unit;
    int64 end_unit;

    /* For a set */
    RowWord *words;
    RowWord word;

    /* For a heap: the visible rows of the page in `buffer`, which is pinned */
    BufferAccessStrategy strategy;
    Buffer buffer;
    BlockNumber block;
    int count;
    int next;
    OffsetNumber roots[MaxHeapTuplesPerPage];
    OffsetNumber versions[MaxHeapTuplesPerPage];
} Sweep;

/* Starts a sweep over all items. `rows` is NULL for the whole table, which must then be a heap. */
void sweep_begin(Sweep *sweep, TableReader *table, const RowSet *rows);

/* Confines the sweep to one item. */
void sweep_seek(Sweep *sweep, int64 item);

/* Makes the next visible row the table's current row. False at the end. */
bool sweep_next(Sweep *sweep, uint64 *id);

void sweep_end(Sweep *sweep);

#endif
