/* From a batch of rows to segments. */
#include "index/storage/segment.h"

#include "miscadmin.h"

#define MAX_BUDGET ((size_t) 256 << 20)

size_t segment_budget(void)
{
    return Min((size_t) maintenance_work_mem * 1024 / 4, MAX_BUDGET);
}

bool segment_is_small(const Segment *segment)
{
    return segment->rows <= MAX_SEGMENT_ROWS / 2 && segment->batch_size <= segment_budget() / 2;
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

static size_t stored_size(const Layout *layout, const Record *record)
{
    return layout->kind->restore ? 0 : align_up(record->size, RECORD_ALIGNMENT);
}

static void write_extent(Layout *layout, Segment *segment, const Bytes *summary,
                         const Unwritten *rows)
{
    static const char zeros[RECORD_ALIGNMENT];
    const Record *records = rows->records;
    size_t table_end = row_entry_at(segment, segment->rows + 1);
    size_t record_at = align_up(table_end, RECORD_ALIGNMENT);
    size_t size = record_at;

    for (uint32 i = 0; i < segment->rows; i++)
        size += stored_size(layout, &records[i]);
    segment->extent = layout_allocate(layout, size);

    ExtentWriter writer = {.index = layout->index, .extent = segment->extent};

    extent_write(&writer, summary->data, summary->size);
    for (uint32 i = 0; i < segment->rows; record_at += stored_size(layout, &records[i++])) {
        const BatchRow *row = (const BatchRow *) (rows->batch->data + records[i].row);

        extent_write(&writer, &(RowEntry){.tid = row->tid, .record_at = record_at},
                     sizeof(RowEntry));
    }
    extent_write(&writer, &(RowEntry){.record_at = record_at}, sizeof(RowEntry));
    extent_write(&writer, zeros, -table_end % RECORD_ALIGNMENT);
    for (uint32 i = 0; i < segment->rows; i++)
        extent_write(&writer, records[i].data, stored_size(layout, &records[i]));
}

static void write_next_segment(Layout *layout, Unwritten *rows)
{
    const IndexKind *kind = layout->kind;
    Segment segment = {.summary_format = kind->summary_format};
    Bytes summary = {0};

    take_one_dimension(kind, rows, &segment);
    if (segment.values > 0 && segment.dimensions != INCOMPARABLE)
        segment.summarized = kind->summarize(&summary, rows->records, segment.values,
                                             segment.dimensions, segment_budget());

    /* A summary can be many times the size of its rows. It then ends the segment early. */
    bool is_cut_short = summary.size >= segment_budget() && segment.summarized < segment.values;

    segment.values = is_cut_short ? segment.summarized : segment.values;
    segment.rows = segment.values + (segment.values == rows->values ? rows->nulls : 0);
    for (uint32 i = 0; i < segment.rows; i++)
        segment.batch_size += batch_row_size(rows->records[i].size);
    /* Merging would only cut it short again, so it must not count as small. */
    segment.batch_size = Max(segment.batch_size, is_cut_short ? segment_budget() : 0);
    bytes_align(&summary, RECORD_ALIGNMENT);
    segment.table_at = summary.size;

    write_extent(layout, &segment, &summary, rows);
    layout_add(layout, &segment);
    bytes_free(&summary);
    rows->records += segment.rows;
    rows->values -= segment.values;
    rows->nulls -= segment.rows - segment.values;
}

void segments_write(Layout *layout, const Bytes *batch)
{
    Unwritten rows = list_records(batch);
    Record *all = rows.records;

    while (rows.values + rows.nulls > 0)
        write_next_segment(layout, &rows);
    pfree(all);
}
