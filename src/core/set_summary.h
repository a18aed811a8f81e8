/* The summary of a segment of vector sets: chunks of tiles. */
#ifndef SIMILARITY_CORE_SET_SUMMARY_H
#define SIMILARITY_CORE_SET_SUMMARY_H

#include "core/oriented.h"
#include "core/tiles.h"

typedef VectorSet SetOfRecord(const Record *record);

/* Reorders the records, and returns how many of them, from the first on, the summary covers. */
uint32_t set_summary_encode(Bytes *out, Record *records, uint32_t count, SetOfRecord *set_of);

/* `dimensions` are the index's, since an empty query has none. */
void set_summary_query(TileQuery *query, const SetQuery *set, int dimensions);

/* For the least distance over the orientations. Fills PERMUTATIONS queries, to scan with the first.
 */
void set_summary_oriented_query(TileQuery *queries, const OrientedQuery *set);

void set_summary_scan(TileQuery *query, Stream *stream, uint32_t rows, BoundSink *sink);

#endif
