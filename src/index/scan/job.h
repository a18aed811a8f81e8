/*
 * What the participants of a parallel search share. A job is one round of the search of one table.
 * Each participant claims items of work and ranks rows by itself, and the workers then send their
 * rankings to the leader.
 */
#ifndef SIMILARITY_INDEX_SCAN_JOB_H
#define SIMILARITY_INDEX_SCAN_JOB_H

#include "index/scan/state.h"

#include "port/atomics.h"

/* A range of the shared memory. The offset counts from the start of the SharedSearch. */
typedef struct SharedBytes {
    size_t offset;
    size_t size;
} SharedBytes;

/* Flags of a job */
#define JOB_SWEEPING 0x01   /* the index has been given up */
#define JOB_INCOMPLETE 0x02 /* a participant has left its part of the pass unfinished */

/* In `members`: the leader has finished, and no worker may join any more. */
#define JOB_CLOSED 0x80000000U

struct Job {
    int number;
    Oid table;
    Oid index;
    int measure;
    SearchGoal goal;
    bool is_ordered;
    int64 most_rows;
    double table_rows;
    double filter_cost;
    bool has_bitmap;
    bool shares_sweep; /* false if the leader may yet build a bitmap that the workers lack */
    SharedBytes operand;
    SharedBytes expressions; /* the value and the filter, as the text of a node tree */
    SharedBytes excluded;    /* RowWords */
    SharedBytes bitmap;      /* RowWords */
    SharedBytes candidates;
    SharedBytes buffer_hints;

    pg_atomic_uint64 generation; /* of the layout that the items are numbered by; 0 until known */
    pg_atomic_uint64 claims[PHASES];
    pg_atomic_uint32 flags;
    pg_atomic_uint32 members; /* a bit for each worker that owes the leader a message */
};

typedef struct SharedSearch {
    pg_atomic_uint64 threshold; /* the bits of a double; it holds for all jobs */
    int job_count;
    Job jobs[FLEXIBLE_ARRAY_MEMBER];
} SharedSearch;

static inline SharedSearch *job_shared(Job *job)
{
    return (SharedSearch *) ((char *) (job - job->number) - offsetof(SharedSearch, jobs));
}

/* The number of the next item of the phase that this backend is to do. */
static inline int64 claim_item(Search *search, Phase phase)
{
    Job *job = search->job;

    if (!job || (phase == PHASE_SWEEP && !job->shares_sweep))
        return search->claims[phase]++;
    return (int64) pg_atomic_fetch_add_u64(&job->claims[phase], 1);
}

static inline bool job_is_sweeping(Job *job)
{
    return pg_atomic_read_u32(&job->flags) & JOB_SWEEPING;
}

/* The first participant decides the generation. One that reads another cannot take part. */
bool job_has_generation(Job *job, uint64 generation);

/* Exchanges thresholds with the other participants. Returns false if one has given up the pass. */
bool job_synchronize(Search *search);

/* Writes a worker's message, which holds its work counters and its rankings. */
void job_write_results(const Search *search, Bytes *message);

/*
 * Merges a worker's message into the leader's search. Returns false if the message is for an
 * earlier job, and then ignores it.
 */
bool job_read_results(Search *search, const char *message);

#endif
