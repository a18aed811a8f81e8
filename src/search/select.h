/* Reads the searched table through SQL, with the caller's rights and snapshot. */
#ifndef SIMILARITY_SEARCH_SELECT_H
#define SIMILARITY_SEARCH_SELECT_H

#include "measures/collector.h"
#include "search/rows.h"

/* What it allocates in the current memory context is gone after the call. */
typedef void RowVisitor(const Row *row, void *context);

void visit_all_rows(const RowSource *source, RowVisitor *visit, void *context);

/*
 * Visits every row that the goal ranks, and few others, through the top-k node. Each comes with its
 * distance, unless the goal has several rankings. False if the node cannot search this relation.
 */
bool visit_best_rows(const RowSource *source, const MeasureQuery *query, const SearchGoal *goal,
                     SearchWork *work, RowVisitor *visit, void *context);

/* A range query that is planned once, and then run for one query value after another. */
typedef struct RangeSelect RangeSelect;

/* The caller is connected to SPI for as long as it uses the result. */
RangeSelect *prepare_range_select(const RowSource *source, const Measure *measure, double radius);

/* Of each row only the value is given. */
void visit_values_in_range(RangeSelect *select, Datum operand, RowVisitor *visit, void *context);

/* Whether a parallel worker could run the same statement. */
bool range_select_is_parallel_safe(RangeSelect *select);

#endif
