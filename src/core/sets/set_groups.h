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

/* The medians of a sample of the sets that are not empty. */
typedef struct TypicalSet {
    double centre[MAX_DIMENSIONS];
    double radius; /* the greatest distance of a coordinate from the centre */
    double count;
} TypicalSet;

void find_typical_set(const Record *records, uint32_t count, SetOfRecord *set_of,
                      TypicalSet *typical);

/* Reorders the records into groups, and appends each group's row count to `sizes` as a uint32. */
void group_sets(Record *records, uint32_t count, SetOfRecord *set_of, int dimensions,
                const TypicalSet *typical, Bytes *sizes);

#endif
