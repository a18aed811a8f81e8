#include "index/workers.h"

#include "access/xact.h"
#include "executor/instrument.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "storage/proc.h"
#include "utils/snapmgr.h"

enum {
    KEY_SHARED = 1,
    KEY_QUEUES,
    KEY_USAGE,
    KEYS = KEY_USAGE
};

#define QUEUE_BYTES 65536

/* The default parallel_setup_cost of 1000 thus stands for 6 ms. */
#define SECONDS_PER_COST 6e-6

/* Work must have run for this share of the setup time before its pace is trusted. */
#define OBSERVED_SHARE (1.0 / 8)

/* What it takes a process to exit, and what each buffer that it has touched adds to that. */
#define EXIT_SECONDS 1e-3
#define UNMAP_SECONDS 0.4e-6

/* What a worker has read, for EXPLAIN (BUFFERS) and pg_stat_statements. */
typedef struct Usage {
    BufferUsage buffers;
    WalUsage wal;
} Usage;

bool workers_are_available(void)
{
    return max_parallel_workers > 0 && IsUnderPostmaster && !IsInParallelMode();
}

/* The first window is left out: items take longest at first, while the threshold is still high. */
double progress_remaining(Progress *progress, int64 items_left)
{
    double seconds = progress->items > 0 ? seconds_since(progress->window_start) : 0;

    if (seconds > OBSERVED_SHARE / 2 * parallel_setup_cost * SECONDS_PER_COST) {
        progress->pace = progress->windows++ > 0 ? seconds / (double) progress->items : 0;
        progress->items = 0;
    }
    if (progress->items++ == 0)
        INSTR_TIME_SET_CURRENT(progress->window_start);
    return progress->pace * (double) items_left;
}

bool is_worth_workers(double elapsed, double remaining)
{
    double setup = parallel_setup_cost * SECONDS_PER_COST;

    return elapsed >= OBSERVED_SHARE * setup && remaining >= setup;
}

static void *allocate(ParallelContext *context, uint64 key, size_t size)
{
    void *memory = shm_toc_allocate(context->toc, size);

    shm_toc_insert(context->toc, key, memory);
    return memory;
}

void workers_prepare(Workers *workers, const char *entry, int wanted, size_t size,
                     Snapshot snapshot)
{
    wanted = Min(wanted, MAX_WORKERS);
    EnterParallelMode();

    ParallelContext *context = CreateParallelContext("similarity", entry, wanted);

    shm_toc_estimate_chunk(&context->estimator, size);
    shm_toc_estimate_chunk(&context->estimator, (size_t) wanted * QUEUE_BYTES);
    shm_toc_estimate_chunk(&context->estimator, wanted * sizeof(Usage));
    shm_toc_estimate_keys(&context->estimator, KEYS);
    PushActiveSnapshot(snapshot);
    InitializeParallelDSM(context);
    PopActiveSnapshot();
    *workers = (Workers){.context = context, .shared = allocate(context, KEY_SHARED, size)};
    memset(allocate(context, KEY_USAGE, wanted * sizeof(Usage)), 0, wanted * sizeof(Usage));

    char *queues = allocate(context, KEY_QUEUES, (size_t) wanted * QUEUE_BYTES);

    /* Without shared memory the context has no workers. */
    for (int i = 0; i < context->nworkers; i++) {
        shm_mq *queue = shm_mq_create(queues + (size_t) i * QUEUE_BYTES, QUEUE_BYTES);

        shm_mq_set_receiver(queue, MyProc);
        workers->queues[i] = shm_mq_attach(queue, context->seg, NULL);
    }
}

void workers_launch(Workers *workers)
{
    LaunchParallelWorkers(workers->context);
    workers->count = workers->context->nworkers_launched;
    for (int i = 0; i < workers->count; i++)
        shm_mq_set_handle(workers->queues[i], workers->context->worker[i].bgwhandle);
}

const void *workers_receive(Workers *workers, int worker, bool waits, size_t *size)
{
    void *message;
    shm_mq_result result = shm_mq_receive(workers->queues[worker], size, &message, !waits);

    if (result == SHM_MQ_SUCCESS)
        return message;
    /* A worker that owed a message has failed, and this raises its error. */
    if (waits) {
        workers_finish(workers);
        elog(ERROR, "a parallel worker exited without sending its results");
    }
    return NULL;
}

void workers_finish(Workers *workers)
{
    Usage *usage = shm_toc_lookup(workers->context->toc, KEY_USAGE, false);

    for (int i = 0; i < workers->context->nworkers; i++)
        shm_mq_detach(workers->queues[i]);
    WaitForParallelWorkersToFinish(workers->context);
    for (int i = 0; i < workers->count; i++)
        InstrAccumParallelQuery(&usage[i].buffers, &usage[i].wal);
    DestroyParallelContext(workers->context);
    ExitParallelMode();
}

void worker_begin(Worker *worker, dsm_segment *segment, shm_toc *contents)
{
    char *queues = shm_toc_lookup(contents, KEY_QUEUES, false);
    shm_mq *queue = (shm_mq *) (queues + (size_t) ParallelWorkerNumber * QUEUE_BYTES);

    shm_mq_set_sender(queue, MyProc);
    *worker = (Worker){.contents = contents,
                       .shared = shm_toc_lookup(contents, KEY_SHARED, false),
                       .queue = shm_mq_attach(queue, segment, NULL)};
    InstrStartParallelQuery();
}

double worker_exit_time(void)
{
    return EXIT_SECONDS + UNMAP_SECONDS * (double) (pgBufferUsage.shared_blks_hit +
                                                    pgBufferUsage.shared_blks_read);
}

/* If the leader has stopped listening, it no longer needs the message. */
void worker_send(Worker *worker, const Bytes *message)
{
    SendAndFlush(worker->queue, message->size, message->data);
}

void worker_end(Worker *worker)
{
    Usage *usage = shm_toc_lookup(worker->contents, KEY_USAGE, false);

    InstrEndParallelQuery(&usage[ParallelWorkerNumber].buffers, &usage[ParallelWorkerNumber].wal);
}
