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

static const BatchRow *view_row(Layout *layout, uint64 position)
{
    Stream *stream = &layout->reader.stream;
    size_t offset = log_open(layout, position);
    const BatchRow *row = stream->view(stream, offset, sizeof(BatchRow));

    return stream->view(stream, offset, batch_row_size(row->size));
}

bool log_read_tail(Layout *layout, uint64 *position, size_t most_bytes, Bytes *batch)
{
    uint64 end = tail_end(&layout->meta.tail);

    if (*position == end)
        return false;
    end = Min(end, *position + most_bytes);
    bytes_reserve(batch, end - *position);
    for (int rows = 0; *position < end && rows < MAX_SEGMENT_ROWS; rows++) {
        const BatchRow *row = view_row(layout, *position);

        if (ItemPointerIsValid(&row->tid))
            batch_add_copy(batch, row->tid, batch_row_record(row), *position);
        *position += batch_row_size(row->size);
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
