/* CREATE INDEX: one pass over the table, writing a segment whenever a batch is full. */
#include "index/am.h"

#include "access/parallel.h"
#include "access/tableam.h"
#include "commands/progress.h"
#include "pgstat.h"
#include "utils/memutils.h"

#include "index/build.h"
#include "index/storage/publish.h"

/* Rows are counted in shared memory so many at a time. */
#define COUNTED_TOGETHER 256

/* A participant takes at most this many times the memory of its batch. */
#define MEMORY_OVER_BATCH 3

enum {
    PHASE_READING = PROGRESS_CREATEIDX_SUBPHASE_INITIALIZE + 1,
    PHASE_WRITING
};

typedef struct Build {
    SegmentWriter writer;
    SharedBuild *shared;
    Bytes batch;
    int batch_rows;
    int uncounted_rows;
    MemoryContext row_memory;
} Build;

char *similarity_buildphasename(int64 phase)
{
    switch (phase) {
    case PROGRESS_CREATEIDX_SUBPHASE_INITIALIZE:
        return "initializing";
    case PHASE_READING:
        return "reading rows";
    case PHASE_WRITING:
        return "writing a segment";
    default:
        return NULL;
    }
}

void shared_build_init(SharedBuild *shared, size_t budget)
{
    shared->budget = budget;
    pg_atomic_init_u32(&shared->next_page, 1);
    pg_atomic_init_u32(&shared->dimensions, 0);
    pg_atomic_init_u64(&shared->rows, 0);
}

/* No page has been used before, so all extents can have the first generation. */
static bool allocate_at_end(SegmentWriter *writer, Extent *extent)
{
    BlockNumber pages = pages_for(extent->size);

    extent->generation = 1;
    extent->first = pg_atomic_fetch_add_u32(&((Build *) writer)->shared->next_page, (int32) pages);
    index_extend(writer->index, MAIN_FORKNUM, extent->first + pages);
    return true;
}

static void count_rows(Build *build)
{
    uint64 rows = pg_atomic_add_fetch_u64(&build->shared->rows, build->uncounted_rows);

    pgstat_progress_update_param(PROGRESS_CREATEIDX_TUPLES_DONE, (int64) rows);
    build->uncounted_rows = 0;
}

static void write_batch(Build *build)
{
    count_rows(build);
    pgstat_progress_update_param(PROGRESS_CREATEIDX_SUBPHASE, PHASE_WRITING);
    segments_write(&build->writer, &build->batch);
    build->batch.size = build->batch_rows = 0;
    pgstat_progress_update_param(PROGRESS_CREATEIDX_SUBPHASE, PHASE_READING);
}

static void check_dimensions(Build *build, uint32 dimensions, Datum value)
{
    Relation index = build->writer.index;
    uint32 existing = pg_atomic_read_u32(&build->shared->dimensions);

    if (existing == 0 && dimensions != INCOMPARABLE)
        pg_atomic_compare_exchange_u32(&build->shared->dimensions, &existing, dimensions);
    if (dimensions == INCOMPARABLE || !dimensions_agree(dimensions, existing))
        index_kind(index)->refuse(index, existing, value);
}

static void add_row(Relation index, ItemPointer tid, Datum *values, bool *nulls, bool is_alive,
                    void *context)
{
    Build *build = context;
    MemoryContext caller = MemoryContextSwitchTo(build->row_memory);
    uint32 dimensions =
        batch_add_value(&build->batch, index_kind(index), *tid, nulls[0] ? 0 : values[0]);

    /* A deleted row is indexed for older snapshots, but has no say in the index's dimensions. */
    if (is_alive)
        check_dimensions(build, dimensions, values[0]);
    if (++build->uncounted_rows == COUNTED_TOGETHER)
        count_rows(build);
    if (++build->batch_rows == MAX_SEGMENT_ROWS || build->batch.size >= build->writer.budget.bytes)
        write_batch(build);
    MemoryContextSwitchTo(caller);
    MemoryContextReset(build->row_memory);
}

BuildResult build_segments(Relation table, Relation index, IndexInfo *info, SharedBuild *shared,
                           TableScanDesc scan)
{
    Build build = {
        .writer = {.index = index,
                   .budget = {.bytes = shared->budget, .rows = MAX_SEGMENT_ROWS},
                   .allocate = allocate_at_end},
        .shared = shared,
        .row_memory =
            AllocSetContextCreate(CurrentMemoryContext, "similarity build", ALLOCSET_DEFAULT_SIZES),
    };

    /* These grow while the row's memory is current, and must not begin there. */
    bytes_reserve(&build.batch, BLCKSZ);
    bytes_reserve(&build.writer.written, sizeof(Segment));

    /* A parallel scan may be synchronized, and must be told so. */
    double table_rows = table_index_build_scan(table, index, info, scan != NULL,
                                               !IsParallelWorker(), add_row, &build, scan);

    write_batch(&build);
    bytes_free(&build.batch);
    MemoryContextDelete(build.row_memory);
    return (BuildResult){.table_rows = table_rows, .segments = build.writer.written};
}

IndexBuildResult *similarity_build(Relation table, Relation index, IndexInfo *info)
{
    IndexBuildResult *result = palloc(sizeof(IndexBuildResult));
    int workers = plan_build_workers(table, index);
    size_t memory = (size_t) maintenance_work_mem * 1024 / (workers + 1);
    SharedBuild shared;

    meta_create(index, MAIN_FORKNUM);
    shared_build_init(&shared, Min(segment_budget(), memory / MEMORY_OVER_BATCH));
    pgstat_progress_update_param(PROGRESS_CREATEIDX_SUBPHASE, PHASE_READING);
    pgstat_progress_update_param(PROGRESS_CREATEIDX_TUPLES_TOTAL,
                                 (int64) Max(table->rd_rel->reltuples, 0));

    BuildResult built = workers > 0
                            ? build_segments_in_parallel(table, index, info, &shared, workers)
                            : build_segments(table, index, info, &shared, NULL);

    publish_build(index, &(LayoutChange){.added = built.segments,
                                         .dimensions = pg_atomic_read_u32(&shared.dimensions)});
    result->heap_tuples = built.table_rows;
    result->index_tuples = (double) pg_atomic_read_u64(&shared.rows);
    return result;
}

void similarity_buildempty(Relation index)
{
    meta_create(index, INIT_FORKNUM);
}
