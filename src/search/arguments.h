/* The arguments that the search functions have in common. */
#ifndef SIMILARITY_SEARCH_ARGUMENTS_H
#define SIMILARITY_SEARCH_ARGUMENTS_H

#include "search/rows.h"

#define QUERY_ARGUMENT 2

/* The query, which if it is text is read as type `wanted`. */
Datum query_argument(FunctionCallInfo fcinfo, int number, const RowSource *source, Oid wanted);

Strategy strategy_argument(FunctionCallInfo fcinfo, int number, ValueKind kind);
void require_metric_column(const RowSource *source);

int k_argument(FunctionCallInfo fcinfo, int number);

/* The position of the argument in `names`, which ends with NULL. */
int method_argument(FunctionCallInfo fcinfo, int number, const char *const *names);

#endif
