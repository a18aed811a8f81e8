/* The table's rows as the scan's snapshot sees them. */
#ifndef SIMILARITY_INDEX_SCAN_TABLE_ROWS_H
#define SIMILARITY_INDEX_SCAN_TABLE_ROWS_H

#include "index/am.h"

typedef struct TableRows TableRows;

TableRows *table_rows_open(IndexScanDesc scan);
void table_rows_close(TableRows *rows);

/* Whether a version of the row is visible. That version is then the current row. */
bool table_rows_fetch(TableRows *rows, ItemPointerData tid);

/* Reads no row where the visibility map answers. It may err towards true, which costs a round. */
bool table_rows_may_see(TableRows *rows, ItemPointerData tid);

/* The indexed value of the current row, which is not null. It lasts until the next fetch. */
Datum table_rows_value(TableRows *rows);

/* Gives up the pin on the current row's page. */
void table_rows_pause(TableRows *rows);

#endif
