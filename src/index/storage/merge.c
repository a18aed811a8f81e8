#include "index/storage/merge.h"

#include "index/pause.h"
#include "index/storage/publish.h"

/* Segments are merged so many at a time, so a summary is rewritten once for each power of this. */
#define FAN_IN 7

/*
 * The tail is full at so many rows, within these sizes. A summary of fewer rows would be mostly
 * overhead. The tail also grows with the directory, which each seal writes anew.
 */
#define TAIL_ROWS 64
#define LEAST_TAIL_SIZE ((size_t) 128 << 10)
#define MOST_TAIL_SIZE ((size_t) 2 << 20)
#define TAIL_SIZE_OVER_DIRECTORY 16

#define FIRST_LEVEL_SIZE (3 * LEAST_TAIL_SIZE)

/*
 * These limit how long one insert can take. Larger merges are left to VACUUM. A lossless summary
 * sorts every number, which takes longer than coding it.
 */
#define MOST_BYTES_FOR_INSERT ((size_t) 12 << 20)
#define MOST_SORTED_BYTES_FOR_INSERT ((size_t) 4 << 20)
#define MOST_ROWS_FOR_INSERT 36864

#define MOST_DEAD_SHARE 0.1

/* Who writes a segment decides how large it may be. */
typedef enum Cause {
    BY_INSERT,
    BY_VACUUM
} Cause;

static Budget budget_of(const Layout *layout, Cause cause)
{
    size_t most_bytes = insert_writes_lossless(layout->kind, layout->meta.tail.dimensions)
                            ? MOST_SORTED_BYTES_FOR_INSERT
                            : MOST_BYTES_FOR_INSERT;

    return cause == BY_INSERT
               ? (Budget){.bytes = Min(segment_budget(), most_bytes), .rows = MOST_ROWS_FOR_INSERT}
               : (Budget){.bytes = segment_budget(), .rows = MAX_SEGMENT_ROWS};
}

typedef struct JobWriter {
    SegmentWriter writer;
    WriteJob job;
} JobWriter;

static bool reserve(SegmentWriter *writer, Extent *extent)
{
    return reserve_extent(writer->index, ((JobWriter *) writer)->job, writer->written.size == 0,
                          extent);
}

/*
 * Writes the batch, whose rows lie in that part of the log if it is not empty, and publishes it.
 * `earlier` is as in a SegmentWriter.
 */
static bool write_and_publish(const Layout *layout, const Bytes *batch, Cause cause,
                              uint64 log_start, uint64 log_end, Extent earlier,
                              LayoutChange *change)
{
    /*
     * Records are copied once enough of their part of the log is dead, which frees that part.
     * VACUUM always copies them, or the log would split the space that it frees into gaps too small
     * to use.
     */
    bool stays_in_log =
        cause == BY_INSERT &&
        (double) batch->size >= (1 - MOST_DEAD_SHARE) * (double) (log_end - log_start);
    JobWriter job = {.writer = {.index = layout->index,
                                .budget = budget_of(layout, cause),
                                .expects_merge = cause == BY_INSERT,
                                .log_start = log_start,
                                .log_size = stays_in_log ? log_end - log_start : 0,
                                .earlier = earlier,
                                .allocate = reserve},
                     .job = change->job};

    if (!segments_write(&job.writer, batch))
        return false;
    pause_at(change->job == JOB_SEAL ? PAUSE_SEAL_WRITTEN : PAUSE_MERGE_WRITTEN);
    change->added = job.writer.written;
    return publish_change(layout->index, change);
}

/* The caller holds the lock of JOB_SEAL. */
static bool seal(Layout *layout, Cause cause)
{
    uint64 start = layout->meta.tail.start;
    LayoutChange change = {.job = JOB_SEAL, .tail_start = start};
    Bytes batch = {};
    bool has_sealed =
        log_read_tail(layout, &change.tail_start, budget_of(layout, cause).bytes, &batch) &&
        write_and_publish(layout, &batch, cause, start, change.tail_start, (Extent){}, &change);

    bytes_free(&batch);
    return has_sealed;
}

