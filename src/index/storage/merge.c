#include "index/storage/merge.h"

/* Each row is rewritten about once for each power of this between a tail and a full segment. */
#define FAN_IN 8
#define FIRST_LEVEL_SIZE (TAIL_PAGES * PAYLOAD_SIZE * 3)

#define MOST_DEAD_SHARE 0.1

void seal_tail(Relation index, ValueKind kind, Bytes *batch, uint32 shape)
{
    Layout layout;

    index_lock(index, LAYOUT_LOCK);
    layout_read(&layout, index, kind, NULL);
    layout_read_tail(&layout, batch);
    layout.meta.tail.shape = shape;
    if (batch->size > 0)
        segment_write(&layout, batch);
    /* An index that has been emptied takes any shape again. */
    if (layout.count == 0)
        layout.meta.tail.shape = 0;
    if (batch->size > 0 || layout.meta.tail.shape != shape)
        layout_publish(&layout, true);
    index_unlock(index, LAYOUT_LOCK);
}

/* Segments that will fit into one. */
typedef struct Group {
    int count;
    uint64 rows;
    size_t batch_size;
} Group;

static bool try_adding(Group *group, Segment *segment, double live_share)
{
    uint64 rows = group->rows + (uint64) ceil(segment->rows * live_share);
    size_t batch_size = group->batch_size + (size_t) (segment->batch_size * live_share);

    if (group->count > 0 && (rows > MAX_SEGMENT_ROWS || batch_size > segment_budget()))
        return false;
    *group = (Group){group->count + 1, rows, batch_size};
    segment->is_dropped = true;
    return true;
}

static void forget_group(Layout *layout)
{
    for (int i = 0; i < layout->count; i++)
        layout->segments[i].is_dropped = false;
}

static void merge_group(Layout *layout, const Group *group)
{
    Bytes batch = {0};

    bytes_reserve(&batch, group->batch_size);
    for (int i = 0; i < layout->count; i++)
        if (layout->segments[i].is_dropped)
            segment_read_rows(layout, &layout->segments[i], &batch);
    if (batch.size > 0)
        segment_write(layout, &batch);
    layout_publish(layout, false);
    bytes_free(&batch);
}

/* -1 for a segment that is large enough. */
static int level_of(const Segment *segment)
{
    int level = 0;

    for (size_t size = FIRST_LEVEL_SIZE; size < segment->batch_size; size *= FAN_IN)
        level++;
    return segment_is_small(segment) ? level : -1;
}

static bool merge_level(Layout *layout, int level)
{
    Group group = {0};
    bool is_full = false;

    for (int i = 0; i < layout->count; i++)
        if (level_of(&layout->segments[i]) == level)
            is_full |= !try_adding(&group, &layout->segments[i], 1);
    if (!is_full && group.count < FAN_IN) {
        forget_group(layout);
        return false;
    }
    merge_group(layout, &group);
    return true;
}

void merge_equals(Relation index, ValueKind kind)
{
    Layout layout;

    /* Whoever has the lock can do without company; a later seal will come back to this. */
    if (!ConditionalLockPage(index, LAYOUT_LOCK, ExclusiveLock))
        return;
    layout_read(&layout, index, kind, NULL);
    while (layout.count > 0) {
        int level = level_of(&layout.segments[layout.count - 1]);

        if (level < 0 || !merge_level(&layout, level))
            break;
    }
    index_unlock(index, LAYOUT_LOCK);
}

static double live_share(Layout *layout, const Segment *segment)
{
    RowEntry *table = segment_read_table(layout, segment);
    uint32 live = 0;

    for (uint32 i = 0; i < segment->rows; i++)
        live += row_is_live(&table[i]);
    pfree(table);
    return (double) live / segment->rows;
}

bool merge_for_vacuum(Relation index, ValueKind kind, uint64 *checked)
{
    Layout layout;
    Group group = {0};
    bool has_dead = false;
    bool is_checking = false;

    index_lock(index, LAYOUT_LOCK);
    layout_read(&layout, index, kind, NULL);
    /* One segment a call, so that the lock is soon free again. */
    for (int i = 0; i < layout.count && !is_checking; i++) {
        Segment *segment = &layout.segments[i];

        is_checking = segment->extent.generation > *checked;
        if (is_checking) {
            double share = live_share(&layout, segment);

            *checked = segment->extent.generation;
            has_dead = share < 1 - MOST_DEAD_SHARE && try_adding(&group, segment, share);
        }
    }
    for (int i = layout.count - 1; i >= 0 && (has_dead || !is_checking); i--)
        if (!layout.segments[i].is_dropped && segment_is_small(&layout.segments[i]))
            try_adding(&group, &layout.segments[i], 1);
    if (has_dead || group.count > 1)
        merge_group(&layout, &group);
    index_unlock(index, LAYOUT_LOCK);
    return is_checking || group.count > 1;
}
