/* The rows of an index without any distance: for a null query, and the nulls that end an order. */
#ifndef SIMILARITY_INDEX_SCAN_LISTING_H
#define SIMILARITY_INDEX_SCAN_LISTING_H

#include "index/scan/round.h"

typedef enum RowClass {
    ROWS_SHAPED,
    ROWS_SHAPELESS, /* empty sets */
    ROWS_NULL
} RowClass;

/* The TIDs of the rows of that class. */
Bytes list_rows(Round *round, RowClass wanted);

#endif
