/* knn_search and range_search. */
#include "search/arguments.h"

#include "search/table_search.h"
#include "types/ball.h"

#define METHOD_ARGUMENT 4
#define OPERATOR_ARGUMENT 5

enum {
    AUTO,
    COARSE,
    EXHAUSTIVE
};

static const char *const methods[] = {"auto", "coarse", "exhaustive", NULL};

/* The radius is NaN for none, which SQL sorts above every distance. */
static Datum nearest_rows(FunctionCallInfo fcinfo, int64 k, double radius)
{
    int method = method_argument(fcinfo, METHOD_ARGUMENT, methods);
    RowSource source;
    TableSearch search;

    row_source_open(&source, fcinfo);

    const Measure *measure = measure_for_query(fcinfo, OPERATOR_ARGUMENT, QUERY_ARGUMENT, &source);

    begin_rows(fcinfo);
    if (k == 0 || PG_ARGISNULL(QUERY_ARGUMENT)) {
        record_no_search();
        return (Datum) 0;
    }
    table_search_begin(&search, &source,
                       query_create(measure, query_argument(fcinfo, QUERY_ARGUMENT, &source,
                                                            operand_type(&source, measure))),
                       goal_for(k, isnan(radius) ? INFINITY : search_distance_of(measure, radius)));
    if (method == EXHAUSTIVE)
        search_exhaustively(&search);
    else if (method == COARSE && measure->coarse_bound)
        search_by_coarse_bound(&search);
    else
        search_quickly(&search);
    row_store_return_ranking(&search.store, search.collector, fcinfo);
    return (Datum) 0;
}

SQL_FUNCTION(similarity_knn_search)
{
    return nearest_rows(fcinfo, k_argument(fcinfo, 3), NAN);
}

SQL_FUNCTION(similarity_range_search)
{
    if (PG_ARGISNULL(3))
        return nearest_rows(fcinfo, 0, 0);
    return nearest_rows(fcinfo, ALL_ROWS, check_radius(PG_GETARG_FLOAT8(3)));
}
