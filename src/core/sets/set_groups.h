/* Which sets of a segment share a chunk: those of one scale, of like size and with like sums. */
#ifndef SIMILARITY_CORE_SETS_SET_GROUPS_H
#define SIMILARITY_CORE_SETS_SET_GROUPS_H

#include "core/tiles/tiles.h"

#define MAX_GROUP_ROWS 3072

/* Only so many dimensions' sums are compared, which keeps the list of chunks short. */
#define MAX_SUMMED_DIMENSIONS 32

typedef VectorSet SetOfRecord(const Record *record);

/*
 * Reorders the records, and adds to `sizes` a uint32 for each group. Sets that are too
 * large for tiles come after the last group.
 */
void group_sets(Record *records, uint32_t count, SetOfRecord *set_of, int dimensions, Bytes *sizes);

#endif
