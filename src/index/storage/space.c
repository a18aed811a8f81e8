#include "index/storage/space.h"

#include "core/base/host.h"
#include "index/storage/row_log.h"

static void add_range(Bytes *ranges, BlockNumber first, BlockNumber end)
{
    if (first < end)
        bytes_append(ranges, &(PageRange){.first = first, .end = end}, sizeof(PageRange));
}

void add_extent(Bytes *used, const Extent *extent)
{
    add_range(used, extent->first, extent_pages(extent).end);
}

static void add_log_part(Bytes *ranges, const Layout *layout, uint64 from, uint64 to, bool *is_used)
{
    for (const LogExtent *part = log_extent_at(layout, from);
         from < to && part < layout->log + layout->log_count && part->start < to; part++) {
        add_range(ranges,
                  part->extent.first + (Max(from, part->start) - part->start) / PAYLOAD_SIZE,
                  part->extent.first + pages_for(Min(to - part->start, part->extent.size)));
        if (is_used)
            is_used[part - layout->log] = true;
    }
}

Bytes list_used_pages(const Layout *layout, bool *is_used)
{
    const Meta *meta = &layout->meta;
    Bytes ranges = {};

    bytes_append(&ranges, meta->reserved, sizeof(meta->reserved));
    add_range(&ranges, 0, 1);
    add_extent(&ranges, &meta->directory);
    add_extent(&ranges, &(Extent){.first = meta->tail.extent.first, .size = meta->tail.capacity});
    add_log_part(&ranges, layout, meta->tail.start, tail_end(&meta->tail), is_used);
    for (const Segment *segment = layout->segments; segment < layout->segments + layout->count;
         segment++) {
        add_extent(&ranges, &segment->extent);
        add_log_part(&ranges, layout, segment->log_start, segment->log_start + segment->log_size,
                     is_used);
    }
    return ranges;
}

static int compare_ranges(const void *a, const void *b)
{
    return THREE_WAY(((const PageRange *) a)->first, ((const PageRange *) b)->first);
}

static FreeSpace find_gaps(Bytes *used)
{
    PageRange *ranges = (PageRange *) used->data;
    size_t count = used->size / sizeof(PageRange);
    PageRange *gaps = palloc(used->size);
    FreeSpace space = {.gaps = gaps};

    host_sort(ranges, count, sizeof(PageRange), compare_ranges);
    for (const PageRange *next = ranges; next < ranges + count; next++) {
        if (next->first > space.end)
            gaps[space.count++] = (PageRange){.first = space.end, .end = next->first};
        space.end = Max(space.end, next->end);
    }
    return space;
}

FreeSpace layout_free_space(const Layout *layout)
{
    Bytes used = list_used_pages(layout, NULL);

    return find_gaps(&used);
}

BlockNumber layout_free_pages(const Layout *layout)
{
    FreeSpace space = layout_free_space(layout);
    /* The file grows into the log's last extent only as rows are appended. */
    BlockNumber pages = Max(RelationGetNumberOfBlocks(layout->index), space.end) - space.end;

    for (size_t i = 0; i < space.count; i++)
        pages += range_size(space.gaps[i]);
    return pages;
}

PageRange take_some_room(Bytes *used, BlockNumber least, BlockNumber most)
{
    if (most == 0)
        return (PageRange){};

    FreeSpace space = find_gaps(used);
    PageRange room = {.first = space.end, .end = space.end + most};

    for (const PageRange *gap = space.gaps; gap < space.gaps + space.count; gap++) {
        if (range_size(*gap) >= least) {
            room = (PageRange){.first = gap->first, .end = Min(gap->first + most, gap->end)};
            break;
        }
    }
    add_range(used, room.first, room.end);
    return room;
}
