#include "index/storage/row_log.h"

void log_append(Relation index, Buffer metapage, Tail *tail, const Bytes *row)
{
    Extent before = tail->extent;
    size_t from = offsetof(Tail, extent.size);

    Assert(tail_has_room(tail, row->size));
    tail->extent.size += row->size;
    if (pages_for(tail->extent.size) > pages_for(before.size))
        index_extend(index, MAIN_FORKNUM, before.first + pages_for(tail->extent.size));
    /* The row counts only once the new size is stored, so a crash leaves no part of one. */
    extent_update(index, &before, before.size, row->data, row->size,
                  &(PageChange){.buffer = metapage,
                                .offset = offsetof(Meta, tail) + from,
                                .data = (const char *) tail + from,
                                .size = offsetof(Tail, extent_start) - from});
}

const LogExtent *log_extent_at(const Layout *layout, uint64 position)
{
    const LogExtent *found = layout->log;

    for (int count = layout->log_count; count > 1; count -= count / 2)
        found += found[count / 2].start <= position ? count / 2 : 0;
    return found;
}

size_t log_open(Layout *layout, uint64 position)
{
    const LogExtent *found = log_extent_at(layout, position);

    /* Within an extent the reader keeps its page. */
    if (layout->reader.extent.generation != found->extent.generation)
        reader_open(&layout->reader, &found->extent);
    return position - found->start;
}

/* Views the row at a position and the rest of its page, and sets `size` to the bytes in view. */
static const char *view_rows(Layout *layout, uint64 position, size_t *size)
{
    Reader *reader = &layout->reader;
    size_t offset = log_open(layout, position);
    const BatchRow *row = reader->stream.view(&reader->stream, offset, sizeof(BatchRow));

    *size = Max(batch_row_size(row->size),
                Min(PAYLOAD_SIZE - offset % PAYLOAD_SIZE, reader->extent.size - offset));
    return reader->stream.view(&reader->stream, offset, *size);
}

static bool has_whole_row(const char *rows, size_t size)
{
    return size >= sizeof(BatchRow) && size >= batch_row_size(((const BatchRow *) rows)->size);
}

bool log_read_tail(Layout *layout, uint64 *position, size_t most_bytes, Bytes *batch)
{
    uint64 end = tail_end(&layout->meta.tail);
    const char *next = NULL;
    size_t viewed = 0;

    if (*position == end)
        return false;
    end = Min(end, *position + most_bytes);
    bytes_reserve(batch, end - *position);
    for (int rows = 0; *position < end && rows < MAX_SEGMENT_ROWS; rows++) {
        if (!has_whole_row(next, viewed))
            next = view_rows(layout, *position, &viewed);

        const BatchRow *row = (const BatchRow *) next;
        size_t size = batch_row_size(row->size);

        if (ItemPointerIsValid(&row->tid))
            batch_add_copy(batch, row->tid, batch_row_record(row), *position);
        next += size;
        viewed -= size;
        *position += size;
    }
    reader_pause(&layout->reader);
    return true;
}

void log_clear_row(Layout *layout, uint64 piece_end, const BatchRow *row)
{
    uint64 position = piece_end - (uint32) (piece_end - row->log_position);
    const LogExtent *found = log_extent_at(layout, position);
    OffsetNumber cleared = InvalidOffsetNumber;

    extent_update(layout->index, &found->extent,
                  position - found->start + offsetof(BatchRow, tid.ip_posid), &cleared,
                  sizeof(cleared), NULL);
}
