/* Reads the searched table through SQL, with the caller's rights and snapshot. */
#ifndef SIMILARITY_SEARCH_SELECT_H
#define SIMILARITY_SEARCH_SELECT_H

#include "index/scan/guide.h"
#include "search/rows.h"

/* What it allocates in the current memory context is gone after the call. */
typedef void RowVisitor(const Row *row, void *context);

void visit_all_rows(const RowSource *source, RowVisitor *visit, void *context);

typedef struct IndexedSelect IndexedSelect;

/* NULL if no index serves the column, or the planner sees a better way and the guide names no
 * method. */
IndexedSelect *plan_indexed_select(const RowSource *source, Strategy strategy,
                                   const SearchGuide *guide);

/* Visits every row that could enter the guide's rankings, and few others. Any guide will do. */
void visit_indexed_rows(const IndexedSelect *select, const SearchGuide *guide, RowVisitor *visit,
                        void *context);

#endif
