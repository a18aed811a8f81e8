/* k_n_match and frequent_k_n_match. */
#include "search/arguments.h"

#include "core/base/host.h"
#include "core/nmatch/memory_lists.h"
#include "core/base/simd.h"
#include "search/nearest.h"
#include "search/select.h"
#include "types/last_search.h"

/* The others are those of an index. */
#define EXHAUSTIVE (MATCH_SCAN + 1)

static const char *const methods[] = {"auto", "ad", "scan", "exhaustive", NULL};

typedef struct Search {
    RowSource source;
    NMatchQuery query;
    int method;
    MatchLevels levels;
    RowStore store;
    SearchWork work;
    /* The current row's differences or, for AD, those and the places of all rows. */
    double *differences;
    RowPlace *places;
    int64 capacity;
} Search;

/* Returns whether the row entered a ranking. */
static bool offer(Search *search, const double *differences, Ranked row, SearchWork *work)
{
    int highest = search->levels.n1;

    if (search->method == EXHAUSTIVE)
        row.tie = nmatch_tie_break(differences, search->query.dimensions);
    else
        highest = match_levels_highest(&search->levels, differences, &row);
    if (highest < search->levels.n0)
        return false;
    work->exact_distances++;
    return match_levels_enter(&search->levels, differences, row, highest);
}

static void visit_row(const Row *row, void *context)
{
    Search *search = context;
    Point point = point_for(&search->query, row->value);
    /* An index has counted its rows already. */
    SearchWork *work = row->distance ? &(SearchWork){0} : &search->work;

    kernels.differences(&search->query, &point, search->differences);
    work->rows_filtered++;
    work->attributes_read += point.dimensions;
    if (offer(search, search->differences, (Ranked){.place = row->place, .id = search->store.count},
              work))
        row_store_add(&search->store, row);
}

static double *differences_of(const Search *search, int64 row)
{
    return search->differences + row * padded(search->query.dimensions);
}

static void gather_row(const Row *row, void *context)
{
    Search *search = context;
    Point point = point_for(&search->query, row->value);

    if (search->store.count == search->capacity) {
        if (search->capacity > PG_INT32_MAX)
            ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                    errmsg("too many rows for method 'ad' without an index"));
        search->capacity *= 2;
        search->differences = repalloc_huge(
            search->differences, sizeof(double) * padded(point.dimensions) * search->capacity);
        search->places = repalloc_huge(search->places, sizeof(RowPlace) * search->capacity);
    }
    kernels.differences(&search->query, &point, differences_of(search, search->store.count));
    search->places[search->store.count] = row->place;
    row_store_add(&search->store, row);
}

static void offer_gathered(uint32 row, void *context)
{
    Search *search = context;

    offer(search, differences_of(search, row), (Ranked){.place = search->places[row], .id = row},
          &search->work);
    host_check_interrupts();
}

/* AD on lists sorted for this call. */
static void search_by_ad(Search *search)
{
    search->capacity = 1;
    search->places = palloc(sizeof(RowPlace));
    visit_all_rows(&search->source, gather_row, search);

    SortedLists *lists =
        memory_lists_create(search->differences, search->store.count, search->query.dimensions);
    double batch_from;

    search->work.method = "ad";
    search->work.rows_filtered = search->store.count;
    search->work.attributes_read = (int64) ad_search(lists, &search->levels, search->levels.n1,
                                                     offer_gathered, search, &batch_from);
    memory_lists_free(lists);
}

/* False if there is nothing to search for. The method follows the scale in both functions. */
static bool begin_search(Search *search, FunctionCallInfo fcinfo, int scale_argument)
{
    *search = (Search){.method = method_argument(fcinfo, scale_argument + 1, methods)};
    row_source_open(&search->source, fcinfo);
    if (!is_array_kind(search->source.kind))
        wrong_column_type(&search->source, "Search a real[] or double precision[] column.");
    begin_rows(fcinfo);
    if (k_argument(fcinfo, 3) == 0 || PG_ARGISNULL(QUERY_ARGUMENT)) {
        last_search = NO_SEARCH;
        return false;
    }
    nmatch_query_of_arrays(
        &search->query,
        query_argument(fcinfo, QUERY_ARGUMENT, &search->source, search->source.column_type),
        PG_ARGISNULL(scale_argument) ? NULL : PG_GETARG_VARLENA_P(scale_argument));
    return true;
}

static int n_argument(const Search *search, FunctionCallInfo fcinfo, int number, const char *name)
{
    require_argument(fcinfo, number, name);
    check_n(name, PG_GETARG_INT32(number), search->query.dimensions, NULL);
    return PG_GETARG_INT32(number);
}

static void run_search(Search *search, int k, int n0, int n1)
{
    SearchGuide guide = {nmatch_value(&search->query, n1), &search->levels, search->method,
                         &search->work};

    match_levels_init(&search->levels, search->query.dimensions, n0, n1, k, INFINITY, TIES_SETTLED);
    row_store_init(&search->store, &search->source);
    search->differences = palloc(sizeof(double) * padded(search->query.dimensions));
    search->work.method = search->method == EXHAUSTIVE ? "exhaustive" : "filter";

    const IndexedSelect *indexed =
        search->method == EXHAUSTIVE
            ? NULL
            : plan_indexed_select(&search->source, STRATEGY_DISTANCE, &guide);

    if (indexed)
        visit_indexed_rows(indexed, &guide, visit_row, search);
    else if (search->method == MATCH_AD)
        search_by_ad(search);
    else
        visit_all_rows(&search->source, visit_row, search);
    last_search = search->work;
}

Ranking *find_matches(const RowSource *source, const NMatch *nmatch, int k, RowStore *store)
{
    Search search = {*source, nmatch->query, MATCH_AUTO};

    run_search(&search, k, nmatch->n, nmatch->n);
    *store = search.store;
    store->source = source;
    return level_ranking(&search.levels, nmatch->n);
}

SQL_FUNCTION(similarity_k_n_match)
{
    Search search;

    if (begin_search(&search, fcinfo, 5)) {
        int n = n_argument(&search, fcinfo, 4, "n");

        run_search(&search, PG_GETARG_INT32(3), n, n);
        row_store_return_ranking(&search.store, level_ranking(&search.levels, n), fcinfo);
    }
    return (Datum) 0;
}

static Datum frequency_score(const Ranked *answer, bool *is_null)
{
    return Int32GetDatum((int32) -answer->distance);
}

SQL_FUNCTION(similarity_frequent_k_n_match)
{
    Search search;
    int64 count;

    if (!begin_search(&search, fcinfo, 6))
        return (Datum) 0;

    int n0 = n_argument(&search, fcinfo, 4, "n0");
    int n1 = PG_ARGISNULL(5) ? search.query.dimensions : n_argument(&search, fcinfo, 5, "n1");

    if (n0 > n1)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("n0 (%d) must not be greater than n1 (%d)", n0, n1));
    run_search(&search, PG_GETARG_INT32(3), n0, n1);

    const Ranked *answers = match_levels_by_frequency(&search.levels, &count);

    row_store_return(&search.store, answers, Min(count, PG_GETARG_INT32(3)), frequency_score,
                     fcinfo);
    return (Datum) 0;
}
