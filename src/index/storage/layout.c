#include "index/storage/layout.h"

#include "core/base/host.h"

void layout_read(Layout *layout, Relation index, jmp_buf *on_reuse)
{
    *layout = (Layout){.index = index, .kind = index_kind(index)};
    layout->meta = meta_read(index);
    layout->count = (int) (layout->meta.directory.size / sizeof(Segment));
    layout->segments = palloc(layout->meta.directory.size);
    reader_init(&layout->reader, index, on_reuse);
    layout->reader.last_generation = layout->meta.last_generation;
    reader_open(&layout->reader, &layout->meta.directory);
    reader_copy(&layout->reader, 0, layout->meta.directory.size, layout->segments);
    for (int i = 0; i < layout->count && layout->meta.version == 1; i++) {
        layout->segments[i].dimensions = layout->meta.tail.dimensions;
        layout->segments[i].summary_format = 1;
    }
}

double layout_rows(const Layout *layout)
{
    double rows = 0;

    for (int i = 0; i < layout->count; i++)
        rows += layout->segments[i].rows;
    return rows;
}

void layout_read_tail(Layout *layout, Bytes *batch)
{
    const Extent *tail = &layout->meta.tail.extent;

    reader_open(&layout->reader, tail);
    reader_copy(&layout->reader, 0, tail->size, bytes_extend(batch, tail->size));
}

static int compare_first_blocks(const void *a, const void *b)
{
    return THREE_WAY(((const Extent *) a)->first, ((const Extent *) b)->first);
}

/* The first gap that is large enough, or else the end. */
static BlockNumber find_room(const Layout *layout, BlockNumber pages)
{
    Extent *taken = palloc(sizeof(Extent) * (layout->count + 2));
    BlockNumber first = 1;
    int count = 0;

    taken[count++] = layout->meta.directory;
    if (layout->meta.tail.extent.first != InvalidBlockNumber)
        taken[count++] =
            (Extent){.first = layout->meta.tail.extent.first, .size = TAIL_PAGES * PAYLOAD_SIZE};
    for (int i = 0; i < layout->count; i++)
        taken[count++] = layout->segments[i].extent;
    host_sort(taken, count, sizeof(Extent), compare_first_blocks);
    for (int i = 0; i < count && taken[i].first < (uint64) first + pages; i++)
        first = Max(first, taken[i].first + pages_for(taken[i].size));
    pfree(taken);
    return first;
}

Extent layout_allocate(Layout *layout, size_t size)
{
    return (Extent){.generation = ++layout->meta.last_generation,
                    .first = size ? find_room(layout, pages_for(size)) : 0,
                    .size = size};
}

void layout_add(Layout *layout, const Segment *segment)
{
    layout->segments = repalloc(layout->segments, sizeof(Segment) * (layout->count + 1));
    layout->segments[layout->count++] = *segment;
}

static void start_empty_tail(Layout *layout)
{
    Tail *tail = &layout->meta.tail;

    /* A build places the tail last, where it takes no room until it is used. */
    if (tail->extent.first == InvalidBlockNumber)
        tail->extent.first = find_room(layout, TAIL_PAGES);
    tail->extent.generation = ++layout->meta.last_generation;
    tail->extent.size = 0;
    tail->is_mixed = false;
    for (const Segment *segment = layout->segments; segment < layout->segments + layout->count;
         segment++)
        tail->is_mixed |= segment->dimensions != 0 && segment->dimensions != tail->dimensions;
}

void layout_publish(Layout *layout, const Bitmapset *dropped, bool empties_tail)
{
    Meta *meta = &layout->meta;
    size_t size = sizeof(Segment) * (layout->count - bms_num_members(dropped));
    /* The dropped segments still count as taken, so that a crash now would lose nothing. */
    ExtentWriter writer = {.index = layout->index, .extent = layout_allocate(layout, size)};
    int kept = 0;

    for (int i = 0; i < layout->count; i++)
        if (!bms_is_member(i, dropped))
            layout->segments[kept++] = layout->segments[i];
    layout->count = kept;
    extent_write(&writer, layout->segments, size);
    meta->directory = writer.extent;
    meta->version = INDEX_FORMAT_VERSION;
    if (empties_tail)
        start_empty_tail(layout);
    meta_update(layout->index, meta, offsetof(Meta, version),
                empties_tail ? sizeof(Meta) : offsetof(Meta, tail));
}
