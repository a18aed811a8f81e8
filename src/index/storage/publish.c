/* There is no free list: a page is free if nothing in the layout covers it. */
#include "index/storage/publish.h"

#include "core/base/host.h"
#include "index/storage/row_log.h"

/* A new extent of the log is up to this share of the file, which keeps the directory short. */
#define LOG_EXTENT_SHARE 32
#define LEAST_LOG_PAGES 16
#define MOST_LOG_PAGES 512

/* A row that does not fit leaves a gap, which this keeps small beside the extent. */
#define LEAST_ROWS_IN_EXTENT 8

static void add_range(Bytes *ranges, BlockNumber first, BlockNumber end)
{
    bytes_append(ranges, &(PageRange){.first = first, .end = end}, sizeof(PageRange));
}

static void add_extent(Bytes *ranges, const Extent *extent)
{
    add_range(ranges, extent->first, extent->first + pages_for(extent->size));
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

/* Lists the pages in use. If `is_used` is given, it marks the extents of the log that have any. */
static Bytes list_used_pages(const Layout *layout, bool *is_used)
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

static size_t sort_ranges(Bytes *ranges)
{
    size_t count = ranges->size / sizeof(PageRange);

    host_sort(ranges->data, count, sizeof(PageRange), compare_ranges);
    return count;
}

/*
 * Takes up to `most` pages from the first gap that has at least `least`, or else from the end of
 * the file, and adds them to `used`.
 */
static PageRange take_some_room(Bytes *used, BlockNumber least, BlockNumber most)
{
    size_t count = sort_ranges(used);
    const PageRange *next = (const PageRange *) used->data;
    const PageRange *end = next + count;
    PageRange room = {};

    for (; next < end && next->first < (uint64) room.first + least; next++)
        room.first = Max(room.first, next->end);
    room.end = room.first + (next < end ? Min(most, next->first - room.first) : most);
    add_range(used, room.first, room.end);
    return room;
}

static PageRange take_room(Bytes *used, BlockNumber pages)
{
    return take_some_room(used, pages, pages);
}

BlockNumber layout_used_pages(const Layout *layout)
{
    Bytes used = list_used_pages(layout, NULL);
    size_t count = sort_ranges(&used);
    const PageRange *ranges = (const PageRange *) used.data;
    BlockNumber pages = 0;

    for (BlockNumber i = 0, end = 0; i < count; end = Max(end, ranges[i].end), i++)
        pages += ranges[i].end > end ? ranges[i].end - Max(ranges[i].first, end) : 0;
    return pages;
}

/*
 * The file grows before its pages are reserved, and without the metapage's lock. Otherwise an
 * insert that needs the next page would have to extend the file over all of a large segment.
 */
bool reserve_extent(Relation index, WriteJob job, bool is_first, Extent *extent)
{
    for (;;) {
        Layout layout;
        Buffer metapage = layout_lock(&layout, index);
        PageRange *reserved = &layout.meta.reserved[job];

        if (is_first)
            *reserved = (PageRange){};

        Bytes used = list_used_pages(&layout, NULL);
        PageRange room = take_room(&used, pages_for(extent->size));

        if (room.end <= RelationGetNumberOfBlocks(index)) {
            *reserved = is_first ? room
                                 : (PageRange){.first = Min(room.first, reserved->first),
                                               .end = Max(room.end, reserved->end)};
            extent->first = room.first;
            extent->generation = ++layout.meta.last_generation;
            meta_write_and_release(index, metapage, &layout.meta);
            return true;
        }
        UnlockReleaseBuffer(metapage);
        if (!index_try_extending(index, room.end))
            return false;
    }
}

static void replace_segments(Layout *layout, const LayoutChange *change)
{
    const Segment *dropped = (const Segment *) change->dropped.data;
    size_t to_drop = change->dropped.size / sizeof(Segment);
    size_t added = change->added.size / sizeof(Segment);
    Segment *segments = palloc(sizeof(Segment) * (layout->count + added));
    int count = 0;

    for (int i = 0; i < layout->count; i++) {
        if (to_drop > 0 && layout->segments[i].published == dropped->published)
            dropped++, to_drop--;
        else
            segments[count++] = layout->segments[i];
    }
    Assert(to_drop == 0);
    for (size_t i = 0; i < added; i++) {
        segments[count] = ((const Segment *) change->added.data)[i];
        segments[count++].published = ++layout->meta.last_generation;
    }
    layout->segments = segments;
    layout->count = count;
}

static void review_dimensions(Layout *layout)
{
    Tail *tail = &layout->meta.tail;

    /* An index that has been emptied takes any dimensions again. */
    if (layout->count == 0 && tail_size(tail) == 0)
        tail->dimensions = 0;
    tail->is_mixed = tail->start < tail->changed_at;
    for (int i = 0; i < layout->count; i++)
        tail->is_mixed |= layout->segments[i].dimensions != 0 &&
                          layout->segments[i].dimensions != tail->dimensions;
}

/* The first `log_count` extents of the log go into it, if they are still in use. */
static Bytes make_directory(const Layout *layout, int log_count)
{
    bool *is_used = palloc0(layout->log_count);
    Bytes directory = {};

    list_used_pages(layout, is_used);
    bytes_append(&directory, layout->segments, sizeof(Segment) * layout->count);
    for (int i = 0; i < log_count; i++)
        if (is_used[i])
            bytes_append(&directory, &layout->log[i], sizeof(LogExtent));
    return directory;
}

static void start_log_extent(Layout *layout, Bytes *used, size_t row_size)
{
    Tail *tail = &layout->meta.tail;
    BlockNumber least =
        Max(Min(Max(pages_for(row_size * LEAST_ROWS_IN_EXTENT), LEAST_LOG_PAGES), MOST_LOG_PAGES),
            pages_for(row_size));
    BlockNumber share =
        Min(RelationGetNumberOfBlocks(layout->index) / LOG_EXTENT_SHARE, MOST_LOG_PAGES);
    /* Only the log can use the small gaps, since a segment has to lie in one piece. */
    PageRange room = take_some_room(used, least, Max(least, share));

    tail->extent_start = tail_end(tail);
    tail->extent = (Extent){.generation = ++layout->meta.last_generation, .first = room.first};
    tail->capacity = (room.end - room.first) * PAYLOAD_SIZE;
}

/*
 * Makes the change, or else starts an extent for a row of that size. Returns 0, or the number of
 * pages that the file must have first.
 */
static BlockNumber try_publishing(Relation index, const LayoutChange *change, size_t row_size)
{
    Layout layout;
    Buffer metapage = layout_lock(&layout, index);
    Meta *meta = &layout.meta;

    if (!change && tail_has_room(&meta->tail, row_size)) {
        UnlockReleaseBuffer(metapage);
        return 0;
    }

    /* What the change drops still counts as used, so that a crash now would lose nothing. */
    Bytes used = list_used_pages(&layout, NULL);

    if (change) {
        for (size_t at = 0; at < change->added.size; at += sizeof(Segment))
            add_extent(&used, &((const Segment *) (change->added.data + at))->extent);
        replace_segments(&layout, change);
        meta->reserved[change->job] = (PageRange){};
        meta->tail.start = Max(meta->tail.start, change->tail_start);
        meta->tail.dimensions = Max(meta->tail.dimensions, change->dimensions);
        review_dimensions(&layout);
    }

    Bytes directory = make_directory(&layout, layout.log_count - (change != NULL));
    PageRange room = take_room(&used, pages_for(directory.size));

    if (room.end > RelationGetNumberOfBlocks(index)) {
        UnlockReleaseBuffer(metapage);
        return room.end;
    }
    meta->version = INDEX_FORMAT_VERSION;
    meta->segments = layout.count;
    meta->directory = (Extent){
        .generation = ++meta->last_generation, .first = room.first, .size = directory.size};
    extent_write(&(ExtentWriter){.index = index, .extent = meta->directory}, directory.data,
                 directory.size);
    if (!change)
        start_log_extent(&layout, &used, row_size);
    meta_write_and_release(index, metapage, meta);
    return 0;
}

bool publish_change(Relation index, const LayoutChange *change)
{
    for (BlockNumber pages; (pages = try_publishing(index, change, 0)) > 0;)
        if (!index_try_extending(index, pages))
            return false;
    return true;
}

static void publish_or_fail(Relation index, const LayoutChange *change, size_t row_size)
{
    for (BlockNumber pages; (pages = try_publishing(index, change, row_size)) > 0;)
        index_extend(index, MAIN_FORKNUM, pages);
}

void publish_build(Relation index, const LayoutChange *change)
{
    publish_or_fail(index, change, 0);
}

void publish_log_extent(Relation index, size_t row_size)
{
    publish_or_fail(index, NULL, row_size);
}
