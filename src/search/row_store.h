/* Keeps the rows that may be answers, spilling beyond work_mem, and returns those that are. */
#ifndef SIMILARITY_SEARCH_ROW_STORE_H
#define SIMILARITY_SEARCH_ROW_STORE_H

#include "search/row_sort.h"

#include "utils/tuplestore.h"

typedef struct RowStore {
    const RowSource *source;
    Tuplestorestate *rows;
    int64 count;
} RowStore;

void row_store_init(RowStore *store, const RowSource *source);

/* The row will be number `count`, as it was before the call. */
void row_store_add(RowStore *store, const Row *row);

/* Visits the answers in the order given, each with its place there as its key, and ends the store.
 */
void row_store_visit(RowStore *store, const Ranked *answers, int64 count, SortedRowVisitor *visit,
                     void *context);

/* The second result column of an answer. It is not null unless it says so. */
typedef Datum Score(const Ranked *answer, bool *is_null);

/* Returns the answers from the SQL function, likewise. */
void row_store_return(RowStore *store, const Ranked *answers, int64 count, Score *score,
                      FunctionCallInfo fcinfo);

/* The same for a ranking's rows and distances. */
void row_store_return_ranking(RowStore *store, Ranking *ranking, FunctionCallInfo fcinfo);

#endif
