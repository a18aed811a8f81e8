#include "index/storage/publish.h"

#include "index/storage/space.h"

/* A new extent of the log is up to this share of the file, which keeps the directory short. */
#define LOG_EXTENT_SHARE 32
#define LEAST_LOG_PAGES 16
#define MOST_LOG_PAGES 512

/* A row that does not fit leaves a gap, which this keeps small beside the extent. */
#define LEAST_ROWS_IN_EXTENT 8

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

static void end_log_extent(Tail *tail)
{
    tail->extent_start = tail_end(tail);
    tail->extent = (Extent){};
    tail->capacity = 0;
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

    bool ends_log_extent = !change || change->ends_log_extent;
    Bytes directory = make_directory(&layout, layout.log_count - !ends_log_extent);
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
    if (ends_log_extent)
        end_log_extent(&meta->tail);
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
