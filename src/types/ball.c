#include "types/ball.h"

#include "executor/executor.h"

double check_radius(double radius)
{
    /* SQL sorts NaN above every number, so it would match every row. */
    if (isnan(radius))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("radius must not be NaN"));
    return radius;
}

bool ball_open(HeapTupleHeader ball, Datum *query, double *radius)
{
    bool query_is_null;
    bool radius_is_null;
    Datum stored_radius = GetAttributeByNum(ball, 2, &radius_is_null);

    *query = GetAttributeByNum(ball, 1, &query_is_null);
    if (query_is_null || radius_is_null)
        return false;
    *radius = check_radius(DatumGetFloat8(stored_radius));
    return true;
}

Datum call_dwithin_on_ball(FunctionCallInfo fcinfo, PGFunction dwithin)
{
    LOCAL_FCINFO(call, 3);
    Datum query;
    double radius;

    if (!ball_open(PG_GETARG_HEAPTUPLEHEADER(1), &query, &radius))
        PG_RETURN_NULL();
    InitFunctionCallInfoData(*call, fcinfo->flinfo, 3, InvalidOid, NULL, NULL);
    call->args[0] = fcinfo->args[0];
    call->args[1] = (NullableDatum){.value = query};
    call->args[2] = (NullableDatum){.value = Float8GetDatum(radius)};
    return dwithin(call);
}
