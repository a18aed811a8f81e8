/* The summary of a segment of vector sets: a list of chunks, then their tiles. */
#ifndef SIMILARITY_CORE_SETS_SET_SUMMARY_H
#define SIMILARITY_CORE_SETS_SET_SUMMARY_H

#include "core/sets/oriented.h"
#include "core/sets/set_groups.h"
#include "core/tiles/chunk_list.h"

/* Reorders the records, and returns how many of them, from the first on, the summary covers. */
uint32_t set_summary_encode(Bytes *out, Record *records, uint32_t count, SetOfRecord *set_of);

/* `dimensions` are the index's, since an empty query has none. */
ChunkQuery *set_summary_query(const SetQuery *set, int dimensions);

/* For the least distance over the orientations. */
ChunkQuery *set_summary_oriented_query(const OrientedQuery *set);

#endif
