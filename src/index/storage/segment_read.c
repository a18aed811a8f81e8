/* From a segment back to a batch of rows. */
#include "index/storage/segment.h"

#include "access/table.h"
#include "miscadmin.h"
#include "utils/snapmgr.h"

#include "index/table_reader.h"

#define PREFETCHED_BYTES 1024
#define PREFETCHED_ROWS 4

RowEntry *segment_read_table(Layout *layout, const Segment *segment)
{
    RowEntry *entries = palloc(sizeof(RowEntry) * (segment->rows + 1));

    segment_read_entries(layout, segment, 0, segment->rows + 1, entries);
    return entries;
}

/* Turns the reader to the row's extent, and returns its offset. In the log a BatchRow is there. */
static size_t open_row(Layout *layout, const Segment *segment, const RowEntry *entry)
{
    if (segment->records == RECORDS_IN_LOG)
        return log_open(layout, segment->log_start + entry->record_at);
    segment_open(layout, segment);
    return entry->record_at;
}

void segment_prefetch_record(Layout *layout, const Segment *segment, const RowEntry *entry)
{
    Stream *stream = &layout->reader.stream;
    size_t offset = open_row(layout, segment, entry);
    size_t size = segment->records == RECORDS_IN_LOG ? segment->batch_size / segment->rows
                                                     : entry[1].record_at - entry->record_at;

    stream->prefetch(stream, offset, Min(Max(size, 4 * CACHE_LINE), PREFETCHED_BYTES));
}

Record segment_read_record(Layout *layout, const Segment *segment, const RowEntry *entry,
                           Bytes *space)
{
    Stream *stream = &layout->reader.stream;
    size_t offset = open_row(layout, segment, entry);
    uint32 size = entry[1].record_at - entry->record_at;

    Assert(segment->records != RECORDS_IN_SUMMARY);
    if (segment->records == RECORDS_IN_LOG) {
        size = ((const BatchRow *) stream->view(stream, offset, sizeof(BatchRow)))->size;
        offset += sizeof(BatchRow);
    }
    bytes_reserve(space, size);
    reader_copy(&layout->reader, offset, size, space->data);
    return (Record){.data = space->data, .size = size};
}

static void read_records(Layout *layout, const Segment *segment, const RowEntry *entries,
                         Bytes *batch)
{
    Bytes space = {};

    for (uint32 i = 0; i < segment->rows; i++) {
        if (i + PREFETCHED_ROWS < segment->rows)
            segment_prefetch_record(layout, segment, &entries[i + PREFETCHED_ROWS]);
        if (row_is_live(&entries[i]))
            batch_add_copy(batch, entries[i].tid,
                           segment_read_record(layout, segment, &entries[i], &space),
                           segment->log_start + entries[i].record_at);
    }
    bytes_free(&space);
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
    else if (segment->records == RECORDS_IN_SUMMARY)
        restore_from_summary(layout, segment, entries, batch);
    else
        read_records(layout, segment, entries, batch);
    pfree(entries);
}
