/*
 * Sorts rows by their distance, spilling beyond work_mem. It can carry the columns that the caller
 * needs, which spares a random read of the table for each row.
 */
#ifndef SIMILARITY_INDEX_SCAN_SORTED_ROWS_H
#define SIMILARITY_INDEX_SCAN_SORTED_ROWS_H

#include "index/table_reader.h"

typedef struct FoundRow {
    uint64 id;
    bool is_null; /* it has no distance, because its value or the query is null */
    double distance;
} FoundRow;

typedef struct SortedRows SortedRows;

/* `columns` lists the attribute numbers to carry. */
SortedRows *sorted_rows_begin(TableReader *table, const List *columns);

/* Adds the table's current row. */
void sorted_rows_add(SortedRows *rows, FoundRow row);

void sorted_rows_sort(SortedRows *rows);

/* Puts the next row's carried columns and its ctid in the table's slot. False at the end. */
bool sorted_rows_next(SortedRows *rows, FoundRow *row);

void sorted_rows_end(SortedRows *rows);

#endif
