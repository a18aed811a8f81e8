/* Reads a table's rows as a snapshot sees them, with the value that is searched. */
#ifndef SIMILARITY_INDEX_TABLE_READER_H
#define SIMILARITY_INDEX_TABLE_READER_H

#include "types/call.h"

#include "access/tableam.h"
#include "catalog/index.h"
#include "executor/executor.h"

/*
 * A row's id is its TID as indexes hold it, encoded as one number. After a HOT update that is the
 * first TID of the chain, and not the ctid of the visible version. A TID that VACUUM has cleared
 * gets an id that no row has.
 */
static inline uint64 row_id(ItemPointerData tid)
{
    return (uint64) ItemPointerGetBlockNumberNoCheck(&tid) << 16 | tid.ip_posid;
}

static inline bool is_heap(Relation table)
{
    return table->rd_tableam == GetHeapamTableAmRoutine();
}

typedef struct TableReader {
    Relation relation;
    Snapshot snapshot;
    TupleTableSlot *slot; /* the current row */
    ExprContext *context; /* its per-tuple memory is reset whenever the reader moves on */
    ExprState *filter;    /* the query's conditions, or NULL */
    ExprState *predicate; /* for a partial index whose predicate `filter` does not imply */
    AttrNumber column;    /* the searched value, or 0 if that is an expression */
    ExprState *expression;
    IndexFetchTableData *fetch;
    Buffer visibility_map;
} TableReader;

/* `parent` may be NULL for expressions without subplans. The slot must suit the relation. */
void table_reader_open(TableReader *reader, Relation relation, Snapshot snapshot,
                       TupleTableSlot *slot, ExprContext *context, Expr *value, PlanState *parent);

/* The same with a slot and a context of its own, for the value of an index. */
void table_reader_open_for_index(TableReader *reader, Relation relation, Relation index,
                                 Snapshot snapshot);

/* Leaves the slot and the context to their owner. */
void table_reader_close(TableReader *reader);

/* Whether a version of the row is visible. That version is then the current row. */
bool table_reader_fetch(TableReader *reader, uint64 id);

/* The same for a snapshot that may see several versions. The latest of them is the current row. */
bool table_reader_fetch_latest(TableReader *reader, uint64 id);

/* Whether the visibility map says that every row of this row's page is visible. */
bool table_reader_is_all_visible(TableReader *reader, uint64 id);

/* The current row's value, detoasted in the per-tuple memory; 0 for a null. */
static inline Datum table_reader_value(TableReader *reader)
{
    MemoryContext caller = MemoryContextSwitchTo(reader->context->ecxt_per_tuple_memory);
    bool is_null;
    Datum value = reader->column ? slot_getattr(reader->slot, reader->column, &is_null)
                                 : ExecEvalExpr(reader->expression, reader->context, &is_null);

    value = is_null ? (Datum) 0 : PointerGetDatum(detoast_packed(value));
    MemoryContextSwitchTo(caller);
    return value;
}

/* Gives up the pins on the current row's page and on the visibility map. */
void table_reader_release(TableReader *reader);

#endif
