#include "search/row_store.h"

#include "executor/executor.h"
#include "miscadmin.h"

#include "core/base/host.h"

void row_store_init(RowStore *store, const RowSource *source)
{
    *store = (RowStore){source, tuplestore_begin_heap(false, false, work_mem), 0};
}

void row_store_add(RowStore *store, const Row *row)
{
    tuplestore_puttupleslot(store->rows, row->slot);
    store->count++;
}

typedef struct Output {
    const RowSource *source;
    const Ranked *answers;
    Score *score;
    FunctionCallInfo fcinfo;
} Output;

static bool return_answer(double rank, const Row *row, void *context)
{
    const Output *output = context;
    bool nulls[] = {false, false};
    Datum score = output->score(&output->answers[(int64) rank], &nulls[1]);

    return_row(output->fcinfo, (Datum[]){row_item(output->source, row->slot), score}, nulls);
    return true;
}

static int compare_ids(const void *a, const void *b)
{
    return THREE_WAY((*(const Ranked *const *) a)->id, (*(const Ranked *const *) b)->id);
}

void row_store_visit(RowStore *store, const Ranked *answers, int64 count, SortedRowVisitor *visit,
                     void *context)
{
    const Ranked **wanted = host_alloc(sizeof(Ranked *) * count);
    TupleTableSlot *slot = MakeSingleTupleTableSlot(store->source->selected, &TTSOpsMinimalTuple);
    RowSort *by_rank = row_sort_begin(store->source);

    for (int64 i = 0; i < count; i++)
        wanted[i] = &answers[i];
    host_sort(wanted, count, sizeof(Ranked *), compare_ids);
    for (int64 i = 0, next = 0; i < count; next = wanted[i++]->id + 1) {
        tuplestore_skiptuples(store->rows, wanted[i]->id - next, true);
        tuplestore_gettupleslot(store->rows, true, true, slot);
        row_sort_add(by_rank, (double) (wanted[i] - answers), &(Row){slot});
        CHECK_FOR_INTERRUPTS();
    }
    ExecDropSingleTupleTableSlot(slot);
    tuplestore_end(store->rows);
    row_sort_finish(by_rank, visit, context);
}

void row_store_return(RowStore *store, const Ranked *answers, int64 count, Score *score,
                      FunctionCallInfo fcinfo)
{
    row_store_visit(store, answers, count, return_answer,
                    &(Output){store->source, answers, score, fcinfo});
}

static Datum distance_score(const Ranked *answer, bool *is_null)
{
    return Float8GetDatum(answer->distance);
}

void row_store_return_ranking(RowStore *store, Ranking *ranking, FunctionCallInfo fcinfo)
{
    ranking_sort(ranking);
    row_store_return(store, ranking->rows, ranking->count, distance_score, fcinfo);
}
