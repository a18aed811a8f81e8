/* knn_search and range_search: filter first, then refine. */
#include "search/arguments.h"

#include "utils/builtins.h"

#include "search/row_sort.h"
#include "search/row_store.h"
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
    RowStore store;
    RowSort *by_bound;
    SearchWork work;
} Search;

static void rank(Search *search, const Row *row, double distance)
{
    if (distance > search->ranking->limit)
        return;

    Ranked ranked = {.distance = distance, .place = row->place, .id = search->store.count};

    if (ranking_admits(search->ranking, &ranked)) {
        ranking_add(search->ranking, &ranked);
        row_store_add(&search->store, row);
    }
}

static void refine(Search *search, const Row *row, double limit)
{
    rank(search, row, search->metric->distance(search->metric, row->value, limit, &search->work));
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
    refine(search, row, search->ranking->limit);
}

static void visit_for_bound(const Row *row, void *context)
{
    Search *search = context;
    double bound = search->metric->coarse_bound(search->metric, row->value);

    search->work.rows_filtered++;
    if (bound <= search->ranking->limit)
        row_sort_add(search->by_bound, bound, row);
}

/* Seidl and Kriegel's optimal order: by ascending bound, until it passes the k-th distance. */
static bool refine_in_order(double bound, const Row *row, void *context)
{
    Search *search = context;

    if (bound > search->ranking->limit)
        return false;
    refine(search, row, INFINITY);
    return true;
}

static void run_search(Search *search, const RowSource *source, int method, Strategy strategy,
                       Datum query)
{
    SearchGuide guide = {PointerGetDatum(PG_DETOAST_DATUM(query)), &search->level, MATCH_AUTO,
                         &search->work};

    search->work.method = method == AUTO ? "filter" : methods[method];
    if (method == AUTO && visit_indexed_rows(source, strategy, &guide, visit_from_index, search))
        return;
    search->metric = metric_create(source->kind, strategy, guide.query);
    if (method == COARSE) {
        search->by_bound = row_sort_begin(source);
        visit_all_rows(source, visit_for_bound, search);
        row_sort_finish(search->by_bound, refine_in_order, search);
    } else {
        visit_all_rows(source, method == AUTO ? visit_filtered : visit_exhaustively, search);
    }
}

static Strategy strategy_argument(FunctionCallInfo fcinfo, ValueKind kind)
{
    require_argument(fcinfo, OPERATOR_ARGUMENT, "distance_op");

    char *symbol = TextDatumGetCString(PG_GETARG_DATUM(OPERATOR_ARGUMENT));

    for (Strategy strategy = STRATEGY_DISTANCE; kind_has_strategy(kind, strategy); strategy++)
        if (strcmp(symbol, strategy_symbols[strategy]) == 0)
            return strategy;
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("distance operator \"%s\" is not available for this column", symbol),
            errhint("Use '<->', or '<+>' for a vecset."));
}

static Datum nearest_rows(FunctionCallInfo fcinfo, int64 k, double radius)
{
    int method = method_argument(fcinfo, METHOD_ARGUMENT, methods);
    RowSource source;
    Search search = {0};

    row_source_open(&source, fcinfo);
    if (source.kind != VALUE_VECSET && source.kind != VALUE_ATTRGRAPH)
        wrong_column_type(&source,
                          "Search a vecset or attrgraph column, or use k_n_match() for an array.");
    begin_rows(fcinfo);
    search.work = NO_SEARCH;
    if (!PG_ARGISNULL(QUERY_ARGUMENT) && k > 0) {
        match_levels_init(&search.level, 1, 1, 1, k, radius, TIES_SETTLED);
        search.ranking = level_ranking(&search.level, 1);
        row_store_init(&search.store, &source);
        run_search(&search, &source, method, strategy_argument(fcinfo, source.kind),
                   query_argument(fcinfo, &source));
        row_store_return_ranking(&search.store, search.ranking, fcinfo);
    }
    last_search = search.work;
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
    return nearest_rows(fcinfo, PG_INT64_MAX, radius_limit(PG_GETARG_FLOAT8(3)));
}
