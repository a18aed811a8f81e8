/* Parallel workers that run one function on shared memory, and send messages to their leader. */
#ifndef SIMILARITY_INDEX_WORKERS_H
#define SIMILARITY_INDEX_WORKERS_H

#include "types/compat.h"

#include "access/parallel.h"
#include "portability/instr_time.h"
#include "storage/shm_mq.h"
#include "utils/snapshot.h"

#include "core/base/bytes.h"

/* So that a 32-bit word has a bit for each, and one to spare. */
#define MAX_WORKERS 31

typedef struct Workers {
    ParallelContext *context;
    void *shared;
    int count; /* launched */
    shm_mq_handle *queues[MAX_WORKERS];
} Workers;

/* Whether this backend can launch workers now. */
bool workers_are_available(void);

static inline double seconds_since(instr_time start)
{
    instr_time now;

    INSTR_TIME_SET_CURRENT(now);
    INSTR_TIME_SUBTRACT(now, start);
    return INSTR_TIME_GET_DOUBLE(now);
}

/* How a loop over items is getting on. It is all zeros before the first. */
typedef struct Progress {
    instr_time window_start;
    int64 items; /* begun in the current window of time */
    int windows; /* that have ended */
    double pace; /* seconds an item */
} Progress;

/* Call it before each item. Returns the seconds that the remaining items will probably take. */
double progress_remaining(Progress *progress, int64 items_left);

/*
 * Whether work that has taken `elapsed` seconds, and will take `remaining` more, is worth workers.
 */
bool is_worth_workers(double elapsed, double remaining);

/*
 * Enters parallel mode, and allocates `size` shared bytes for the caller to fill. The workers will
 * call the exported function named `entry`, with the snapshot as their active one.
 */
void workers_prepare(Workers *workers, const char *entry, int wanted, size_t size,
                     Snapshot snapshot);

/* Launches as many as there is room for, perhaps none. */
void workers_launch(Workers *workers);

/* The worker's next message, which lasts until the next call. NULL if there is none to be had. */
const void *workers_receive(Workers *workers, int worker, bool waits, size_t *size);

/* Waits for the workers to exit, and leaves parallel mode. Later messages are lost. */
void workers_finish(Workers *workers);

/* A worker's side */
typedef struct Worker {
    shm_toc *contents;
    void *shared;
    shm_mq_handle *queue;
} Worker;

void worker_begin(Worker *worker, dsm_segment *segment, shm_toc *contents);

/* Roughly the seconds that this worker will take to exit. */
double worker_exit_time(void);

void worker_send(Worker *worker, const Bytes *message);
void worker_end(Worker *worker);

#endif
