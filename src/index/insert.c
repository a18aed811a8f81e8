/* An insert appends to the tail, and seals the tail into a segment once that is full. */
#include "index/am.h"

#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "index/storage/merge.h"
#include "index/table_reader.h"

/* The dimensions of the newest row of the tail that still exists and has any, or else 0. */
static uint32 tail_dimensions(Layout *layout, TableReader *table)
{
    Bytes tail = {0};
    List *rows = NIL;

    layout_read_tail(layout, &tail);
    FOR_EACH_ROW (row, &tail)
        rows = lappend(rows, (void *) row);
    for (int i = list_length(rows) - 1; i >= 0; i--) {
        const BatchRow *row = list_nth(rows, i);
        Record record = batch_row_record(row);

        if (row->size > 0 && layout->kind->record_dimensions(&record) != 0 &&
            table_reader_fetch(table, row_id(row->tid)))
            return layout->meta.tail.dimensions;
    }
    return 0;
}

/* The same for a segment. */
static uint32 segment_dimensions(Layout *layout, const Segment *segment, TableReader *table)
{
    RowEntry *entries = segment_read_table(layout, segment);
    uint32 dimensions = 0;

    for (uint32 i = 0; i < segment->values && dimensions == 0; i++) {
        Datum value;

        if (row_is_live(&entries[i]) && table_reader_fetch(table, row_id(entries[i].tid)) &&
            (value = table_reader_value(table)) &&
            layout->kind->measures[0]->dimensions(value) != 0)
            dimensions = segment->dimensions;
        CHECK_FOR_INTERRUPTS();
    }
    pfree(entries);
    return dimensions;
}

/*
 * The dimensions of the rows that exist, or 0 if there is none. As for a unique index, a row exists
 * unless its insert has been rolled back or its deletion has been committed, or is our own. All
 * such rows agree, so the first one found decides, and that is usually among the newest.
 */
static uint32 existing_dimensions(Relation index, Relation table)
{
    SnapshotData dirty;
    TableReader reader;
    Layout layout;

    InitDirtySnapshot(dirty);
    table_reader_open_for_index(&reader, table, index, &dirty);
    index_lock(index, LAYOUT_LOCK);
    layout_read(&layout, index, NULL);

    uint32 dimensions = tail_dimensions(&layout, &reader);

    for (int i = layout.count - 1; i >= 0 && dimensions == 0; i--)
        if (layout.segments[i].dimensions != 0 && layout.segments[i].dimensions != INCOMPARABLE)
            dimensions = segment_dimensions(&layout, &layout.segments[i], &reader);
    index_unlock(index, LAYOUT_LOCK);
    table_reader_close(&reader);
    return dimensions;
}

/* The caller holds the tail lock. False if the tail had to be sealed, together with the row. */
static bool append_to_tail(Relation index, Meta *meta, Bytes *row, uint32 dimensions)
{
    Tail *tail = &meta->tail;

    /* The rows of the tail share their dimensions, and a change of them needs a new directory. */
    if (tail->extent.size + row->size > (size_t) TAIL_PAGES * PAYLOAD_SIZE ||
        !dimensions_agree(dimensions, tail->dimensions)) {
        seal_tail(index, row, dimensions ? dimensions : tail->dimensions);
        return false;
    }
    extent_update(index, &tail->extent, tail->extent.size, row->data, row->size);
    tail->extent.size += row->size;
    tail->dimensions = Max(tail->dimensions, dimensions);
    meta_update(index, meta, offsetof(Meta, tail), sizeof(Meta));
    return true;
}

bool similarity_insert(Relation index, Datum *values, bool *nulls, ItemPointer tid, Relation table,
                       IndexUniqueCheck unique, bool is_unchanged, IndexInfo *info)
{
    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity insert", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(memory);
    const IndexKind *kind = index_kind(index);
    Bytes row = {0};
    uint32 dimensions = batch_add_value(&row, kind, *tid, nulls[0] ? 0 : values[0]);

    if (dimensions == INCOMPARABLE)
        kind->refuse(index, 0, values[0]);
    index_lock(index, TAIL_LOCK);

    Meta meta = meta_read(index);

    if (dimensions != 0 &&
        (meta.tail.is_mixed || !dimensions_agree(dimensions, meta.tail.dimensions))) {
        uint32 existing = existing_dimensions(index, table);

        if (!dimensions_agree(dimensions, existing))
            kind->refuse(index, existing, values[0]);
    }

    bool fitted = append_to_tail(index, &meta, &row, dimensions);

    index_unlock(index, TAIL_LOCK);
    if (!fitted)
        merge_after_seal(index);
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(memory);
    return false;
}
