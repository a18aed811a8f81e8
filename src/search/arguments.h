/* The arguments that the search functions have in common. */
#ifndef SIMILARITY_SEARCH_ARGUMENTS_H
#define SIMILARITY_SEARCH_ARGUMENTS_H

#include "measures/measure.h"
#include "search/rows.h"

#define QUERY_ARGUMENT 2

/* The query as a value of type `wanted`. An untyped literal arrives as text, and is parsed here. */
Datum query_argument(FunctionCallInfo fcinfo, int number, const RowSource *source, Oid wanted);

/* The measure that the argument `distance_op` names. It refuses a column that has none. */
const Measure *measure_argument(FunctionCallInfo fcinfo, int number, const RowSource *source);

/* The same, unless the argument `query` is a measure such as jaccard(), which then decides. */
const Measure *measure_for_query(FunctionCallInfo fcinfo, int number, int query,
                                 const RowSource *source);

/* The Measure that compares the column with a similarity_measure. */
const Measure *measure_of_elements(const RowSource *source);

void require_array_column(const RowSource *source);

int k_argument(FunctionCallInfo fcinfo, int number);

/* The position of the argument in `names`, which ends with NULL. */
int method_argument(FunctionCallInfo fcinfo, int number, const char *const *names);

#endif
