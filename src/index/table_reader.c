#include "index/table_reader.h"

#include "access/visibilitymap.h"
#include "nodes/makefuncs.h"
#include "storage/bufmgr.h"
#include "utils/rel.h"

void table_reader_open(TableReader *reader, Relation relation, Snapshot snapshot,
                       TupleTableSlot *slot, ExprContext *context, Expr *value, PlanState *parent)
{
    *reader = (TableReader){.relation = relation,
                            .snapshot = snapshot,
                            .slot = slot,
                            .context = context,
                            .fetch = table_index_fetch_begin(relation)};
    context->ecxt_scantuple = slot;
    while (IsA(value, RelabelType))
        value = ((RelabelType *) value)->arg;
    if (IsA(value, Var))
        reader->column = ((Var *) value)->varattno;
    else
        reader->expression = ExecInitExpr(value, parent);
}

void table_reader_open_for_index(TableReader *reader, Relation relation, Relation index,
                                 Snapshot snapshot)
{
    AttrNumber column = index->rd_index->indkey.values[0];
    Expr *value = column ? (Expr *) makeVar(1, column, index->rd_opcintype[0], -1, InvalidOid, 0)
                         : linitial(RelationGetIndexExpressions(index));
    /* With its own copy of the descriptor the slot holds no reference that must be released. */
    TupleTableSlot *slot = MakeSingleTupleTableSlot(
        CreateTupleDescCopyConstr(RelationGetDescr(relation)), table_slot_callbacks(relation));

    table_reader_open(reader, relation, snapshot, slot, CreateStandaloneExprContext(), value, NULL);
    reader->predicate = ExecInitQual(RelationGetIndexPredicate(index), NULL);
}

void table_reader_close(TableReader *reader)
{
    table_reader_release(reader);
    table_index_fetch_end(reader->fetch);
}

bool table_reader_fetch(TableReader *reader, uint64 id)
{
    bool call_again = false;
    ItemPointerData tid;

    ResetExprContext(reader->context);
    itemptr_decode(&tid, (int64) id);
    return table_index_fetch_tuple(reader->fetch, &tid, reader->snapshot, reader->slot, &call_again,
                                   NULL);
}

bool table_reader_fetch_latest(TableReader *reader, uint64 id)
{
    bool call_again = false;
    bool is_found = false;
    ItemPointerData tid;

    ResetExprContext(reader->context);
    itemptr_decode(&tid, (int64) id);

    ItemPointerData latest = tid;

    while (table_index_fetch_tuple(reader->fetch, &tid, reader->snapshot, reader->slot, &call_again,
                                   NULL)) {
        is_found = true;
        latest = tid;
        if (!call_again)
            break;
    }
    return is_found &&
           table_tuple_fetch_row_version(reader->relation, &latest, reader->snapshot, reader->slot);
}

bool table_reader_is_all_visible(TableReader *reader, uint64 id)
{
    return VM_ALL_VISIBLE(reader->relation, (BlockNumber) (id >> 16), &reader->visibility_map);
}

void table_reader_release(TableReader *reader)
{
    ExecClearTuple(reader->slot);
    table_index_fetch_reset(reader->fetch);
    if (BufferIsValid(reader->visibility_map))
        ReleaseBuffer(reader->visibility_map);
    reader->visibility_map = InvalidBuffer;
}
