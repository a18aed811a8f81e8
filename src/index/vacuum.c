/* VACUUM clears the TIDs of dead rows in place, and then rewrites and merges segments. */
#include "index/am.h"

#include "commands/vacuum.h"
#include "utils/memutils.h"

#include "index/storage/merge.h"

typedef struct Deletion {
    IndexBulkDeleteResult *stats;
    IndexBulkDeleteCallback is_dead;
    void *context;
    uint64 last_generation; /* of the segments that are done */
} Deletion;

static void empty_tail(Relation index)
{
    Bytes batch = {0};

    index_lock(index, TAIL_LOCK);
    seal_tail(index, &batch, meta_read(index).tail.dimensions);
    index_unlock(index, TAIL_LOCK);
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
                          table + first, sizeof(RowEntry) * (end - first));
    }
    pfree(table);
}

/*
 * Takes the layout lock for enough rows to outpace any inserts, and for no more. Rows that a merge
 * moves between calls land in a later generation, so none is missed. False at the end.
 */
static bool delete_some(Deletion *deletion, Relation index)
{
    Layout layout;
    int64 rows = 0;
    int next = 0;

    index_lock(index, LAYOUT_LOCK);
    layout_read(&layout, index, NULL);
    for (; next < layout.count && rows < 2 * MAX_SEGMENT_ROWS; next++) {
        const Segment *segment = &layout.segments[next];

        if (segment->extent.generation > deletion->last_generation) {
            delete_from_segment(deletion, &layout, segment);
            deletion->last_generation = segment->extent.generation;
            rows += segment->rows;
        }
    }
    index_unlock(index, LAYOUT_LOCK);
    return next < layout.count;
}

/* This tells running searches that the rows which they have read may be gone from the table. */
static void advance_generation(Relation index)
{
    index_lock(index, LAYOUT_LOCK);

    Meta meta = meta_read(index);

    meta.last_generation++;
    meta_update(index, &meta, offsetof(Meta, last_generation), offsetof(Meta, directory));
    index_unlock(index, LAYOUT_LOCK);
}

static MemoryContext step_memory(void)
{
    return AllocSetContextCreate(CurrentMemoryContext, "similarity vacuum", ALLOCSET_DEFAULT_SIZES);
}

/* Cost-based sleeping is only done here, where no inserter waits for us. */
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
    empty_tail(info->index);
    while (delete_some(&deletion, info->index))
        end_step();
    advance_generation(info->index);
    MemoryContextDelete(MemoryContextSwitchTo(caller));
    return deletion.stats;
}

static void count_pages(Relation index, IndexBulkDeleteResult *stats, bool counts_rows)
{
    Layout layout;

    index_lock(index, LAYOUT_LOCK);
    layout_read(&layout, index, NULL);
    index_unlock(index, LAYOUT_LOCK);

    int64 used = 1 + TAIL_PAGES + pages_for(layout.meta.directory.size);

    for (int i = 0; i < layout.count; i++)
        used += pages_for(layout.segments[i].extent.size);
    stats->num_index_tuples += counts_rows ? layout_rows(&layout) : 0;
    stats->num_pages = RelationGetNumberOfBlocks(index);
    stats->pages_free = stats->pages_deleted = Max(stats->num_pages - used, 0);
}

IndexBulkDeleteResult *similarity_vacuumcleanup(IndexVacuumInfo *info, IndexBulkDeleteResult *stats)
{
    if (info->analyze_only)
        return stats;

    bool has_deleted = stats != NULL;
    IndexBulkDeleteResult *result = stats ? stats : palloc0(sizeof(IndexBulkDeleteResult));
    MemoryContext caller = MemoryContextSwitchTo(step_memory());
    VacuumMerge merge = {.has_deleted = has_deleted};

    empty_tail(info->index);
    /* Inserts may keep bringing small segments; this is enough for those that are here now. */
    for (uint64 steps = 3 * meta_read(info->index).directory.size / sizeof(Segment);
         steps > 0 && merge_for_vacuum(info->index, &merge); steps--)
        end_step();
    empty_tail(info->index);
    count_pages(info->index, result, !has_deleted);
    result->estimated_count = !has_deleted;
    MemoryContextDelete(MemoryContextSwitchTo(caller));
    return result;
}
