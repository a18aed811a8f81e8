/* The search that all search functions run: the best rows of a relation, by whichever method. */
#ifndef SIMILARITY_SEARCH_TABLE_SEARCH_H
#define SIMILARITY_SEARCH_TABLE_SEARCH_H

#include "search/row_store.h"
#include "search/select.h"

typedef struct TableSearch {
    const RowSource *source;
    SearchGoal goal;
    Collector *collector; /* the id of a ranked row is its number in the store */
    RowStore store;
    SearchWork work;
} TableSearch;

/* The goal of a search function, which breaks ties by the rows' places. */
static inline SearchGoal goal_for(int64 k, double radius)
{
    return (SearchGoal) {.k = k, .radius = radius, .ties = TIES_BROKEN, .rankings = 1};
}

void table_search_begin(TableSearch *search, const RowSource *source, const MeasureQuery *query,
                        SearchGoal goal);

/* Each of these finds the rows in one way, and records its work for similarity_last_search(). */

/* False if the top-k node cannot search the relation, or the goal's method needs an index. */
bool search_by_top_k(TableSearch *search);

/* Uses the top-k node if possible, or else reads all rows and tries the bound on each. */
void search_quickly(TableSearch *search);

void search_exhaustively(TableSearch *search);

/* The optimal multi-step search: refines rows by ascending coarse bound. */
void search_by_coarse_bound(TableSearch *search);

/* Records a search for no rows or for a null query. */
void record_no_search(void);

#endif
