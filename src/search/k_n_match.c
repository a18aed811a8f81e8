/* k_n_match and frequent_k_n_match. */
#include "search/arguments.h"

#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/columns/state.h"
#include "core/nmatch/memory_lists.h"
#include "measures/n_match.h"
#include "search/table_search.h"
#include "types/last_search.h"

/* The position of "exhaustive" in `methods`. The others are numbered as MATCH_AUTO and so on. */
#define EXHAUSTIVE (MATCH_SCAN + 1)

static const char *const methods[] = {"auto", "ad", "scan", "exhaustive", NULL};

/* Without an index, the AD algorithm runs on lists that are sorted for the call. */
typedef struct ListSearch {
    TableSearch *search;
    const NMatchQuery *query;
    int64 capacity;
    double *differences; /* of all rows, each padded */
    RowPlace *places;
} ListSearch;

static double *differences_of(const ListSearch *self, int64 row)
{
    return self->differences + row * padded(self->query->dimensions);
}

static void gather_row(const Row *row, void *context)
{
    ListSearch *self = context;
    RowStore *store = &self->search->store;
    Point point = point_for(self->query, row->value);

    if (store->count == self->capacity) {
        if (self->capacity > PG_INT32_MAX)
            ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                    errmsg("too many rows for method 'ad' without an index"));
        self->capacity *= 2;
        self->differences = repalloc_huge(
            self->differences, sizeof(double) * padded(point.dimensions) * self->capacity);
        self->places = repalloc_huge(self->places, sizeof(RowPlace) * self->capacity);
    }
    kernels.differences(self->query, &point, differences_of(self, store->count));
    self->places[store->count] = row->place;
    row_store_add(store, row);
}

static void rank_gathered(uint32 row, void *context)
{
    ListSearch *self = context;
    MatchLevels *levels = n_match_levels(self->search->collector);
    Ranked ranked = {.place = self->places[row], .id = row};
    int highest = match_levels_highest(levels, differences_of(self, row), &ranked);

    if (highest >= levels->n0) {
        self->search->work.exact_distances++;
        match_levels_enter(levels, differences_of(self, row), ranked, highest);
    }
    host_check_interrupts();
}

static void search_sorted_lists(TableSearch *search)
{
    const NMatchQuery *query = &n_match_of(search->collector->query)->query;
    MatchLevels *levels = n_match_levels(search->collector);
    ListSearch self = {.search = search,
                       .query = query,
                       .capacity = 1,
                       .differences = palloc(sizeof(double) * padded(query->dimensions)),
                       .places = palloc(sizeof(RowPlace))};
    double batch_from;

    visit_all_rows(search->source, gather_row, &self);

    SortedLists *lists =
        memory_lists_create(self.differences, search->store.count, query->dimensions);

    search->work.method = "ad";
    search->work.rows_filtered = search->store.count;
    search->work.attributes_read =
        (int64) ad_search(lists, levels, levels->n1, rank_gathered, &self, &batch_from);
    memory_lists_free(lists);
    record_search(&search->work);
}

/* The arguments that both functions have. */
typedef struct MatchCall {
    RowSource source;
    NMatchQuery query;
    int k;
    int method;
} MatchCall;

/* False if there is nothing to search for. The method follows the scale in both functions. */
static bool read_arguments(MatchCall *call, FunctionCallInfo fcinfo, int scale_argument)
{
    call->method = method_argument(fcinfo, scale_argument + 1, methods);
    row_source_open(&call->source, fcinfo);
    require_array_column(&call->source);
    begin_rows(fcinfo);
    call->k = k_argument(fcinfo, 3);
    if (call->k == 0 || PG_ARGISNULL(QUERY_ARGUMENT)) {
        record_no_search();
        return false;
    }
    /* A query for real[] is read as such, so that it is rounded once and not twice. */
    nmatch_query_of_arrays(
        &call->query,
        query_argument(fcinfo, QUERY_ARGUMENT, &call->source,
                       call->source.column_type == FLOAT4ARRAYOID ? FLOAT4ARRAYOID
                                                                  : FLOAT8ARRAYOID),
        PG_ARGISNULL(scale_argument) ? NULL : PG_GETARG_VARLENA_P(scale_argument));
    return true;
}

static int n_argument(const MatchCall *call, FunctionCallInfo fcinfo, int number, const char *name)
{
    require_argument(fcinfo, number, name);
    check_n(name, PG_GETARG_INT32(number), call->query.dimensions, NULL);
    return PG_GETARG_INT32(number);
}

static void run_search(TableSearch *search, const MatchCall *call, int n0, int n1, double radius)
{
    SearchGoal goal = goal_for(call->k, radius);

    goal.rankings = n1 - n0 + 1;
    goal.method = call->method;
    table_search_begin(search, &call->source,
                       query_create(&n_match, nmatch_value(&call->query, n1)), goal);
    if (call->method == EXHAUSTIVE)
        search_exhaustively(search);
    else if (call->method != MATCH_AD)
        search_quickly(search);
    else if (!search_by_top_k(search))
        search_sorted_lists(search);
}

SQL_FUNCTION(similarity_k_n_match)
{
    TableSearch search;
    MatchCall call;

    if (read_arguments(&call, fcinfo, 5)) {
        int n = n_argument(&call, fcinfo, 4, "n");

        run_search(&search, &call, n, n, INFINITY);
        row_store_return_ranking(&search.store, search.collector, fcinfo);
    }
    return (Datum) 0;
}

SQL_FUNCTION(similarity_frequent_k_n_match)
{
    TableSearch search;
    MatchCall call;
    int64 count;

    if (!read_arguments(&call, fcinfo, 6))
        return (Datum) 0;

    int n0 = n_argument(&call, fcinfo, 4, "n0");
    int n1 = PG_ARGISNULL(5) ? call.query.dimensions : n_argument(&call, fcinfo, 5, "n1");

    if (n0 > n1)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("n0 (%d) must not be greater than n1 (%d)", n0, n1));
    /* A row at distance Infinity is no match, so it earns no frequency. */
    run_search(&search, &call, n0, n1, DBL_MAX);

    const FrequentRow *rows = match_levels_by_frequency(n_match_levels(search.collector), &count);
    Answer *answers = host_alloc(sizeof(Answer) * Min(count, call.k));

    for (int64 i = 0; i < Min(count, call.k); i++)
        answers[i] =
            (Answer){.row = rows[i].row.id, .score.value = Int32GetDatum(rows[i].frequency)};
    row_store_return(&search.store, answers, Min(count, call.k), fcinfo);
    return (Datum) 0;
}
