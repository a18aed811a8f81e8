#include "index/storage/merge.h"

/* Segments are merged so many at a time, so a row is rewritten once for each power of this. */
#define FAN_IN 8
#define FIRST_LEVEL_SIZE (TAIL_PAGES * PAYLOAD_SIZE * 3)

#define MOST_DEAD_SHARE 0.1

void seal_tail(Relation index, Bytes *batch, uint32 dimensions)
{
    Layout layout;

    index_lock(index, LAYOUT_LOCK);
    layout_read(&layout, index, NULL);
    layout_read_tail(&layout, batch);
    segments_write(&layout, batch);

    Tail old = layout.meta.tail;

    /* An index that has been emptied takes any dimensions again. */
    layout.meta.tail.dimensions = layout.count > 0 ? dimensions : 0;
    if (batch->size > 0 || layout.meta.tail.dimensions != old.dimensions || old.is_mixed)
        layout_publish(&layout, NULL, true);
    index_unlock(index, LAYOUT_LOCK);
}

/* Segments that will fit into one. */
typedef struct Group {
    Bitmapset *members;
    uint64 rows;
    size_t batch_size;
    uint32 dimensions;
} Group;

static bool try_adding(Group *group, const Layout *layout, int number, double live_share)
{
    const Segment *segment = &layout->segments[number];
    uint64 rows = group->rows + (uint64) ceil(segment->rows * live_share);
    size_t batch_size = group->batch_size + (size_t) (segment->batch_size * live_share);

    if (group->members && (rows > MAX_SEGMENT_ROWS || batch_size > segment_budget() ||
                           !dimensions_agree(group->dimensions, segment->dimensions)))
        return false;
    *group = (Group){.members = bms_add_member(group->members, number),
                     .rows = rows,
                     .batch_size = batch_size,
                     .dimensions = Max(group->dimensions, segment->dimensions)};
    return true;
}

static void merge_group(Layout *layout, const Group *group)
{
    Bytes batch = {0};

    bytes_reserve(&batch, group->batch_size);
    for (int i = -1; (i = bms_next_member(group->members, i)) >= 0;)
        segment_read_rows(layout, &layout->segments[i], &batch);
    segments_write(layout, &batch);
    layout_publish(layout, group->members, false);
    bytes_free(&batch);
}

/* A segment's level is how often its rows have been merged, going by its size; -1 if it is full. */
static int level_of(const Layout *layout, const Segment *segment)
{
    int level = 0;

    for (size_t size = FIRST_LEVEL_SIZE; size < segment->batch_size; size *= FAN_IN)
        level++;
    /* Reading the table is too slow for an insert, and is left to VACUUM. */
    return segment_is_small(segment) && !segment_needs_table(layout, segment) ? level : -1;
}

/* Merges the segments that are like the newest, if there are enough of them. */
static bool merge_newest(Layout *layout)
{
    const Segment *newest = &layout->segments[layout->count - 1];
    int level = level_of(layout, newest);
    Group group = {0};
    bool is_full = false;

    for (int i = 0; i < layout->count && level >= 0; i++)
        if (level_of(layout, &layout->segments[i]) == level &&
            dimensions_agree(layout->segments[i].dimensions,
                             Max(group.dimensions, newest->dimensions)))
            is_full |= !try_adding(&group, layout, i, 1);
    if (!is_full && bms_num_members(group.members) < FAN_IN)
        return false;
    merge_group(layout, &group);
    return true;
}

void merge_after_seal(Relation index)
{
    Layout layout;

    /* Skip the merge if another backend holds the layout; a later seal will come back to it. */
    if (!ConditionalLockPage(index, LAYOUT_LOCK, ExclusiveLock))
        return;
    layout_read(&layout, index, NULL);
    for (int before = INT_MAX; layout.count > 0 && layout.count < before;) {
        before = layout.count;
        if (!merge_newest(&layout))
            break;
    }
    index_unlock(index, LAYOUT_LOCK);
}

static double live_share(Layout *layout, const Segment *segment)
{
    RowEntry *entries = segment_read_table(layout, segment);
    uint32 live = 0;

    for (uint32 i = 0; i < segment->rows; i++)
        live += row_is_live(&entries[i]);
    pfree(entries);
    return (double) live / segment->rows;
}

/* The next segment that VACUUM has to look at, or -1. */
static int next_to_check(const Layout *layout, const VacuumMerge *state)
{
    for (int i = 0; i < layout->count; i++)
        if (layout->segments[i].extent.generation > state->checked &&
            (state->has_deleted || segment_is_outdated(layout, &layout->segments[i])))
            return i;
    return -1;
}

bool merge_for_vacuum(Relation index, VacuumMerge *state)
{
    Layout layout;
    Group group = {0};
    bool must_rewrite = false;

    index_lock(index, LAYOUT_LOCK);
    layout_read(&layout, index, NULL);

    /* One segment a call, so that the lock is soon free again. */
    int checked = next_to_check(&layout, state);

    if (checked >= 0) {
        const Segment *segment = &layout.segments[checked];
        double share = live_share(&layout, segment);

        state->checked = segment->extent.generation;
        must_rewrite = share < 1 - MOST_DEAD_SHARE || segment_is_outdated(&layout, segment);
        if (must_rewrite)
            try_adding(&group, &layout, checked, share);
    }
    for (int i = layout.count - 1; i >= 0 && (must_rewrite || checked < 0); i--)
        if (i != checked && level_of(&layout, &layout.segments[i]) >= 0)
            try_adding(&group, &layout, i, 1);

    bool merges = bms_num_members(group.members) > 1;

    if (must_rewrite || merges)
        merge_group(&layout, &group);
    index_unlock(index, LAYOUT_LOCK);
    return checked >= 0 || merges;
}
