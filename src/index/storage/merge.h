/* Sealing the tail into a segment, and merging segments. */
#ifndef SIMILARITY_INDEX_STORAGE_MERGE_H
#define SIMILARITY_INDEX_STORAGE_MERGE_H

#include "index/storage/segment.h"

/*
 * Turns the tail and the rows of the batch into a segment. The caller holds the tail lock, and
 * gives the dimensions that new rows must have from now on.
 */
void seal_tail(Relation index, Bytes *batch, uint32 dimensions);

/* After a seal: merges for as long as there are enough segments of about the same size. */
void merge_after_seal(Relation index);

/* How far VACUUM has come in looking for segments to rewrite. */
typedef struct VacuumMerge {
    bool has_deleted; /* otherwise no segment can have gained dead rows */
    uint64 checked;   /* the generation of the last segment looked at */
} VacuumMerge;

/*
 * Rewrites one segment that has many dead rows or an outdated summary, or merges some small ones.
 * False if there is nothing more to gain.
 */
bool merge_for_vacuum(Relation index, VacuumMerge *state);

#endif
