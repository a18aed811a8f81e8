#include "search/row_store.h"

#include "executor/executor.h"
#include "miscadmin.h"

#include "core/base/host.h"

void row_store_init(RowStore *store, const RowSource *source)
{
    *store = (RowStore){
        .source = source, .rows = tuplestore_begin_heap(false, false, work_mem), .count = 0};
}

void row_store_add(RowStore *store, const Row *row)
{
    tuplestore_puttupleslot(store->rows, row->slot);
    store->count++;
}

typedef struct AnswerWriter {
    const RowSource *source;
    const Answer *answers;
    FunctionCallInfo fcinfo;
} AnswerWriter;

static bool return_answer(double rank, const Row *row, void *context)
{
    const AnswerWriter *writer = context;
    NullableDatum score = writer->answers[(int64) rank].score;

    return_row(writer->fcinfo, (Datum[]){row_item(writer->source, row->slot), score.value},
               (bool[]){false, score.isnull});
    return true;
}

static int compare_ids(const void *a, const void *b)
{
    return THREE_WAY((*(const Answer *const *) a)->row, (*(const Answer *const *) b)->row);
}

void row_store_visit(RowStore *store, const Answer *answers, int64 count, SortedRowVisitor *visit,
                     void *context)
{
    const Answer **wanted = host_alloc(sizeof(Answer *) * count);
    TupleTableSlot *slot = MakeSingleTupleTableSlot(store->source->selected, &TTSOpsMinimalTuple);
    RowSort *by_rank = row_sort_begin(store->source);

    for (int64 i = 0; i < count; i++)
        wanted[i] = &answers[i];
    host_sort(wanted, count, sizeof(Answer *), compare_ids);
    for (int64 i = 0, next = 0; i < count; next = wanted[i++]->row + 1) {
        tuplestore_skiptuples(store->rows, wanted[i]->row - next, true);
        tuplestore_gettupleslot(store->rows, true, true, slot);
        row_sort_add(by_rank, (double) (wanted[i] - answers), &(Row){.slot = slot});
        CHECK_FOR_INTERRUPTS();
    }
    ExecDropSingleTupleTableSlot(slot);
    tuplestore_end(store->rows);
    row_sort_finish(by_rank, visit, context);
}

void row_store_return(RowStore *store, const Answer *answers, int64 count, FunctionCallInfo fcinfo)
{
    row_store_visit(store, answers, count, return_answer,
                    &(AnswerWriter){.source = store->source, .answers = answers, .fcinfo = fcinfo});
}

Answer *answers_of_ranking(const Measure *measure, Ranking *ranking)
{
    Answer *answers = host_alloc(sizeof(Answer) * ranking->count);

    ranking_sort(ranking);
    for (int64 i = 0; i < ranking->count; i++)
        answers[i] = (Answer){.row = (int64) ranking->rows[i].id,
                              .score.value =
                                  Float8GetDatum(sql_distance(measure, ranking->rows[i].distance))};
    return answers;
}