/* Segments that will fit into one. */
typedef struct Group {
    Cause cause;
    Bitmapset *members;
    uint64 rows;
    size_t batch_size;
    uint32 dimensions;
} Group;

static bool try_adding(Group *group, const Layout *layout, int number, double live_share)
{
    const Segment *segment = &layout->segments[number];
    Budget budget = budget_of(layout, group->cause);
    uint64 rows = group->rows + (uint64) ceil(segment->rows * live_share);
    size_t batch_size = group->batch_size + (size_t) (segment->batch_size * live_share);

    if (group->members && (rows > budget.rows || batch_size > budget.bytes ||
                           !dimensions_agree(group->dimensions, segment->dimensions)))
        return false;
    group->members = bms_add_member(group->members, number);
    group->rows = rows;
    group->batch_size = batch_size;
    group->dimensions = Max(group->dimensions, segment->dimensions);
    return true;
}

/* The latest segment that is at least half as large. What was fitted to fewer rows is poorer. */
static Extent latest_like(const Layout *layout, const Group *group)
{
    for (int i = layout->count - 1; i >= 0; i--)
        if (segment_summarized(layout, &layout->segments[i]) > group->rows / 2)
            return layout->segments[i].extent;
    return (Extent){};
}

/* The caller holds the lock of JOB_MERGE. */
static bool merge_group(Layout *layout, const Group *group)
{
    LayoutChange change = {.job = JOB_MERGE};
    uint64 log_start = PG_UINT64_MAX;
    uint64 log_end = 0;
    bool is_in_log = true;
    Bytes batch = {};

    bytes_reserve(&batch, group->batch_size);
    for (int i = -1; (i = bms_next_member(group->members, i)) >= 0;) {
        const Segment *segment = &layout->segments[i];

        segment_read_rows(layout, segment, &batch);
        bytes_append(&change.dropped, segment, sizeof(Segment));
        is_in_log &= segment->records == RECORDS_IN_LOG && !segment_needs_table(layout, segment);
        log_start = Min(log_start, segment->log_start);
        log_end = Max(log_end, segment->log_start + segment->log_size);
    }

    bool has_merged =
        write_and_publish(layout, &batch, group->cause, log_start, is_in_log ? log_end : log_start,
                          latest_like(layout, group), &change);

    bytes_free(&batch);
    return has_merged;
}

/* A segment's level is how often its rows have been merged, going by its size; -1 if it is full. */
static int level_of(const Layout *layout, const Segment *segment, Cause cause)
{
    int level = 0;

    for (size_t size = FIRST_LEVEL_SIZE; size < segment->batch_size; size *= FAN_IN)
        level++;
    /* Reading the table is too slow for an insert, and is left to VACUUM. */
    return segment_is_small(segment, budget_of(layout, cause)) &&
                   !segment_needs_table(layout, segment)
               ? level
               : -1;
}

/* Merges the segments of one level, if there are enough of them. */
static bool merge_level(Layout *layout, int level)
{
    Group group = {.cause = BY_INSERT, .dimensions = layout->meta.tail.dimensions};
    bool is_full = false;

    for (int i = 0; i < layout->count && !is_full; i++)
        if (level_of(layout, &layout->segments[i], BY_INSERT) == level &&
            dimensions_agree(layout->segments[i].dimensions, group.dimensions))
            is_full = !try_adding(&group, layout, i, 1);
    if (!is_full && bms_num_members(group.members) < FAN_IN)
        return false;
    merge_group(layout, &group);
    return true;
}

static bool tail_is_full(const Meta *meta, size_t row_size)
{
    size_t by_rows = Max(Min(row_size * TAIL_ROWS, MOST_TAIL_SIZE), LEAST_TAIL_SIZE);

    return tail_size(&meta->tail) >=
           Max(by_rows, (size_t) meta->directory.size * TAIL_SIZE_OVER_DIRECTORY);
}

