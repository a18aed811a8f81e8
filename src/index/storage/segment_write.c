/* From a batch of rows to segments. */
#include "index/storage/segment.h"

#include "miscadmin.h"
#include "postmaster/autovacuum.h"

#define MAX_BUDGET ((size_t) 256 << 20)

size_t segment_budget(void)
{
    int kilobytes = AmAutoVacuumWorkerProcess() && autovacuum_work_mem != -1 ? autovacuum_work_mem
                                                                             : maintenance_work_mem;

    return Min((size_t) kilobytes * 1024 / 4, MAX_BUDGET);
}

/*
 * The rows of a batch that are not yet in a segment. A record's `row` is its offset in the batch.
 */
typedef struct Unwritten {
    const Bytes *batch;
    Record *records; /* the values, then the nulls */
    uint32 values;
    uint32 nulls;
} Unwritten;

static Unwritten list_records(const Bytes *batch)
{
    Unwritten rows = {.batch = batch};

    FOR_EACH_ROW (row, batch)
        *(row->size > 0 ? &rows.values : &rows.nulls) += 1;
    Assert(rows.values + rows.nulls <= MAX_SEGMENT_ROWS);
    rows.records = palloc(sizeof(Record) * (rows.values + rows.nulls));

    Record *value = rows.records;
    Record *null = rows.records + rows.values;

    FOR_EACH_ROW (row, batch)
        *(row->size > 0 ? value++ : null++) =
            (Record){.data = row + 1, .size = row->size, .row = (const char *) row - batch->data};
    return rows;
}

/*
 * A segment holds values of one dimension, but dead rows may have another than live ones. Moves
 * those that agree with the first to the front, and makes them the segment's.
 */
static void take_one_dimension(const IndexKind *kind, const Unwritten *rows, Segment *segment)
{
    for (uint32 i = 0; i < rows->values; i++) {
        Record record = rows->records[i];
        uint32 dimensions = kind->record_dimensions(&record);

        if (dimensions_agree(dimensions, segment->dimensions)) {
            segment->dimensions = Max(segment->dimensions, dimensions);
            rows->records[i] = rows->records[segment->values];
            rows->records[segment->values++] = record;
        }
    }
}

static size_t stored_size(const Segment *segment, const Record *record)
{
    return segment->records == RECORDS_IN_SEGMENT ? align_up(record->size, RECORD_ALIGNMENT) : 0;
}

static bool write_extent(SegmentWriter *writer, Segment *segment, const Bytes *summary,
                         const Unwritten *rows)
{
    static const char zeros[RECORD_ALIGNMENT];
    const Record *records = rows->records;
    size_t table_end = row_entry_at(segment, segment->rows + 1);
    size_t record_at = align_up(table_end, RECORD_ALIGNMENT);

    segment->extent.size = record_at;
    for (uint32 i = 0; i < segment->rows; i++)
        segment->extent.size += stored_size(segment, &records[i]);
    if (!writer->allocate(writer, &segment->extent))
        return false;

    ExtentWriter out = {.index = writer->index, .extent = segment->extent};

    extent_write(&out, summary->data, summary->size);
    for (uint32 i = 0; i < segment->rows; record_at += stored_size(segment, &records[i++])) {
        prefetch_later_record(records, i, segment->rows);

        const BatchRow *row = (const BatchRow *) (rows->batch->data + records[i].row);
        RowEntry entry = {.tid = row->tid,
                          .record_at = segment->records == RECORDS_IN_LOG
                                           ? row->log_position - segment->log_start
                                           : record_at};

        extent_write(&out, &entry, sizeof(RowEntry));
    }
    extent_write(&out, &(RowEntry){.record_at = record_at}, sizeof(RowEntry));
    extent_write(&out, zeros, -table_end % RECORD_ALIGNMENT);
    for (uint32 i = 0; i < segment->rows; i++)
        extent_write(&out, records[i].data, stored_size(segment, &records[i]));
    return true;
}

/* A summary that loses nothing is large, so it is not written for rows that will be merged soon. */
static void place_records(const SegmentWriter *writer, const Unwritten *rows, Segment *segment)
{
    Segment all = {.rows = rows->values + rows->nulls, .batch_size = rows->batch->size};
    const IndexKind *kind = index_kind(writer->index);
    bool is_young = writer->log_size > 0 && segment_is_small(&all, writer->budget);

    if (writer->expects_merge ? insert_writes_lossless(kind, segment->dimensions) && !is_young
                              : could_be_lossless(kind, segment->dimensions)) {
        segment->records = RECORDS_IN_SUMMARY;
    } else if (writer->log_size > 0) {
        segment->records = RECORDS_IN_LOG;
        segment->log_start = writer->log_start;
        segment->log_size = writer->log_size;
    }
}

static uint32 summarize(const SegmentWriter *writer, const Segment *segment, Record *records,
                        Bytes *summary)
{
    Reader earlier;

    reader_init(&earlier, writer->index, NULL);
    reader_open(&earlier, &writer->earlier);

    uint32 summarized =
        index_kind(writer->index)
            ->summarize(summary,
                        &(SummaryRequest){.records = records,
                                          .count = segment->values,
                                          .dimensions = segment->dimensions,
                                          .most_bytes = writer->budget.bytes,
                                          .is_urgent = writer->expects_merge,
                                          .is_lossless = segment->records == RECORDS_IN_SUMMARY,
                                          .earlier = writer->earlier.size > 0 ? &earlier : NULL});

    bytes_free(&earlier.copy);
    return summarized;
}

static bool write_next_segment(SegmentWriter *writer, Unwritten *rows)
{
    const IndexKind *kind = index_kind(writer->index);
    Segment segment = {.summary_format = kind->summary_format};
    Bytes summary = {};

    take_one_dimension(kind, rows, &segment);
    place_records(writer, rows, &segment);
    if (segment.values > 0 && segment.dimensions != INCOMPARABLE)
        segment.summarized = summarize(writer, &segment, rows->records, &summary);

    /* A summary can be many times the size of its rows. It then ends the segment early. */
    bool is_cut_short = summary.size >= writer->budget.bytes && segment.summarized < segment.values;

    segment.values = is_cut_short ? segment.summarized : segment.values;
    segment.rows = segment.values + (segment.values == rows->values ? rows->nulls : 0);
    for (uint32 i = 0; i < segment.rows; i++)
        segment.batch_size += batch_row_size(rows->records[i].size);
    /* Merging would only cut it short again, so it must not count as small. */
    segment.batch_size = Max(segment.batch_size, is_cut_short ? writer->budget.bytes : 0);
    bytes_align(&summary, RECORD_ALIGNMENT);
    segment.table_at = summary.size;

    bool has_room = write_extent(writer, &segment, &summary, rows);

    bytes_append(&writer->written, &segment, sizeof(segment));
    bytes_free(&summary);
    if (segment.summarized > 0)
        writer->earlier = segment.extent;
    rows->records += segment.rows;
    rows->values -= segment.values;
    rows->nulls -= segment.rows - segment.values;
    return has_room;
}

bool segments_write(SegmentWriter *writer, const Bytes *batch)
{
    Unwritten rows = list_records(batch);
    Record *all = rows.records;
    bool has_room = true;

    while (has_room && rows.values + rows.nulls > 0)
        has_room = write_next_segment(writer, &rows);
    pfree(all);
    return has_room;
}
