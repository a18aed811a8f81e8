/* k_n_match and frequent_k_n_match. */
#include "search/arguments.h"

#include "core/host.h"
#include "core/memory_lists.h"
#include "core/simd.h"
#include "search/match_levels.h"
#include "search/row_store.h"
#include "types/nmatch.h"

enum {
    AUTO,
    AD,
    SCAN,
    EXHAUSTIVE
};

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

static void visit_row(const Row *row, void *context)
{
    Search *search = context;
    Point point = point_for(&search->query, row->value);
    Ranked ranked = {.place = row->place, .stored = search->store.count};

    kernels.differences(&search->query, &point, search->differences);
    search->work.rows_filtered++;
    search->work.attributes_read += point.dimensions;
    if (match_levels_offer(&search->levels, search->differences, ranked,
                           search->method != EXHAUSTIVE, &search->work))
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

    match_levels_offer(&search->levels, differences_of(search, row),
                       (Ranked){.place = search->places[row], .stored = row}, true, &search->work);
    host_check_interrupts();
}

/* AD on lists sorted for this call. It reads until level n1 is settled, whatever n0 is. */
static void search_by_ad(Search *search)
{
    search->capacity = 1;
    search->places = palloc(sizeof(RowPlace));
    row_source_scan(&search->source, gather_row, search);

    SortedLists *lists =
        memory_lists_create(search->differences, search->store.count, search->query.dimensions);
    AdSearch ad;

    ad_begin(&ad, lists);
    for (int n = search->levels.n0; n <= search->levels.n1;) {
        if (level_ranking(&search->levels, n)->limit < ad.frontier) {
            n++;
        } else if (ad.frontier < INFINITY) {
            ad_advance(&ad, n, offer_gathered, search);
        } else {
            ad_report_rest(&ad, offer_gathered, search);
            break;
        }
    }
    search->work.rows_filtered = search->store.count;
    search->work.attributes_read = (int64) ad.attributes_read;
    ad_end(&ad);
    memory_lists_free(lists);
}

/* False if there is nothing to search for. The method follows the scale in both functions. */
static bool begin_search(Search *search, FunctionCallInfo fcinfo, int scale_argument)
{
    *search = (Search){.method = method_argument(fcinfo, scale_argument + 1, methods)};
    row_source_open(&search->source, fcinfo);
    if (search->source.kind != VALUE_ARRAY)
        wrong_column_type(&search->source, "Search a real[] or double precision[] column.");
    begin_rows(fcinfo);
    if (k_argument(fcinfo, 3) == 0 || PG_ARGISNULL(QUERY_ARGUMENT)) {
        last_search = NO_SEARCH;
        return false;
    }
    nmatch_query_of_arrays(&search->query, query_argument(fcinfo, &search->source),
                           PG_ARGISNULL(scale_argument) ? NULL
                                                        : PG_GETARG_VARLENA_P(scale_argument));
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
    match_levels_init(&search->levels, search->query.dimensions, k, n0, n1);
    row_store_init(&search->store, &search->source);
    search->differences = palloc(sizeof(double) * padded(search->query.dimensions));
    if (search->method == AD)
        search_by_ad(search);
    else
        row_source_scan(&search->source, visit_row, search);
    search->work.method =
        search->method == AUTO || search->method == SCAN ? "filter" : methods[search->method];
    last_search = search->work;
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

static Datum frequency_score(const Ranked *answer)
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

    const Ranked *answers = match_levels_most_frequent(&search.levels, &count);

    row_store_return(&search.store, answers, count, frequency_score, fcinfo);
    return (Datum) 0;
}
