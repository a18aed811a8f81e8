#include "search/row_sort.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "types/sort.h"

/* The row is packed into one bytea column, so that any number of columns can be sorted. */
enum {
    KEY,
    PLACE_TABLE,
    PLACE_ROW,
    TUPLE,
    SORT_COLUMNS
};

struct RowSort {
    const RowSource *source;
    TupleDesc columns;
    TupleTableSlot *input;
    Tuplesortstate *state;
};

RowSort *row_sort_begin(const RowSource *source)
{
    static const Oid types[SORT_COLUMNS] = {FLOAT8OID, INT8OID, INT8OID, BYTEAOID};
    RowSort *sort = palloc(sizeof(RowSort));

    sort->source = source;
    sort->columns = CreateTemplateTupleDesc(SORT_COLUMNS);
    for (int i = 0; i < SORT_COLUMNS; i++)
        TupleDescInitEntry(sort->columns, (AttrNumber) (i + 1), NULL, types[i], -1, 0);
    sort->input = MakeSingleTupleTableSlot(sort->columns, &TTSOpsVirtual);
    sort->state = begin_float8_sort(sort->columns, KEY + 1);
    return sort;
}

void row_sort_add(RowSort *sort, double key, const Row *row)
{
    MinimalTuple tuple = ExecCopySlotMinimalTuple(row->slot);
    Datum *values = ExecClearTuple(sort->input)->tts_values;

    /* A minimal tuple starts with its length, as a bytea does. */
    SET_VARSIZE(tuple, tuple->t_len);
    values[KEY] = Float8GetDatum(key);
    values[PLACE_TABLE] = UInt64GetDatum(row->place.table);
    values[PLACE_ROW] = UInt64GetDatum(row->place.row);
    values[TUPLE] = PointerGetDatum(tuple);
    memset(sort->input->tts_isnull, false, SORT_COLUMNS);
    tuplesort_puttupleslot(sort->state, ExecStoreVirtualTuple(sort->input));
    pfree(tuple);
}

void row_sort_finish(RowSort *sort, SortedRowVisitor *visit, void *context)
{
    TupleTableSlot *output = MakeSingleTupleTableSlot(sort->columns, &TTSOpsMinimalTuple);
    TupleTableSlot *slot = MakeSingleTupleTableSlot(sort->source->selected, &TTSOpsMinimalTuple);
    MemoryContext row_memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity row", ALLOCSET_DEFAULT_SIZES);
    bool more = true;

    tuplesort_performsort(sort->state);
    while (more && tuplesort_gettupleslot(sort->state, true, false, output, NULL)) {
        MemoryContext caller = MemoryContextSwitchTo(row_memory);

        CHECK_FOR_INTERRUPTS();
        slot_getallattrs(output);

        const Datum *values = output->tts_values;
        MinimalTuple tuple = (MinimalTuple) PG_DETOAST_DATUM_COPY(values[TUPLE]);
        bool is_null;

        tuple->t_len = VARSIZE(tuple);
        ExecStoreMinimalTuple(tuple, slot, false);
        more = visit(DatumGetFloat8(values[KEY]),
                     &(Row){.slot = slot,
                            .value = slot_getattr(slot, sort->source->column + 1, &is_null),
                            .place = {.table = DatumGetUInt64(values[PLACE_TABLE]),
                                      .row = DatumGetUInt64(values[PLACE_ROW])}},
                     context);
        MemoryContextSwitchTo(caller);
        MemoryContextReset(row_memory);
    }
    ExecDropSingleTupleTableSlot(slot);
    ExecDropSingleTupleTableSlot(output);
    ExecDropSingleTupleTableSlot(sort->input);
    tuplesort_end(sort->state);
    MemoryContextDelete(row_memory);
}
