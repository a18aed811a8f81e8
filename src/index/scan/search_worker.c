/* A parallel worker of a search: it takes part in each job that the leader has not finished. */
#include "index/scan/job.h"

#include "access/genam.h"
#include "access/table.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "index/scan/round.h"
#include "index/storage/cache.h"
#include "index/workers.h"

static char *shared_bytes(Job *job, SharedBytes bytes)
{
    return (char *) job_shared(job) + bytes.offset;
}

static void add_rows(RowSet *rows, Job *job, SharedBytes bytes)
{
    const RowWord *words = (const RowWord *) shared_bytes(job, bytes);

    for (size_t i = 0; i < bytes.size / sizeof(RowWord); i++)
        row_set_add_word(rows, words[i]);
}

static void open_table(TableReader *reader, Job *job)
{
    Relation table = table_open(job->table, AccessShareLock);
    List *expressions = stringToNode(shared_bytes(job, job->expressions));

    table_reader_open(reader, table, GetActiveSnapshot(), table_slot_create(table, NULL),
                      CreateStandaloneExprContext(), linitial(expressions), NULL);
    reader->filter = ExecInitQual(list_delete_first(expressions), NULL);
}

static void help_with(Job *job, Worker *worker)
{
    TableReader table;
    SearchGroup group = {};
    RowFilter filter = {.cost = job->filter_cost, .has_bitmap = job->has_bitmap};
    Search search = {
        .index = OidIsValid(job->index) ? index_open(job->index, AccessShareLock) : NULL,
        .query =
            query_create(measures[job->measure], PointerGetDatum(shared_bytes(job, job->operand))),
        .goal = job->goal,
        .is_ordered = job->is_ordered,
        .is_worker = true,
        .table = &table,
        .filter = &filter,
        .group = &group,
        .job = job,
        .shared_candidates = {.data = shared_bytes(job, job->candidates),
                              .size = job->candidates.size},
    };
    Bytes message = {};

    open_table(&table, job);
    adopt_buffer_hints(search.index, (const Buffer *) shared_bytes(job, job->buffer_hints),
                       job->buffer_hints.size);
    search_state_init(&search);
    search.table_rows = job->table_rows > 0 ? job->table_rows : search.table_rows;
    /* The leader's pass has counted the rows. */
    search.sources = search.index ? READ_INDEX : 0;
    row_set_init(&filter.bitmap);
    add_rows(&filter.bitmap, job, job->bitmap);
    add_rows(&search.excluded, job, job->excluded);

    round_help(&search);
    job_write_results(&search, &message);
    worker_send(worker, &message);

    table_reader_close(&table);
    ExecDropSingleTupleTableSlot(table.slot);
    if (search.index)
        index_close(search.index, NoLock);
    table_close(table.relation, NoLock);
}

extern PGDLLEXPORT void similarity_search_worker(dsm_segment *segment, shm_toc *contents);

void similarity_search_worker(dsm_segment *segment, shm_toc *contents)
{
    Worker worker;

    worker_begin(&worker, segment, contents);

    SharedSearch *shared = worker.shared;
    MemoryContext caller = MemoryContextSwitchTo(
        AllocSetContextCreate(CurrentMemoryContext, "similarity job", ALLOCSET_DEFAULT_SIZES));

    for (Job *job = shared->jobs; job < shared->jobs + shared->job_count; job++) {
        /* Without an index or the leader's bitmap there is nothing that a worker could do. */
        if ((OidIsValid(job->index) || job->shares_sweep) &&
            !(pg_atomic_fetch_or_u32(&job->members, 1U << ParallelWorkerNumber) & JOB_CLOSED))
            help_with(job, &worker);
        MemoryContextReset(CurrentMemoryContext);
    }
    MemoryContextSwitchTo(caller);
    worker_end(&worker);
}
