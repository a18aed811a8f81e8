/* CREATE INDEX: one pass over the table, writing a segment whenever a batch is full. */
#include "index/am.h"

#include "access/tableam.h"
#include "commands/progress.h"
#include "pgstat.h"
#include "utils/memutils.h"

#include "index/storage/segment.h"

enum {
    PHASE_READING = PROGRESS_CREATEIDX_SUBPHASE_INITIALIZE + 1,
    PHASE_WRITING
};

typedef struct Build {
    Layout layout;
    Bytes batch;
    int batch_rows;
    int64 rows;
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

static void write_batch(Build *build)
{
    pgstat_progress_update_param(PROGRESS_CREATEIDX_SUBPHASE, PHASE_WRITING);
    segments_write(&build->layout, &build->batch);
    build->batch.size = build->batch_rows = 0;
    pgstat_progress_update_param(PROGRESS_CREATEIDX_SUBPHASE, PHASE_READING);
}

static void add_row(Relation index, ItemPointer tid, Datum *values, bool *nulls, bool is_alive,
                    void *context)
{
    Build *build = context;
    Layout *layout = &build->layout;
    MemoryContext caller = MemoryContextSwitchTo(build->row_memory);
    Tail *tail = &layout->meta.tail;
    uint32 dimensions =
        batch_add_value(&build->batch, layout->kind, *tid, nulls[0] ? 0 : values[0]);

    /* A deleted row is indexed for older snapshots, but has no say in the index's dimensions. */
    if (is_alive) {
        if (dimensions == INCOMPARABLE || !dimensions_agree(dimensions, tail->dimensions))
            layout->kind->refuse(index, tail->dimensions, values[0]);
        tail->dimensions = Max(tail->dimensions, dimensions);
    }
    pgstat_progress_update_param(PROGRESS_CREATEIDX_TUPLES_DONE, ++build->rows);
    if (++build->batch_rows == MAX_SEGMENT_ROWS || build->batch.size >= segment_budget())
        write_batch(build);
    MemoryContextSwitchTo(caller);
    MemoryContextReset(build->row_memory);
}

IndexBuildResult *similarity_build(Relation table, Relation index, IndexInfo *info)
{
    IndexBuildResult *result = palloc(sizeof(IndexBuildResult));
    Build build = {.row_memory = AllocSetContextCreate(CurrentMemoryContext, "similarity build",
                                                       ALLOCSET_DEFAULT_SIZES)};

    meta_create(index, MAIN_FORKNUM);
    layout_read(&build.layout, index, NULL);
    build.layout.meta.tail.extent.first = InvalidBlockNumber;
    bytes_reserve(&build.batch, BLCKSZ);

    pgstat_progress_update_param(PROGRESS_CREATEIDX_SUBPHASE, PHASE_READING);
    pgstat_progress_update_param(PROGRESS_CREATEIDX_TUPLES_TOTAL,
                                 (int64) Max(table->rd_rel->reltuples, 0));
    result->heap_tuples =
        table_index_build_scan(table, index, info, false, true, add_row, &build, NULL);
    if (build.batch_rows > 0)
        write_batch(&build);
    layout_publish(&build.layout, NULL, true);
    result->index_tuples = (double) build.rows;

    bytes_free(&build.batch);
    MemoryContextDelete(build.row_memory);
    return result;
}

void similarity_buildempty(Relation index)
{
    meta_create(index, INIT_FORKNUM);
}
