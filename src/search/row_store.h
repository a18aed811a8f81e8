/* Keeps the rows that may be answers, spilling beyond work_mem, and returns those that are. */
#ifndef SIMILARITY_SEARCH_ROW_STORE_H
#define SIMILARITY_SEARCH_ROW_STORE_H

#include "measures/collector.h"
#include "search/row_sort.h"

#include "utils/tuplestore.h"

typedef struct RowStore {
    const RowSource *source;
    Tuplestorestate *rows;
    int64 count;
} RowStore;

void row_store_init(RowStore *store, const RowSource *source);

/* The row's number is the store's `count` before the call. */
void row_store_add(RowStore *store, const Row *row);

/* A row to return, with the second column of the result. */
typedef struct Answer {
    int64 row; /* its number in the store */
    NullableDatum score;
} Answer;

/* Sorts the ranking, and returns its rows with their distances. */
Answer *answers_of_ranking(const Measure *measure, Ranking *ranking);

/* Visits the answers in the order given, each with its position as its key, and ends the store. */
void row_store_visit(RowStore *store, const Answer *answers, int64 count, SortedRowVisitor *visit,
                     void *context);

/* Returns the answers from the SQL function in the order given, and ends the store. */
void row_store_return(RowStore *store, const Answer *answers, int64 count, FunctionCallInfo fcinfo);

static inline void row_store_return_ranking(RowStore *store, const Collector *collector,
                                            FunctionCallInfo fcinfo)
{
    row_store_return(store, answers_of_ranking(collector->query->measure, collector->rankings),
                     collector->rankings->count, fcinfo);
}

#endif
