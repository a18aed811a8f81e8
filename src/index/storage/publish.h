/* Reserving pages, and switching the index to a new directory. */
#ifndef SIMILARITY_INDEX_STORAGE_PUBLISH_H
#define SIMILARITY_INDEX_STORAGE_PUBLISH_H

#include "index/storage/layout.h"

/*
 * Finds free pages for an extent whose size is set, and keeps them for the job, whose lock the
 * caller holds. The first extent of a job replaces what was kept for an earlier, failed one. False
 * if the file cannot grow.
 */
bool reserve_extent(Relation index, WriteJob job, bool is_first, Extent *extent);

typedef struct LayoutChange {
    WriteJob job;         /* whose reserved pages are now in `added` */
    Bytes added;          /* of Segment */
    Bytes dropped;        /* the same, in the order of the directory */
    uint64 tail_start;    /* 0 to leave it */
    uint32 dimensions;    /* of new rows; 0 to leave them */
    bool ends_log_extent; /* which frees what no row needs of it; the next insert starts another */
} LayoutChange;

/* Applies the change in one atomic step. False if the file cannot grow. */
bool publish_change(Relation index, const LayoutChange *change);

/* The same, but it is an error if the file cannot grow. */
void publish_build(Relation index, const LayoutChange *change);

/* Continues the row log in a new extent, unless it has room for a row of that size by now. */
void publish_log_extent(Relation index, size_t row_size);

#endif
