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

/* The values first and the nulls last. Each record's `row` is its offset in the batch. */
static Record *list_records(const Bytes *batch, Segment *segment)
{
    FOR_EACH_ROW (row, batch) {
        segment->rows++;
        segment->values += row->size > 0;
    }

    Record *records = palloc(sizeof(Record) * segment->rows);
    Record *value = records;
    Record *null = records + segment->values;

    FOR_EACH_ROW (row, batch)
        *(row->size > 0 ? value++ : null++) =
            (Record){row + 1, row->size, (const char *) row - batch->data};
    return records;
}

static size_t stored_size(const Layout *layout, const Record *record)
{
    return is_array_kind(layout->kind) ? 0 : align_up(record->size, RECORD_ALIGNMENT);
}

void segment_write(Layout *layout, const Bytes *batch)
{
    static const char zeros[RECORD_ALIGNMENT];
    Segment segment = {.batch_size = batch->size};
    Record *records = list_records(batch, &segment);
    Bytes summary = {0};

    segment.summarized =
        summarize(&summary, layout->kind, layout->meta.tail.shape, records, segment.values);
    bytes_align(&summary, RECORD_ALIGNMENT);
    segment.table_at = summary.size;

    size_t table_end = row_entry_at(&segment, segment.rows + 1);
    size_t record_at = align_up(table_end, RECORD_ALIGNMENT);
    size_t size = record_at;

    for (uint32 i = 0; i < segment.rows; i++)
        size += stored_size(layout, &records[i]);
    segment.extent = layout_allocate(layout, size);

    ExtentWriter writer = {layout->index, segment.extent};

    extent_write(&writer, summary.data, summary.size);
    for (uint32 i = 0; i < segment.rows; record_at += stored_size(layout, &records[i++]))
        extent_write(
            &writer,
            &(RowEntry){((const BatchRow *) (batch->data + records[i].row))->tid, 0, record_at},
            sizeof(RowEntry));
    extent_write(&writer, &(RowEntry){.record_at = record_at}, sizeof(RowEntry));
    extent_write(&writer, zeros, -table_end % RECORD_ALIGNMENT);
    for (uint32 i = 0; i < segment.rows; i++)
        extent_write(&writer, records[i].data, stored_size(layout, &records[i]));

    layout_add(layout, &segment);
    bytes_free(&summary);
    pfree(records);
}

RowEntry *segment_read_table(Layout *layout, const Segment *segment)
{
    size_t size = sizeof(RowEntry) * (segment->rows + 1);
    RowEntry *table = palloc(size);

    reader_open(&layout->reader, &segment->extent, NULL);
    reader_copy(&layout->reader, segment->table_at, size, table);
    return table;
}

/* Fills in the records of arrays, for which the batch has room from `start` on. */
static void decode_arrays(Layout *layout, const ColumnShape *shape, const RowEntry *table,
                          char *start)
{
    Record *records = palloc0(sizeof(Record) * shape->rows);

    for (uint32 i = 0; i < shape->rows; i++) {
        if (row_is_live(&table[i])) {
            records[i].data = start + sizeof(BatchRow);
            start += batch_row_size(((BatchRow *) start)->size);
        }
    }
    columns_decode(&layout->reader.stream, shape, records);
    reader_pause(&layout->reader);
    pfree(records);
}

void segment_read_rows(Layout *layout, const Segment *segment, Bytes *batch)
{
    RowEntry *table = segment_read_table(layout, segment);
    ColumnShape shape = column_shape(layout->kind, layout->meta.tail.shape, segment->values);
    size_t start = batch->size;

    for (uint32 i = 0; i < segment->rows; i++) {
        uint32 size = table[i + 1].record_at - table[i].record_at;

        if (!row_is_live(&table[i]))
            continue;
        if (is_array_kind(layout->kind))
            batch_add(batch, &table[i].tid,
                      i < segment->values ? value_size(&shape) * shape.dimensions : 0);
        else
            reader_copy(&layout->reader, table[i].record_at, size,
                        batch_add(batch, &table[i].tid, size));
    }
    if (is_array_kind(layout->kind) && segment->values > 0)
        decode_arrays(layout, &shape, table, batch->data + start);
    pfree(table);
}
