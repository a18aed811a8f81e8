#include "index/storage/layout.h"

#include "core/base/host.h"

void layout_read(Layout *layout, Relation index, ValueKind kind, jmp_buf *on_reuse)
{
    *layout = (Layout){index, kind, meta_read(index)};
    layout->count = (int) (layout->meta.directory.size / sizeof(Segment));
    layout->segments = palloc(layout->meta.directory.size);
    reader_init(&layout->reader, index, on_reuse);
    layout->reader.last_generation = layout->meta.last_generation;
    reader_open(&layout->reader, &layout->meta.directory, NULL);
    reader_copy(&layout->reader, 0, layout->meta.directory.size, layout->segments);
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

    reader_open(&layout->reader, tail, NULL);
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
        taken[count++] = (Extent){0, layout->meta.tail.extent.first, TAIL_PAGES * PAYLOAD_SIZE};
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
    return (Extent){++layout->meta.last_generation, size ? find_room(layout, pages_for(size)) : 0,
                    size};
}

void layout_add(Layout *layout, const Segment *segment)
{
    layout->segments = repalloc(layout->segments, sizeof(Segment) * (layout->count + 1));
    layout->segments[layout->count++] = *segment;
}

void layout_publish(Layout *layout, bool empties_tail)
{
    Meta *meta = &layout->meta;
    int kept = 0;

    for (int i = 0; i < layout->count; i++)
        kept += !layout->segments[i].is_dropped;

    /* What is being dropped still counts as taken, so a crash now would lose nothing. */
    ExtentWriter writer = {layout->index, layout_allocate(layout, sizeof(Segment) * kept)};

    kept = 0;
    for (int i = 0; i < layout->count; i++)
        if (!layout->segments[i].is_dropped)
            layout->segments[kept++] = layout->segments[i];
    layout->count = kept;
    extent_write(&writer, layout->segments, sizeof(Segment) * kept);
    meta->directory = writer.extent;

    if (empties_tail) {
        /* A build places the tail last, where it takes no room until it is used. */
        if (meta->tail.extent.first == InvalidBlockNumber)
            meta->tail.extent.first = find_room(layout, TAIL_PAGES);
        meta->tail.extent = (Extent){++meta->last_generation, meta->tail.extent.first, 0};
    }
    meta_update(layout->index, meta, offsetof(Meta, last_generation),
                empties_tail ? sizeof(Meta) : offsetof(Meta, tail));
}
