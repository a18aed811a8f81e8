/*
 * A search of one table, as the index scan and the planner's scan node both run it. It returns the
 * visible rows that pass a filter, either by ascending distance or, within a radius, in any order.
 */
#ifndef SIMILARITY_INDEX_SCAN_SEARCH_H
#define SIMILARITY_INDEX_SCAN_SEARCH_H

#include "index/scan/sorted_rows.h"
#include "index/scan/state.h"

/* The k to start with when nothing is known of how many rows will be read. */
#define FEW_ROWS 16

/* What search_next() leaves in the table's slot. */
typedef struct RowContents {
    bool is_wanted;    /* otherwise the slot is of no use, and only the row's id counts */
    bool needs_header; /* for system columns, or for the whole row */
    List *columns; /* otherwise only these attribute numbers, the ctid and the tableoid are valid */
} RowContents;

/* Starts a search whose caller has set its fields. It allocates in the current memory context. */
void search_begin(Search *search, RowContents contents);

bool search_next(Search *search, FoundRow *row);

/*
 * Releases pins and files, but leaves the memory to the caller. It does nothing if the search has
 * not begun.
 */
void search_end(Search *search);

/* Whether the current user may learn how many rows a search of the table passed over. */
bool may_read_all_rows(Relation table);

#endif
