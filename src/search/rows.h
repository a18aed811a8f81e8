/* The table being searched, and its rows. */
#ifndef SIMILARITY_SEARCH_ROWS_H
#define SIMILARITY_SEARCH_ROWS_H

#include "measures/measure.h"
#include "types/call.h"

#include "executor/tuptable.h"

#include "core/base/ranking.h"

typedef struct Row {
    TupleTableSlot *slot;  /* as RowSource.selected describes */
    Datum value;           /* of the searched column; never null */
    RowPlace place;        /* rows that have no ctid are in the order of their arrival */
    const Datum *distance; /* if the row comes from the top-k node; otherwise NULL */
} Row;

typedef struct RowSource {
    Oid relation;
    TupleDesc row_type;
    TupleDesc selected; /* the columns that are not dropped, then tableoid and ctid if has_place */
    bool has_place;
    int column;          /* in `selected`, from 0 */
    int required_column; /* rows are skipped where it is null, as they are for `column` */
    Oid column_type;     /* its base type */
    ValueType type;
    Oid schema; /* the extension's */
} RowSource;

/* From a search function's first two arguments: NULL::table and the column's name. */
void row_source_open(RowSource *source, FunctionCallInfo fcinfo);

/* The same for a relation by its OID. `schema` is the extension's. */
void row_source_init(RowSource *source, Oid relation, const char *column, Oid schema);

/* The position in `selected` of the column that an argument names. */
int column_argument(const RowSource *source, FunctionCallInfo fcinfo, int number, const char *name);

/* The type that the measure's operator takes a query in. */
Oid operand_type(const RowSource *source, const Measure *measure);

[[noreturn]] void wrong_column_type(const RowSource *source, const char *hint);

static inline const char *column_name(const RowSource *source, int column)
{
    return NameStr(TupleDescAttr(source->selected, column)->attname);
}

/* The row as a value of the table's type. */
Datum row_item(const RowSource *source, TupleTableSlot *slot);

#endif
