#include "index/scan/table_rows.h"

#include "access/relscan.h"
#include "access/tableam.h"
#include "access/visibilitymap.h"
#include "catalog/index.h"
#include "executor/executor.h"
#include "storage/bufmgr.h"

#include "types/call.h"

struct TableRows {
    IndexScanDesc scan;
    IndexFetchTableData *fetch;
    TupleTableSlot *slot;
    Buffer visibility_map;
    /* Made when a value is first wanted */
    EState *state;
    IndexInfo *info;
};

TableRows *table_rows_open(IndexScanDesc scan)
{
    TableRows *rows = palloc0(sizeof(TableRows));

    rows->scan = scan;
    rows->fetch = table_index_fetch_begin(scan->heapRelation);
    rows->slot = table_slot_create(scan->heapRelation, NULL);
    return rows;
}

void table_rows_close(TableRows *rows)
{
    ExecDropSingleTupleTableSlot(rows->slot);
    table_index_fetch_end(rows->fetch);
    if (rows->state)
        FreeExecutorState(rows->state);
    pfree(rows);
}

/* The TID is a copy, since the fetch moves it along the HOT chain. */
bool table_rows_fetch(TableRows *rows, ItemPointerData tid)
{
    bool call_again = false;

    return table_index_fetch_tuple(rows->fetch, &tid, rows->scan->xs_snapshot, rows->slot,
                                   &call_again, NULL);
}

bool table_rows_may_see(TableRows *rows, ItemPointerData tid)
{
    return VM_ALL_VISIBLE(rows->scan->heapRelation, ItemPointerGetBlockNumber(&tid),
                          &rows->visibility_map) ||
           table_rows_fetch(rows, tid);
}

Datum table_rows_value(TableRows *rows)
{
    MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(rows));
    Datum value;
    bool is_null;

    if (!rows->state) {
        rows->state = CreateExecutorState();
        MemoryContextSwitchTo(rows->state->es_query_cxt);
        rows->info = BuildIndexInfo(rows->scan->indexRelation);
        GetPerTupleExprContext(rows->state)->ecxt_scantuple = rows->slot;
    }
    ResetPerTupleExprContext(rows->state);
    MemoryContextSwitchTo(GetPerTupleMemoryContext(rows->state));
    FormIndexDatum(rows->info, rows->slot, rows->state, &value, &is_null);
    if (is_null)
        elog(ERROR, "index \"%s\" has a value for a row that is null",
             RelationGetRelationName(rows->scan->indexRelation));
    value = PointerGetDatum(detoast_packed(value));
    MemoryContextSwitchTo(caller);
    return value;
}

void table_rows_pause(TableRows *rows)
{
    if (BufferIsValid(rows->visibility_map))
        ReleaseBuffer(rows->visibility_map);
    rows->visibility_map = InvalidBuffer;
    ExecClearTuple(rows->slot);
    table_index_fetch_reset(rows->fetch);
}
