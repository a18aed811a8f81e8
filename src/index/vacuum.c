/* VACUUM clears the TIDs of dead rows in place, and then rewrites, merges and moves segments. */
#include "index/am.h"

#include "commands/vacuum.h"
#include "utils/memutils.h"

#include "index/pause.h"
#include "index/storage/compact.h"
#include "index/storage/merge.h"
#include "index/storage/space.h"
#include "index/truncate.h"

typedef struct Deletion {
    IndexBulkDeleteResult *stats;
    IndexBulkDeleteCallback is_dead;
    void *context;
    uint64 done; /* when the last segment that is done was published */
} Deletion;

/* Rows that are sealed later have been here, or are too new to be dead. */
static void delete_from_tail(Deletion *deletion, Relation index)
{
    Layout layout;
    Bytes batch = {};

    job_lock(index, JOB_SEAL);
    layout_read(&layout, index, NULL);
    FOR_EACH_TAIL_PIECE (position, &layout, &batch) {
        FOR_EACH_ROW (row, &batch) {
            bool is_dead = deletion->is_dead((ItemPointer) &row->tid, deletion->context);

            if (is_dead)
                log_clear_row(&layout, position, row);
            deletion->stats->tuples_removed += is_dead;
            deletion->stats->num_index_tuples += !is_dead;
        }
    }
    job_unlock(index, JOB_SEAL);
}

static void delete_from_segment(Deletion *deletion, Layout *layout, const Segment *segment)
{
    RowEntry *table = segment_read_table(layout, segment);

    /* Entries are written back about a page at a time, and only if one of them has changed. */
    for (uint32 first = 0, end; first < segment->rows; first = end) {
        double removed_before = deletion->stats->tuples_removed;

        end = Min(first + PAYLOAD_SIZE / sizeof(RowEntry), segment->rows);
        for (RowEntry *entry = table + first; entry < table + end; entry++) {
            if (row_is_live(entry) && deletion->is_dead(&entry->tid, deletion->context)) {
                entry->tid.ip_posid = InvalidOffsetNumber;
                deletion->stats->tuples_removed++;
            }
            deletion->stats->num_index_tuples += row_is_live(entry);
        }
        if (deletion->stats->tuples_removed > removed_before)
            extent_update(layout->index, &segment->extent, row_entry_at(segment, first),
                          table + first, sizeof(RowEntry) * (end - first), NULL);
    }
    pfree(table);
}

/*
 * Holds off merges for enough rows to outpace any inserts, and for no more. Rows that a merge
 * moves between calls land in a later segment, so none is missed. False at the end.
 */
static bool delete_some(Deletion *deletion, Relation index)
{
    Layout layout;
    int64 rows = 0;
    int next = 0;

    job_lock(index, JOB_MERGE);
    layout_read(&layout, index, NULL);
    for (; next < layout.count && rows < 2 * MAX_SEGMENT_ROWS; next++) {
        const Segment *segment = &layout.segments[next];

        if (segment->published > deletion->done) {
            delete_from_segment(deletion, &layout, segment);
            deletion->done = segment->published;
            rows += segment->rows;
        }
    }
    job_unlock(index, JOB_MERGE);
    return next < layout.count;
}

/* This tells running searches that the rows which they have read may be gone from the table. */
static void advance_generation(Relation index)
{
    Meta meta;
    Buffer metapage = meta_lock(index, &meta);

    meta.last_generation++;
    meta_write_and_release(index, metapage, &meta);
}

static MemoryContext step_memory(void)
{
    return AllocSetContextCreate(CurrentMemoryContext, "similarity vacuum", ALLOCSET_DEFAULT_SIZES);
}

/* Cost-based sleeping is only done here, where no lock is held. */
static void end_step(void)
{
    MemoryContextReset(CurrentMemoryContext);
    VacuumDelayPoint();
}

IndexBulkDeleteResult *similarity_bulkdelete(IndexVacuumInfo *info, IndexBulkDeleteResult *stats,
                                             IndexBulkDeleteCallback is_dead, void *context)
{
    Deletion deletion = {.stats = stats ? stats : palloc0(sizeof(IndexBulkDeleteResult)),
                         .is_dead = is_dead,
                         .context = context};
    MemoryContext caller = MemoryContextSwitchTo(step_memory());

    deletion.stats->num_index_tuples = 0;
    delete_from_tail(&deletion, info->index);
    pause_at(PAUSE_TAIL_VACUUMED);
    while (delete_some(&deletion, info->index))
        end_step();
    advance_generation(info->index);
    MemoryContextDelete(MemoryContextSwitchTo(caller));
    return deletion.stats;
}

static void shrink(Relation index)
{
    if (!vacuum_may_truncate(index) || !compaction_begin(index))
        return;
    /* A segment may move into a gap, and later away and back to close another. */
    for (uint64 steps = 3 * (uint64) meta_read(index).segments; steps > 0 && compaction_step(index);
         steps--)
        end_step();
    truncate_at_commit(index);
}

static void count_pages(Relation index, IndexBulkDeleteResult *stats, bool counts_rows)
{
    Layout layout;

    layout_read(&layout, index, NULL);
    stats->num_index_tuples += counts_rows ? layout_rows(&layout) : 0;
    stats->num_pages = RelationGetNumberOfBlocks(index);
    stats->pages_free = stats->pages_deleted = layout_free_pages(&layout);
}

IndexBulkDeleteResult *similarity_vacuumcleanup(IndexVacuumInfo *info, IndexBulkDeleteResult *stats)
{
    if (info->analyze_only)
        return stats;

    bool has_deleted = stats != NULL;
    IndexBulkDeleteResult *result = stats ? stats : palloc0(sizeof(IndexBulkDeleteResult));
    MemoryContext caller = MemoryContextSwitchTo(step_memory());
    VacuumMerge merge = {};
    Tail tail = meta_read(info->index).tail;

    /* Inserts may keep adding rows and segments, so all loops are bounded by what is here now. */
    while (seal_for_vacuum(info->index, tail_end(&tail)))
        end_step();
    for (uint64 steps = 3 * (uint64) meta_read(info->index).segments;
         steps > 0 && merge_for_vacuum(info->index, &merge); steps--)
        end_step();
    shrink(info->index);
    count_pages(info->index, result, !has_deleted);
    result->estimated_count = !has_deleted;
    MemoryContextDelete(MemoryContextSwitchTo(caller));
    return result;
}
