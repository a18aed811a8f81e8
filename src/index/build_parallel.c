/*
 * A parallel build. The leader and its workers share one scan of the table. Each writes segments of
 * its own rows, and the leader lists them all in the directory.
 */
#include "index/build.h"

#include "access/genam.h"
#include "access/table.h"
#include "access/tableam.h"
#include "catalog/index.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "optimizer/paths.h"
#include "storage/proc.h"
#include "utils/guc.h"
#include "utils/snapmgr.h"

#include "index/workers.h"

/* The parallel scan's state follows. */
typedef struct ParallelBuild {
    Oid table;
    Oid index;
    bool is_concurrent;
    SharedBuild shared;
} ParallelBuild;

/* A worker's message is this, followed by its segments. */
typedef struct WorkerResult {
    double table_rows;
    bool has_broken_hot_chain;
} WorkerResult;

static ParallelTableScanDesc scan_of(ParallelBuild *build)
{
    return (ParallelTableScanDesc) ((char *) build + BUFFERALIGN(sizeof(ParallelBuild)));
}

static BuildResult take_part(Relation table, Relation index, IndexInfo *info, ParallelBuild *build)
{
    return build_segments(table, index, info, &build->shared,
                          table_beginscan_parallel(table, scan_of(build)));
}

/* The share of the table's pages that are not in TOAST. */
static double main_share(Relation table)
{
    if (!OidIsValid(table->rd_rel->reltoastrelid))
        return 1;

    Relation toast = table_open(table->rd_rel->reltoastrelid, AccessShareLock);
    double pages = RelationGetNumberOfBlocks(table) + 1.0;
    double share = pages / (pages + RelationGetNumberOfBlocks(toast));

    table_close(toast, AccessShareLock);
    return share;
}

/* PostgreSQL goes by the table's size without TOAST, which is where wide values are. */
int plan_build_workers(Relation table, Relation index)
{
    /* TRUNCATE builds indexes on an empty table, and expects no index expression to run. */
    if (!workers_are_available() || RelationGetNumberOfBlocks(table) == 0)
        return 0;

    int settings = NewGUCNestLevel();
    int least_pages = (int) ceil(min_parallel_table_scan_size * main_share(table));

    set_config_option("min_parallel_table_scan_size", psprintf("%d", least_pages), PGC_USERSET,
                      PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);

    int workers = plan_create_index_workers(RelationGetRelid(table), RelationGetRelid(index));

    AtEOXact_GUC(false, settings);
    return Min(workers, MAX_WORKERS);
}

/* NOLINTNEXTLINE(misc-use-internal-linkage): the server looks it up by its name */
PGDLLEXPORT void similarity_build_worker(dsm_segment *segment, shm_toc *contents);

void similarity_build_worker(dsm_segment *segment, shm_toc *contents)
{
    Worker worker;
    Bytes message = {};

    worker_begin(&worker, segment, contents);

    ParallelBuild *build = worker.shared;
    LOCKMODE table_lock = build->is_concurrent ? ShareUpdateExclusiveLock : ShareLock;
    LOCKMODE index_lock = build->is_concurrent ? RowExclusiveLock : AccessExclusiveLock;
    Relation table = table_open(build->table, table_lock);
    Relation index = index_open(build->index, index_lock);
    IndexInfo *info = BuildIndexInfo(index);

    info->ii_Concurrent = build->is_concurrent;

    BuildResult result = take_part(table, index, info, build);

    bytes_append(&message,
                 &(WorkerResult){.table_rows = result.table_rows,
                                 .has_broken_hot_chain = info->ii_BrokenHotChain},
                 sizeof(WorkerResult));
    bytes_append(&message, result.segments.data, result.segments.size);
    worker_send(&worker, &message);
    index_close(index, index_lock);
    table_close(table, table_lock);
    worker_end(&worker);
}

BuildResult build_segments_in_parallel(Relation table, Relation index, IndexInfo *info,
                                       SharedBuild *shared, int wanted)
{
    Snapshot active = RegisterSnapshot(GetTransactionSnapshot());
    /* As in a serial build, all rows are read unless the build is concurrent. */
    Snapshot snapshot = info->ii_Concurrent ? active : SnapshotAny;
    Workers workers;

    workers_prepare(
        &workers, "similarity_build_worker", wanted,
        BUFFERALIGN(sizeof(ParallelBuild)) + table_parallelscan_estimate(table, snapshot), active);

    ParallelBuild *build = workers.shared;

    *build = (ParallelBuild){.table = RelationGetRelid(table),
                             .index = RelationGetRelid(index),
                             .is_concurrent = info->ii_Concurrent};
    shared_build_init(&build->shared, shared->budget);
    table_parallelscan_initialize(table, scan_of(build), snapshot);
    workers_launch(&workers);
    elog(DEBUG1, "building index \"%s\" with %d parallel workers", RelationGetRelationName(index),
         workers.count);

    BuildResult result = take_part(table, index, info, build);

    for (int i = 0; i < workers.count; i++) {
        size_t size;
        const WorkerResult *received = workers_receive(&workers, i, true, &size);

        result.table_rows += received->table_rows;
        info->ii_BrokenHotChain |= received->has_broken_hot_chain;
        bytes_append(&result.segments, received + 1, size - sizeof(WorkerResult));
    }
    pg_atomic_write_u32(&shared->dimensions, pg_atomic_read_u32(&build->shared.dimensions));
    pg_atomic_write_u64(&shared->rows, pg_atomic_read_u64(&build->shared.rows));
    workers_finish(&workers);
    UnregisterSnapshot(active);
    return result;
}
