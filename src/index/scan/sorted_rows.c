#include "index/scan/sorted_rows.h"

#include "catalog/pg_type.h"
#include "utils/rel.h"

#include "types/sort.h"

/* The carried columns follow these. */
enum {
    DISTANCE,
    ID,
    OFFSET, /* of the visible version on its page */
    OWN_COLUMNS
};

struct SortedRows {
    TableReader *table;
    const List *columns;
    TupleTableSlot *input;
    TupleTableSlot *output;
    Tuplesortstate *state;
};

SortedRows *sorted_rows_begin(TableReader *table, const List *columns)
{
    SortedRows *rows = palloc(sizeof(SortedRows));
    TupleDesc descriptor = CreateTemplateTupleDesc(OWN_COLUMNS + list_length(columns));
    const ListCell *cell;

    TupleDescInitEntry(descriptor, DISTANCE + 1, NULL, FLOAT8OID, -1, 0);
    TupleDescInitEntry(descriptor, ID + 1, NULL, INT8OID, -1, 0);
    TupleDescInitEntry(descriptor, OFFSET + 1, NULL, INT2OID, -1, 0);
    foreach (cell, columns)
        TupleDescCopyEntry(descriptor, (AttrNumber) (OWN_COLUMNS + foreach_current_index(cell) + 1),
                           table->slot->tts_tupleDescriptor, (AttrNumber) lfirst_int(cell));
    *rows = (SortedRows){
        .table = table,
        .columns = columns,
        .input = MakeSingleTupleTableSlot(descriptor, &TTSOpsVirtual),
        .output = MakeSingleTupleTableSlot(descriptor, &TTSOpsMinimalTuple),
        .state = begin_float8_sort(descriptor, DISTANCE + 1),
    };
    return rows;
}

void sorted_rows_add(SortedRows *rows, FoundRow row)
{
    TupleTableSlot *source = rows->table->slot;
    Datum *values = ExecClearTuple(rows->input)->tts_values;
    bool *nulls = rows->input->tts_isnull;
    const ListCell *cell;

    values[DISTANCE] = Float8GetDatum(row.distance);
    values[ID] = UInt64GetDatum(row.id);
    values[OFFSET] = UInt16GetDatum(ItemPointerGetOffsetNumber(&source->tts_tid));
    nulls[DISTANCE] = row.is_null;
    nulls[ID] = nulls[OFFSET] = false;
    foreach (cell, rows->columns) {
        int at = OWN_COLUMNS + foreach_current_index(cell);

        values[at] = slot_getattr(source, lfirst_int(cell), &nulls[at]);
    }
    tuplesort_puttupleslot(rows->state, ExecStoreVirtualTuple(rows->input));
}

void sorted_rows_sort(SortedRows *rows)
{
    tuplesort_performsort(rows->state);
}

bool sorted_rows_next(SortedRows *rows, FoundRow *row)
{
    TupleTableSlot *sorted = rows->output;
    TupleTableSlot *slot = ExecClearTuple(rows->table->slot);
    const ListCell *cell;

    if (!tuplesort_gettupleslot(rows->state, true, false, sorted, NULL))
        return false;
    slot_getallattrs(sorted);
    *row = (FoundRow){.id = DatumGetUInt64(sorted->tts_values[ID]),
                      .is_null = sorted->tts_isnull[DISTANCE],
                      .distance = DatumGetFloat8(sorted->tts_values[DISTANCE])};
    memset(slot->tts_isnull, true, slot->tts_tupleDescriptor->natts);
    foreach (cell, rows->columns) {
        int at = OWN_COLUMNS + foreach_current_index(cell);

        slot->tts_values[lfirst_int(cell) - 1] = sorted->tts_values[at];
        slot->tts_isnull[lfirst_int(cell) - 1] = sorted->tts_isnull[at];
    }
    ExecStoreVirtualTuple(slot);
    ItemPointerSet(&slot->tts_tid, row->id >> 16, DatumGetUInt16(sorted->tts_values[OFFSET]));
    slot->tts_tableOid = RelationGetRelid(rows->table->relation);
    return true;
}

void sorted_rows_end(SortedRows *rows)
{
    ExecClearTuple(rows->table->slot);
    ExecDropSingleTupleTableSlot(rows->input);
    ExecDropSingleTupleTableSlot(rows->output);
    tuplesort_end(rows->state);
}
