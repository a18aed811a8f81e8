/*
 * Divides a segment's sets into groups, each of which becomes one chunk. The sets of a group have a
 * similar scale, similar sizes and similar sums of their vectors.
 */
#ifndef SIMILARITY_CORE_SETS_SET_GROUPS_H
#define SIMILARITY_CORE_SETS_SET_GROUPS_H

#include "core/tiles/tiles.h"

#define MAX_GROUP_ROWS 3072

/* Only this many dimensions are summed, which keeps the chunk list short. */
#define MAX_SUMMED_DIMENSIONS 64

/* Returns whether sets of this many vectors go into a code chunk (set_codes.h) instead of tiles. */
bool needs_code_chunk(int vectors, int dimensions);

typedef VectorSet SetOfRecord(const Record *record);

/* Reorders the records into groups, and appends each group's row count to `sizes` as a uint32. */
void group_sets(Record *records, uint32_t count, SetOfRecord *set_of, int dimensions, Bytes *sizes);

#endif
