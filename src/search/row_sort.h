/* Sorts rows by a number, spilling to disk beyond work_mem. */
#ifndef SIMILARITY_SEARCH_ROW_SORT_H
#define SIMILARITY_SEARCH_ROW_SORT_H

#include "search/rows.h"

typedef struct RowSort RowSort;

RowSort *row_sort_begin(const RowSource *source);
void row_sort_add(RowSort *sort, double key, const Row *row);

/* Visits the rows in ascending order until `visit` returns false, then ends the sort. */
typedef bool SortedRowVisitor(double key, const Row *row, void *context);
void row_sort_finish(RowSort *sort, SortedRowVisitor *visit, void *context);

#endif
