/* The arguments that the search functions have in common. */
#ifndef SIMILARITY_SEARCH_ARGUMENTS_H
#define SIMILARITY_SEARCH_ARGUMENTS_H

#include "search/rows.h"

#define QUERY_ARGUMENT 2

/* The query as the function's type, or, if that is text, read as the column's. */
Datum query_argument(FunctionCallInfo fcinfo, const RowSource *source);

int k_argument(FunctionCallInfo fcinfo, int number);

/* The position of the argument in `names`, which ends with NULL. */
int method_argument(FunctionCallInfo fcinfo, int number, const char *const *names);

#endif
