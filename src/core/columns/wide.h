/*
 * The summary of a segment of long feature vectors. Such a segment has few rows, and preparing the
 * quantile cells of columns.h for a query would take longer than scanning them. Here the cells of a
 * dimension are evenly spaced, so a range of codes follows from a threshold by arithmetic.
 *
 * The stored order is where each dimension's usual range starts, its cells per unit, and then each
 * row's codes. A few wider cells on each side take the values beyond the usual range.
 */
#ifndef SIMILARITY_CORE_COLUMNS_WIDE_H
#define SIMILARITY_CORE_COLUMNS_WIDE_H

#include "core/columns/state.h"

/* A row's codes are padded to this with MISSING_CODE. */
#define WIDE_ALIGNMENT 64

#define TAIL_CELLS 24
#define TAIL_CELL_WIDTH 16
#define USUAL_CELLS (MAX_CELLS - 2 * TAIL_CELLS)

static inline size_t wide_row_size(int dimensions)
{
    return align_up(dimensions, WIDE_ALIGNMENT);
}

static inline size_t wide_codes_at(int dimensions)
{
    return 2 * sizeof(double) * wide_row_size(dimensions);
}

/* Writes the summary to the empty `out`. A record is a plain array, or a packed one. */
void wide_encode(Bytes *out, const Record *records, const ColumnShape *shape);

typedef struct WideScan WideScan;

/* It uses the search's query, levels, counters and `refine`, and never speculates. */
WideScan *wide_scan_create(ColumnSearch *search);

/* Like column_search_segment(). */
void wide_scan_segment(WideScan *scan, int segment, Stream *stream, const ColumnShape *shape,
                       const uint64_t *skipped);

#endif
