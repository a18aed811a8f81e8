/* The SQL functions that compare one array with an n-match query. */
#include "types/nmatch/nmatch.h"

#include "core/base/radix.h"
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

static Datum matched_dimensions(FunctionCallInfo fcinfo, Datum array)
{
    const NMatchQuery *query = query_arguments(fcinfo);

    if (!query)
        PG_RETURN_NULL();

    Point point = point_for(query, array);
    int n = PG_GETARG_INT32(2);

    check_n("n", n, query->dimensions, NULL);

    double *differences = palloc(sizeof(double) * padded(query->dimensions));
    ArrayType *best = new_array(INT4OID, n, 0);

    kernels.differences(query, &point, differences);

    /* The sort is stable, so equal differences go by their dimension. */
    const KeyedRow *sorted = sort_values(differences, query->dimensions,
                                         palloc(sizeof(KeyedRow) * 2 * query->dimensions));

    for (int i = 0; i < n; i++)
        ((int32 *) ARR_DATA_PTR(best))[i] = (int32) sorted[i].row + 1;
    PG_RETURN_ARRAYTYPE_P(best);
}

POINT_FUNCTIONS(nmatch_nth_difference, 0, difference)
POINT_FUNCTIONS(nmatch_match_count, 0, match_count)
POINT_FUNCTIONS(nmatch_matched_dimensions, 0, matched_dimensions)
