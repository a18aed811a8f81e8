/* Sealing the tail into a segment, and merging segments. */
#ifndef SIMILARITY_INDEX_STORAGE_MERGE_H
#define SIMILARITY_INDEX_STORAGE_MERGE_H

#include "index/storage/segment.h"

#include "storage/lmgr.h"

static inline void job_lock(Relation index, WriteJob job)
{
    LockPage(index, job, ExclusiveLock);
}

static inline void job_unlock(Relation index, WriteJob job)
{
    UnlockPage(index, job, ExclusiveLock);
}

/*
 * Given the metapage after an insert, seals the tail if it is full, and then does at most one merge
 * of limited size. It skips what another backend is doing, and what the disk has no room for.
 */
void merge_after_insert(Relation index, const Meta *meta, size_t row_size);

/* Seals a part of the tail, if that begins before the log position. False if it has not. */
bool seal_for_vacuum(Relation index, uint64 position);

/* How far VACUUM has come in looking for segments to rewrite. */
typedef struct VacuumMerge {
    uint64 checked;  /* when the last segment looked at was published */
    bool lacks_room; /* the last merge failed for that, and no pages have been freed since */
} VacuumMerge;

/*
 * Rewrites one segment that has many dead rows or an outdated summary, or merges some small ones.
 * False if there is nothing more to gain, or no room for it.
 */
bool merge_for_vacuum(Relation index, VacuumMerge *state);

#endif
