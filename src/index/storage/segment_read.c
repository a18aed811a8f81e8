/* From a segment back to a batch of rows. */
#include "index/storage/segment.h"

#include "access/table.h"
#include "miscadmin.h"
#include "utils/snapmgr.h"

#include "index/table_reader.h"

RowEntry *segment_read_table(Layout *layout, const Segment *segment)
{
    RowEntry *entries = palloc(sizeof(RowEntry) * (segment->rows + 1));

    segment_read_entries(layout, segment, 0, segment->rows + 1, entries);
    return entries;
}

static void read_records(Layout *layout, const Segment *segment, const RowEntry *entries,
                         Bytes *batch)
{
    for (const RowEntry *entry = entries; entry < entries + segment->rows; entry++) {
        uint32 size = entry[1].record_at - entry->record_at;

        if (row_is_live(entry))
            reader_copy(&layout->reader, entry->record_at, size,
                        batch_add(batch, entry->tid, size));
    }
}

static void restore_from_summary(Layout *layout, const Segment *segment, const RowEntry *entries,
                                 Bytes *batch)
{
    uint32 size = layout->kind->record_size(segment->dimensions);
    Record *records = palloc0(sizeof(Record) * segment->values);

    /* With room for all rows, the records do not move while they are added. */
    bytes_reserve(batch, batch->size + batch_row_size(size) * segment->values);
    for (uint32 i = 0; i < segment->values; i++)
        if (row_is_live(&entries[i]))
            records[i].data = batch_add(batch, entries[i].tid, size);
    if (segment->values > 0)
        layout->kind->restore(&layout->reader.stream, records, segment->values,
                              segment->dimensions);
    reader_pause(&layout->reader);
    for (uint32 i = segment->values; i < segment->rows; i++)
        if (row_is_live(&entries[i]))
            batch_add(batch, entries[i].tid, 0);
    pfree(records);
}

/* A row that no transaction can see any more is left out, as it would be by a build. */
static void restore_from_table(Layout *layout, const Segment *segment, const RowEntry *entries,
                               Bytes *batch)
{
    Relation table = table_open(layout->index->rd_index->indrelid, AccessShareLock);
    SnapshotData not_dead;
    TableReader reader;

    InitNonVacuumableSnapshot(not_dead, GlobalVisTestFor(table));
    table_reader_open_for_index(&reader, table, layout->index, &not_dead);
    for (const RowEntry *entry = entries; entry < entries + segment->rows; entry++) {
        if (row_is_live(entry) && table_reader_fetch_latest(&reader, row_id(entry->tid)))
            batch_add_value(batch, layout->kind, entry->tid, table_reader_value(&reader));
        CHECK_FOR_INTERRUPTS();
    }
    table_reader_close(&reader);
    table_close(table, AccessShareLock);
}

void segment_read_rows(Layout *layout, const Segment *segment, Bytes *batch)
{
    RowEntry *entries = segment_read_table(layout, segment);

    if (segment_needs_table(layout, segment))
        restore_from_table(layout, segment, entries, batch);
    else if (layout->kind->restore)
        restore_from_summary(layout, segment, entries, batch);
    else
        read_records(layout, segment, entries, batch);
    pfree(entries);
}
