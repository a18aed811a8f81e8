/* knn_search and range_search: filter first, then refine. */
#include "search/arguments.h"

#include "search/nearest.h"
#include "search/row_sort.h"
#include "search/select.h"
#include "types/last_search.h"

#define METHOD_ARGUMENT 4
#define OPERATOR_ARGUMENT 5

enum {
    AUTO,
    COARSE,
    EXHAUSTIVE
};

static const char *const methods[] = {"auto", "coarse", "exhaustive", NULL};

typedef struct Search {
    const Metric *metric;
    MatchLevels level; /* just one, as which an index takes the ranking */
    Ranking *ranking;
    RowStore *store;
    RowSort *by_bound;
    SearchWork work;
} Search;

static void rank(Search *search, const Row *row, double distance)
{
    if (distance > search->ranking->threshold)
        return;

    Ranked ranked = {.distance = distance, .place = row->place, .id = search->store->count};

    if (ranking_admits(search->ranking, &ranked)) {
        ranking_add(search->ranking, &ranked);
        row_store_add(search->store, row);
    }
}

static void refine(Search *search, const Row *row, double threshold)
{
    rank(search, row,
         search->metric->distance(search->metric, row->value, threshold, &search->work));
}

static void visit_from_index(const Row *row, void *context)
{
    rank(context, row, DatumGetFloat8(*row->distance));
}

static void visit_exhaustively(const Row *row, void *context)
{
    Search *search = context;

    search->work.rows_filtered++;
    refine(search, row, INFINITY);
}

/* One pass, in which the k-th distance so far is what each row's bounds must beat. */
static void visit_filtered(const Row *row, void *context)
{
    Search *search = context;

    search->work.rows_filtered++;
    refine(search, row, search->ranking->threshold);
}

static void visit_for_bound(const Row *row, void *context)
{
    Search *search = context;
    double bound = search->metric->coarse_bound(search->metric, row->value);

    search->work.rows_filtered++;
    if (bound <= search->ranking->threshold)
        row_sort_add(search->by_bound, bound, row);
}

/* Seidl and Kriegel's optimal order: by ascending bound, until it passes the k-th distance. */
static bool refine_in_order(double bound, const Row *row, void *context)
{
    Search *search = context;

    if (bound > search->ranking->threshold)
        return false;
    refine(search, row, INFINITY);
    return true;
}

static void search_without_index(Search *search, const RowSource *source, int method)
{
    if (method == COARSE) {
        search->by_bound = row_sort_begin(source);
        visit_all_rows(source, visit_for_bound, search);
        row_sort_finish(search->by_bound, refine_in_order, search);
    } else {
        visit_all_rows(source, method == AUTO ? visit_filtered : visit_exhaustively, search);
    }
}

static Ranking *run_search(const RowSource *source, Strategy strategy, Datum query, int64 k,
                           double radius, int method, RowStore *store)
{
    Search search = {.store = store, .work = {method == AUTO ? "filter" : methods[method]}};
    SearchGuide guide = {PointerGetDatum(PG_DETOAST_DATUM(query)), &search.level, MATCH_AUTO,
                         &search.work};

    match_levels_init(&search.level, 1, 1, 1, k, radius, TIES_SETTLED);
    search.ranking = level_ranking(&search.level, 1);
    row_store_init(store, source);

    const IndexedSelect *indexed =
        method == AUTO ? plan_indexed_select(source, strategy, &guide) : NULL;

    if (indexed) {
        visit_indexed_rows(indexed, &guide, visit_from_index, &search);
    } else {
        search.metric = metric_create(source->kind, strategy, guide.query);
        search_without_index(&search, source, method);
    }
    last_search = search.work;
    return search.ranking;
}

Ranking *find_nearest(const RowSource *source, Strategy strategy, Datum query, int k,
                      RowStore *store)
{
    return run_search(source, strategy, query, k, INFINITY, AUTO, store);
}

static Datum nearest_rows(FunctionCallInfo fcinfo, int64 k, double radius)
{
    int method = method_argument(fcinfo, METHOD_ARGUMENT, methods);
    RowSource source;
    RowStore store;

    row_source_open(&source, fcinfo);
    require_metric_column(&source);

    Strategy strategy = strategy_argument(fcinfo, OPERATOR_ARGUMENT, source.kind);

    begin_rows(fcinfo);
    if (k == 0 || PG_ARGISNULL(QUERY_ARGUMENT)) {
        last_search = NO_SEARCH;
        return (Datum) 0;
    }

    Datum query = query_argument(fcinfo, QUERY_ARGUMENT, &source, source.column_type);

    row_store_return_ranking(
        &store, run_search(&source, strategy, query, k, radius, method, &store), fcinfo);
    return (Datum) 0;
}

SQL_FUNCTION(similarity_knn_search)
{
    return nearest_rows(fcinfo, k_argument(fcinfo, 3), INFINITY);
}

SQL_FUNCTION(similarity_range_search)
{
    if (PG_ARGISNULL(3))
        return nearest_rows(fcinfo, 0, 0);
    return nearest_rows(fcinfo, PG_INT64_MAX, check_radius(PG_GETARG_FLOAT8(3)));
}
