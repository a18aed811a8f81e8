/* Sealing the tail, and merging segments. */
#ifndef SIMILARITY_INDEX_STORAGE_MERGE_H
#define SIMILARITY_INDEX_STORAGE_MERGE_H

#include "index/storage/segment.h"

/*
 * Turns the tail and the rows of the batch into a segment. The caller holds the tail lock, and
 * gives the shape that the index has with those rows.
 */
void seal_tail(Relation index, ValueKind kind, Bytes *batch, uint32 shape);

/* After a seal: merges as far as there are enough segments of a size. */
void merge_equals(Relation index, ValueKind kind);

/*
 * For VACUUM: merges some small segments, or rewrites one with many dead rows; false if there is
 * nothing to gain. Segments with generations up to *checked are known to have few dead rows.
 */
bool merge_for_vacuum(Relation index, ValueKind kind, uint64 *checked);

#endif
