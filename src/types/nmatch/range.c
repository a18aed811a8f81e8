/* The aggregate value_range. Its state is a float8[] of all minima, then all maxima. */
#include "types/nmatch/nmatch.h"

static ArrayType *empty_range(int dimensions)
{
    ArrayType *state = new_array(FLOAT8OID, 2 * dimensions, 0);
    double *bounds = (double *) ARR_DATA_PTR(state);

    for (int i = 0; i < dimensions; i++) {
        bounds[i] = INFINITY;
        bounds[dimensions + i] = -INFINITY;
    }
    return state;
}

/*
 * Validates the state, since any role can create an aggregate on these functions with an initial
 * state of its own.
 */
static int state_dimensions(const ArrayType *state)
{
    int length = ARR_NDIM(state) == 1 ? ARR_DIMS(state)[0] : 0;

    if (ARR_NDIM(state) > 1 || ARR_HASNULL(state) || length % 2 != 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("invalid state for aggregate value_range"),
                errdetail("It must be a one-dimensional array of even length, without nulls."));
    return length / 2;
}

static Datum widen_range(FunctionCallInfo fcinfo, Datum array)
{
    aggregate_memory(fcinfo); /* only an aggregate's state may be changed in place */
    if (PG_ARGISNULL(1)) {
        fcinfo->isnull = PG_ARGISNULL(0);
        PG_RETURN_DATUM(PG_GETARG_DATUM(0));
    }

    Point point = array_point(array);
    ArrayType *state = PG_ARGISNULL(0) ? empty_range(point.dimensions) : PG_GETARG_ARRAYTYPE_P(0);

    if (point.dimensions != state_dimensions(state))
        different_lengths(state_dimensions(state), point.dimensions);

    double *least = (double *) ARR_DATA_PTR(state);
    double *most = least + point.dimensions;

    for (int i = 0; i < point.dimensions; i++) {
        double value = point_value(&point, i);

        if (is_finite(value)) {
            least[i] = min_double(least[i], value);
            most[i] = max_double(most[i], value);
        }
    }
    PG_RETURN_ARRAYTYPE_P(state);
}

POINT_FUNCTIONS(nmatch_range_step, 1, widen_range)

SQL_FUNCTION(nmatch_range_final)
{
    ArrayType *state = PG_GETARG_ARRAYTYPE_P(0);
    int dimensions = state_dimensions(state);
    const double *bounds = (const double *) ARR_DATA_PTR(state);
    ArrayType *result = new_array(FLOAT8OID, dimensions, 0);

    for (int i = 0; i < dimensions; i++) {
        double range = bounds[dimensions + i] - bounds[i];

        /* The result must be a valid scale: positive and finite. */
        ((double *) ARR_DATA_PTR(result))[i] = range > 0 ? min_double(range, DBL_MAX) : 1;
    }
    PG_RETURN_ARRAYTYPE_P(result);
}
