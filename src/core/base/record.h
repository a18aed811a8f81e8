/*
 * A record is a row's value in the form in which an index stores it. A segment is a batch of
 * records that the index stores together. Its summary is a compact form of them, from which a
 * search gets lower bounds of their distances. To refine a row is to compute its exact distance.
 */
#ifndef SIMILARITY_CORE_BASE_RECORD_H
#define SIMILARITY_CORE_BASE_RECORD_H

#include "core/base/common.h"

typedef struct Record {
    const void *data;
    uint32_t size;
    uint32_t row; /* how the owner finds the row after the records have been reordered */
} Record;

/* Clustering leaves the records in no order, so a loop over them calls this at each position. */
static inline void prefetch_later_record(const Record *records, size_t position, size_t count)
{
    constexpr size_t ahead = 12;

    if (position + ahead < count)
        prefetch_on((const char *) records[position + ahead].data,
                    min_int((int) records[position + ahead].size + CACHE_LINE - 1, 4 * CACHE_LINE));
}

#endif
