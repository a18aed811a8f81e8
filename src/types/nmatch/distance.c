/* The SQL functions that compare one array with an n-match query. */
#include "types/nmatch/nmatch.h"

#include "core/base/host.h"
#include "core/base/simd.h"

#define QUERY_ARGUMENT 1
#define SCALE_ARGUMENT 3

static void *derive_query(struct varlena *const *arguments)
{
    NMatchQuery *query = palloc(sizeof(NMatchQuery));

    nmatch_query_of_arrays(query, PointerGetDatum(arguments[QUERY_ARGUMENT]),
                           arguments[SCALE_ARGUMENT]);
    return query;
}

/*
 * Returns the prepared query of a call with the arguments (p, q, n or tolerance, scale), or NULL if
 * any of the first three is null.
 */
static const NMatchQuery *query_arguments(FunctionCallInfo fcinfo)
{
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1) || PG_ARGISNULL(2))
        return NULL;
    return derived_from_arguments(fcinfo, ARGUMENT(QUERY_ARGUMENT) | ARGUMENT(SCALE_ARGUMENT),
                                  derive_query);
}

static Datum difference(FunctionCallInfo fcinfo, Datum array)
{
    const NMatchQuery *query = query_arguments(fcinfo);

    if (!query)
        PG_RETURN_NULL();

    Point point = point_for(query, array);

    check_n("n", PG_GETARG_INT32(2), query->dimensions, NULL);
    PG_RETURN_FLOAT8(nmatch_difference(query, &point, PG_GETARG_INT32(2)));
}

static Datum match_count(FunctionCallInfo fcinfo, Datum array)
{
    const NMatchQuery *query = query_arguments(fcinfo);

    if (!query)
        PG_RETURN_NULL();
    if (!(PG_GETARG_FLOAT8(2) >= 0))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("tolerance must be at least 0"));

    Point point = point_for(query, array);

    PG_RETURN_INT32(nmatch_count(query, &point, PG_GETARG_FLOAT8(2)));
}

typedef struct Match {
    double difference;
    int dimension;
} Match;

static int compare_matches(const void *left, const void *right)
{
    const Match *a = left;
    const Match *b = right;

    return a->difference != b->difference ? THREE_WAY(a->difference, b->difference)
                                          : THREE_WAY(a->dimension, b->dimension);
}

static Datum matched_dimensions(FunctionCallInfo fcinfo, Datum array)
{
    const NMatchQuery *query = query_arguments(fcinfo);

    if (!query)
        PG_RETURN_NULL();

    Point point = point_for(query, array);
    int n = PG_GETARG_INT32(2);

    check_n("n", n, query->dimensions, NULL);

    double *differences = palloc(sizeof(double) * padded(query->dimensions));
    Match *matches = palloc(sizeof(Match) * query->dimensions);
    ArrayType *best = new_array(INT4OID, n, 0);

    kernels.differences(query, &point, differences);
    for (int i = 0; i < query->dimensions; i++)
        matches[i] = (Match){.difference = differences[i], .dimension = i + 1};
    host_sort(matches, query->dimensions, sizeof(Match), compare_matches);
    for (int i = 0; i < n; i++)
        ((int32 *) ARR_DATA_PTR(best))[i] = matches[i].dimension;
    PG_RETURN_ARRAYTYPE_P(best);
}

POINT_FUNCTIONS(nmatch_nth_difference, 0, difference)
POINT_FUNCTIONS(nmatch_match_count, 0, match_count)
POINT_FUNCTIONS(nmatch_matched_dimensions, 0, matched_dimensions)
