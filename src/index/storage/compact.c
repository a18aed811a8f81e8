#include "index/storage/compact.h"

#include "index/pause.h"
#include "index/storage/merge.h"
#include "index/storage/publish.h"
#include "index/storage/space.h"

#define LEAST_FREE_SHARE 32
#define LEAST_FREE_PAGES 32

/* Whether it is worth moving up to so many pages to win back the free ones. */
static bool is_worth_moving(BlockNumber pages, BlockNumber free_pages)
{
    return free_pages >= Max(pages / LEAST_FREE_SHARE, LEAST_FREE_PAGES);
}

bool compaction_begin(Relation index)
{
    Layout layout;

    job_lock(index, JOB_MERGE);
    layout_read(&layout, index, NULL);

    /* The log's last extent and the directory could hold the end of the file, or split a gap. */
    bool has_begun =
        is_worth_moving(RelationGetNumberOfBlocks(index), layout_free_pages(&layout)) &&
        publish_change(index, &(LayoutChange){.job = JOB_MERGE, .ends_log_extent = true});

    job_unlock(index, JOB_MERGE);
    return has_begun;
}

/* NULL if the block is in no segment. */
static const Segment *segment_at(const Layout *layout, BlockNumber block)
{
    for (int i = 0; i < layout->count; i++) {
        PageRange pages = extent_pages(&layout->segments[i].extent);

        if (pages.first <= block && block < pages.end)
            return &layout->segments[i];
    }
    return NULL;
}

/* A segment goes to the first gap that is large enough, or else to the end of the file. */
static const Segment *segment_to_move(const Layout *layout)
{
    FreeSpace space = layout_free_space(layout);
    const Segment *last = segment_at(layout, space.end - 1);
    const Segment *behind_gap = NULL;

    for (const PageRange *gap = space.gaps; last && gap < space.gaps + space.count; gap++) {
        if (range_size(*gap) >= pages_for(last->extent.size))
            return last;
        /* Moving this one away widens the gap, so that the next step can move it back. */
        if (!behind_gap && is_worth_moving(space.end - gap->end, range_size(*gap)))
            behind_gap = segment_at(layout, gap->end);
    }
    return behind_gap;
}

static bool move_segment(Layout *layout, const Segment *segment)
{
    LayoutChange change = {.job = JOB_MERGE};
    Segment moved = *segment;

    if (!reserve_extent(layout->index, JOB_MERGE, true, &moved.extent))
        return false;

    ExtentWriter out = {.index = layout->index, .extent = moved.extent};
    char payload[PAYLOAD_SIZE];

    segment_open(layout, segment);
    while (out.written < moved.extent.size) {
        size_t size = Min(moved.extent.size - out.written, PAYLOAD_SIZE);

        reader_copy(&layout->reader, out.written, size, payload);
        extent_write(&out, payload, size);
    }
    pause_at(PAUSE_SEGMENT_COPIED);
    bytes_append(&change.dropped, segment, sizeof(Segment));
    bytes_append(&change.added, &moved, sizeof(Segment));
    return publish_change(layout->index, &change);
}

bool compaction_step(Relation index)
{
    Layout layout;

    job_lock(index, JOB_MERGE);
    layout_read(&layout, index, NULL);

    const Segment *segment = segment_to_move(&layout);
    bool has_moved = segment && move_segment(&layout, segment);

    job_unlock(index, JOB_MERGE);
    return has_moved;
}
