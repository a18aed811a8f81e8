/* The rows of the table being searched, read through SQL with the caller's rights and snapshot. */
#ifndef SIMILARITY_SEARCH_ROWS_H
#define SIMILARITY_SEARCH_ROWS_H

#include "types/call.h"
#include "types/metric.h"

#include "executor/tuptable.h"

/* Where a row stands in (tableoid, ctid) order; rows that have no ctid stand in order of arrival.
 */
typedef struct RowPlace {
    uint64 table;
    uint64 row;
} RowPlace;

typedef struct Row {
    TupleTableSlot *slot; /* as RowSource.selected describes */
    Datum value;          /* of the searched column; never null */
    RowPlace place;
} Row;

typedef struct RowSource {
    Oid relation;
    TupleDesc row_type;
    TupleDesc selected; /* the columns that are not dropped, then tableoid and ctid if has_place */
    bool has_place;
    int column;      /* in `selected`, from 0 */
    Oid column_type; /* its base type */
    ValueKind kind;
} RowSource;

/* From a search function's first two arguments: NULL::table and the column's name. */
void row_source_open(RowSource *source, FunctionCallInfo fcinfo);

void wrong_column_type(const RowSource *source, const char *hint) __attribute__((noreturn));

/* What it allocates in the current memory context is gone after the call. */
typedef void RowVisitor(const Row *row, void *context);

void row_source_scan(const RowSource *source, RowVisitor *visit, void *context);

/* The row as a value of the table's type. */
Datum row_item(const RowSource *source, TupleTableSlot *slot);

#endif
