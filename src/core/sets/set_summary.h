/* The summary of a segment of vector sets: a list of chunks, then the chunks. */
#ifndef SIMILARITY_CORE_SETS_SET_SUMMARY_H
#define SIMILARITY_CORE_SETS_SET_SUMMARY_H

#include "core/sets/oriented.h"
#include "core/sets/set_blocks.h"
#include "core/sets/set_groups.h"
#include "core/tiles/chunk_list.h"

/*
 * Writes the summary and reorders the records. Returns how many of them the summary covers: it
 * stops after the chunk that brings it to `most_bytes`.
 */
uint32_t set_summary_encode(Bytes *out, Record *records, uint32_t count, SetOfRecord *set_of,
                            size_t most_bytes);

/* `dimensions` are those of the index, since an empty query has none of its own. */
ChunkQuery *set_summary_query(const SetQuery *set, int dimensions);

/* The same for a query that has a measure of core/elements. */
ChunkQuery *set_summary_element_query(const BlockQuery *set, int dimensions);

/* Makes a query for the least distance over all orientations. */
ChunkQuery *set_summary_oriented_query(const OrientedQuery *set);

#endif