void merge_after_insert(Relation index, const Meta *meta, size_t row_size)
{
    size_t used = meta->tail.extent.size;
    Layout layout;

    /* While another backend seals, only one insert for each page asks for the lock. */
    if (pages_for(used) == pages_for(used - row_size) || !tail_is_full(meta, row_size) ||
        !ConditionalLockPage(index, JOB_SEAL, ExclusiveLock))
        return;
    layout_read(&layout, index, NULL);

    size_t budget = budget_of(&layout, BY_INSERT).bytes;
    bool has_sealed = tail_is_full(&layout.meta, row_size) && seal(&layout, BY_INSERT);

    job_unlock(index, JOB_SEAL);
    /* A tail that had fallen far behind was work enough for one insert. */
    if (!has_sealed || tail_size(&layout.meta.tail) > budget / 2 ||
        !ConditionalLockPage(index, JOB_MERGE, ExclusiveLock))
        return;
    layout_read(&layout, index, NULL);
    for (size_t level = 0, size = LEAST_TAIL_SIZE; level == 0 || size < budget;
         level++, size *= FAN_IN)
        if (merge_level(&layout, (int) level))
            break;
    job_unlock(index, JOB_MERGE);
}

bool seal_for_vacuum(Relation index, uint64 position)
{
    Layout layout;

    job_lock(index, JOB_SEAL);
    layout_read(&layout, index, NULL);

    bool has_sealed = layout.meta.tail.start < position && seal(&layout, BY_VACUUM);

    job_unlock(index, JOB_SEAL);
    return has_sealed;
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

/* A segment's part of the log also holds the rows that earlier merges have left out. */
static bool is_mostly_live(const Segment *segment, double live_share)
{
    return segment->batch_size * live_share >=
           (1 - MOST_DEAD_SHARE) * Max(segment->batch_size, segment->log_size);
}

static bool lacks_best_summary(const Layout *layout, const Segment *segment)
{
    return segment_is_outdated(layout, segment) ||
           (segment->records != RECORDS_IN_SUMMARY &&
            could_be_lossless(layout->kind, segment->dimensions));
}

/* The next segment that VACUUM has to look at, or -1. */
static int next_to_check(const Layout *layout, const VacuumMerge *state)
{
    for (int i = 0; i < layout->count; i++)
        if (layout->segments[i].published > state->checked)
            return i;
    return -1;
}

/* One segment is checked a call, so that inserts can merge in between. */
static Group choose_for_vacuum(Layout *layout, VacuumMerge *state, int checked)
{
    Group group = {.cause = BY_VACUUM};

    if (checked >= 0) {
        const Segment *segment = &layout->segments[checked];
        double share = live_share(layout, segment);

        state->checked = segment->published;
        if (!is_mostly_live(segment, share) || lacks_best_summary(layout, segment))
            try_adding(&group, layout, checked, share);
        /* A segment without live rows is dropped alone, which needs no room on a full disk. */
        if (group.rows == 0)
            return group;
    }
    /* Old segments lie together in the file, so the gap that they leave can take the next group. */
    for (int i = 0; i < layout->count; i++)
        if (i != checked && level_of(layout, &layout->segments[i], BY_VACUUM) >= 0)
            try_adding(&group, layout, i, 1);
    return checked >= 0 || bms_num_members(group.members) > 1 ? group : (Group){};
}

bool merge_for_vacuum(Relation index, VacuumMerge *state)
{
    Layout layout;

    job_lock(index, JOB_MERGE);
    layout_read(&layout, index, NULL);

    int checked = next_to_check(&layout, state);
    Group group = choose_for_vacuum(&layout, state, checked);
    bool tries = group.members && (group.rows == 0 || !state->lacks_room);

    if (tries)
        state->lacks_room = !merge_group(&layout, &group);
    job_unlock(index, JOB_MERGE);
    return checked >= 0 || tries;
}
