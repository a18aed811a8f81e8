/* An insert appends its row to the row log, and now and then seals the tail or merges segments. */
#include "index/am.h"

#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "index/pause.h"
#include "index/storage/merge.h"
#include "index/storage/publish.h"
#include "index/table_reader.h"

/* A search for the row that decides whether a new row may have its dimensions. */
typedef struct Inquiry {
    uint32 wanted; /* the dimensions of the new row */
    SnapshotData dirty;
    TableReader table;
} Inquiry;

/*
 * As for a unique index, a row exists unless its insert has been rolled back or its deletion has
 * been committed, or is our own. One that another transaction is still inserting can forbid the new
 * row but not allow it, because a rollback may bring back older rows of other dimensions.
 */
static bool row_decides(Inquiry *inquiry, ItemPointerData tid, uint32 dimensions)
{
    return table_reader_fetch(&inquiry->table, row_id(tid)) &&
           (dimensions != inquiry->wanted || !TransactionIdIsValid(inquiry->dirty.xmin));
}

/* The dimensions of the newest row of the batch that has any and decides, or else 0. */
static uint32 batch_dimensions(const IndexKind *kind, const Bytes *batch, Inquiry *inquiry)
{
    List *rows = NIL;

    FOR_EACH_ROW (row, batch)
        rows = lappend(rows, (void *) row);
    for (int i = list_length(rows) - 1; i >= 0; i--) {
        const BatchRow *row = list_nth(rows, i);
        Record record = batch_row_record(row);
        uint32 dimensions = row->size > 0 ? kind->record_dimensions(&record) : 0;

        if (dimensions != 0 && row_decides(inquiry, row->tid, dimensions))
            return dimensions;
    }
    return 0;
}

/* The same for a segment. */
static uint32 segment_dimensions(Layout *layout, const Segment *segment, Inquiry *inquiry)
{
    RowEntry *entries = segment_read_table(layout, segment);
    uint32 dimensions = 0;

    for (uint32 i = 0; i < segment->values && dimensions == 0; i++) {
        CHECK_FOR_INTERRUPTS();
        if (!row_is_live(&entries[i]) || !row_decides(inquiry, entries[i].tid, segment->dimensions))
            continue;

        Datum value = table_reader_value(&inquiry->table);

        if (value && layout->kind->measures[0]->dimensions(value) != 0)
            dimensions = segment->dimensions;
    }
    pfree(entries);
    return dimensions;
}

static uint32 layout_dimensions(Layout *layout, Inquiry *inquiry)
{
    uint32 dimensions = 0;
    Bytes batch = {};

    FOR_EACH_TAIL_PIECE (position, layout, &batch) {
        dimensions = batch_dimensions(layout->kind, &batch, inquiry);
        if (dimensions != 0)
            break;
    }
    bytes_free(&batch);
    for (int i = layout->count - 1; i >= 0 && dimensions == 0; i--)
        if (layout->segments[i].dimensions != 0 && layout->segments[i].dimensions != INCOMPARABLE)
            dimensions = segment_dimensions(layout, &layout->segments[i], inquiry);
    return dimensions;
}

/* Starts again whenever pages are reused under it. */
static uint32 index_dimensions(Relation index, Inquiry *inquiry)
{
    jmp_buf on_reuse;
    Layout layout;

    setjmp(on_reuse);
    layout_read(&layout, index, &on_reuse);
    return layout_dimensions(&layout, inquiry);
}

/* The dimensions of the first row that decides, which is usually among the newest, or else 0. */
static uint32 existing_dimensions(Relation index, Relation table, uint32 wanted)
{
    Inquiry inquiry = {.wanted = wanted};

    InitDirtySnapshot(inquiry.dirty);
    table_reader_open_for_index(&inquiry.table, table, index, &inquiry.dirty);

    uint32 dimensions = index_dimensions(index, &inquiry);

    table_reader_close(&inquiry.table);
    return dimensions;
}

/*
 * Whether no existing row can have other dimensions. `checked` is NULL, or the tail as it was
 * before a search for such a row found none. That holds until another backend appends one.
 */
static bool takes_dimensions(const Tail *tail, const Tail *checked, uint32 dimensions)
{
    if (dimensions == 0 || (!tail->is_mixed && dimensions_agree(dimensions, tail->dimensions)))
        return true;
    return checked && (tail->dimensioned_rows == checked->dimensioned_rows ||
                       (tail->dimensions == dimensions && checked->dimensions == dimensions &&
                        tail->changed_at == checked->changed_at));
}

static void note_dimensions(Tail *tail, uint32 dimensions)
{
    if (!dimensions_agree(dimensions, tail->dimensions)) {
        tail->is_mixed = true;
        tail->changed_at = tail_end(tail);
    }
    tail->dimensions = dimensions != 0 ? dimensions : tail->dimensions;
    tail->dimensioned_rows += dimensions != 0;
}

/* Returns the metapage as it was just after. Nothing slow is done under that page's lock. */
static Meta append_row(Relation index, Relation table, Datum value, const Bytes *row,
                       uint32 dimensions)
{
    Tail checked_tail;
    const Tail *checked = NULL;

    for (;;) {
        Meta meta;
        Buffer metapage = meta_lock(index, &meta);
        bool is_taken = takes_dimensions(&meta.tail, checked, dimensions);

        if (is_taken && tail_has_room(&meta.tail, row->size)) {
            note_dimensions(&meta.tail, dimensions);
            log_append(index, metapage, &meta.tail, row);
            UnlockReleaseBuffer(metapage);
            return meta;
        }
        UnlockReleaseBuffer(metapage);
        if (is_taken) {
            publish_log_extent(index, row->size);
            continue;
        }

        uint32 existing = existing_dimensions(index, table, dimensions);

        if (!dimensions_agree(dimensions, existing))
            index_kind(index)->refuse(index, existing, value);
        pause_at(PAUSE_DIMENSIONS_CHECKED);
        checked_tail = meta.tail;
        checked = &checked_tail;
    }
}

bool similarity_insert(Relation index, Datum *values, bool *nulls, ItemPointer tid, Relation table,
                       IndexUniqueCheck unique, bool is_unchanged, IndexInfo *info)
{
    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity insert", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(memory);
    const IndexKind *kind = index_kind(index);
    Bytes row = {};
    uint32 dimensions = batch_add_value(&row, kind, *tid, nulls[0] ? 0 : values[0]);

    if (dimensions == INCOMPARABLE)
        kind->refuse(index, 0, values[0]);

    Meta meta = append_row(index, table, values[0], &row, dimensions);

    merge_after_insert(index, &meta, row.size);
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(memory);
    return false;
}
