#include "types/call.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/tuplestore.h"

#include "core/assignment/assignment.h"

#define CACHED_ARGUMENTS 4

typedef struct CallCache {
    struct varlena *as_passed[CACHED_ARGUMENTS];
    struct varlena *detoasted[CACHED_ARGUMENTS];
    MemoryContext derived_memory;
    void *derived;
} CallCache;

static CallCache *get_cache(FunctionCallInfo fcinfo)
{
    if (!fcinfo->flinfo->fn_extra)
        fcinfo->flinfo->fn_extra =
            MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(CallCache));
    return fcinfo->flinfo->fn_extra;
}

static bool same_bytes(const struct varlena *a, const struct varlena *b)
{
    if (!a || !b)
        return a == b;
    return VARSIZE_ANY(a) == VARSIZE_ANY(b) && memcmp(a, b, VARSIZE_ANY(a)) == 0;
}

/* Copies the argument into the cache, and returns whether it differs from the last call's. */
static bool refresh(FunctionCallInfo fcinfo, CallCache *cache, int number)
{
    struct varlena *passed = is_given(fcinfo, number) ? PG_GETARG_RAW_VARLENA_P(number) : NULL;
    struct varlena *detoasted = NULL;

    /* Only a pointer to disk names its value; one to memory may point at a new value by now. */
    if (passed && VARATT_IS_EXTERNAL(passed) && !VARATT_IS_EXTERNAL_ONDISK(passed))
        passed = pg_detoast_datum(passed);
    if (same_bytes(passed, cache->as_passed[number]))
        return false;

    if (passed) {
        MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);

        passed = memcpy(palloc(VARSIZE_ANY(passed)), passed, VARSIZE_ANY(passed));
        detoasted = pg_detoast_datum(passed);
        MemoryContextSwitchTo(caller);
    }
    if (cache->detoasted[number] != cache->as_passed[number])
        pfree(cache->detoasted[number]);
    if (cache->as_passed[number])
        pfree(cache->as_passed[number]);
    cache->as_passed[number] = passed;
    cache->detoasted[number] = detoasted;
    return true;
}

struct varlena *packed_argument(FunctionCallInfo fcinfo, int number)
{
    if (!VARATT_IS_EXTERNAL_ONDISK(PG_GETARG_POINTER(number)))
        return detoast_packed(PG_GETARG_DATUM(number));

    CallCache *cache = get_cache(fcinfo);

    refresh(fcinfo, cache, number);
    return cache->detoasted[number];
}

void *derived_from_arguments(FunctionCallInfo fcinfo, unsigned which, Deriver *derive)
{
    CallCache *cache = get_cache(fcinfo);

    for (int number = 0; number < CACHED_ARGUMENTS; number++)
        if ((which & ARGUMENT(number)) && refresh(fcinfo, cache, number))
            cache->derived = NULL;
    if (cache->derived)
        return cache->derived;

    if (!cache->derived_memory)
        cache->derived_memory = AllocSetContextCreate(fcinfo->flinfo->fn_mcxt,
                                                      "similarity arguments", ALLOCSET_SMALL_SIZES);
    MemoryContextReset(cache->derived_memory);

    MemoryContext caller = MemoryContextSwitchTo(cache->derived_memory);

    cache->derived = derive(cache->detoasted);
    MemoryContextSwitchTo(caller);
    return cache->derived;
}

void require_argument(FunctionCallInfo fcinfo, int number, const char *name)
{
    if (PG_ARGISNULL(number))
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("argument \"%s\" must not be null", name));
}

void begin_rows(FunctionCallInfo fcinfo)
{
    ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
    TupleDesc columns;
    Oid type;

    if (!result || !IsA(result, ReturnSetInfo) || !(result->allowedModes & SFRM_Materialize))
        elog(ERROR, "set-valued function called in context that cannot accept a set");

    MemoryContext caller = MemoryContextSwitchTo(result->econtext->ecxt_per_query_memory);

    if (get_call_result_type(fcinfo, &type, &columns) == TYPEFUNC_SCALAR) {
        columns = CreateTemplateTupleDesc(1);
        TupleDescInitEntry(columns, 1, NULL, type, -1, 0);
    }
    result->returnMode = SFRM_Materialize;
    result->setDesc = columns;
    result->setResult =
        tuplestore_begin_heap(result->allowedModes & SFRM_Materialize_Random, false, work_mem);
    MemoryContextSwitchTo(caller);
}

void return_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls)
{
    ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

    tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}

MemoryContext aggregate_memory(FunctionCallInfo fcinfo)
{
    MemoryContext memory;

    if (!AggCheckCallContext(fcinfo, &memory))
        elog(ERROR, "aggregate function called in non-aggregate context");
    return memory;
}

double penalty_argument(FunctionCallInfo fcinfo, int number)
{
    if (!is_given(fcinfo, number))
        return NO_PENALTY;

    double penalty = PG_GETARG_FLOAT8(number);

    if (!(penalty >= 0 && penalty <= FLT_MAX))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("penalty must be at least 0 and within the range of type real"));
    return penalty;
}

double check_radius(double radius)
{
    /* SQL sorts NaN above every number, so it would match every row. */
    if (isnan(radius))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("radius must not be NaN"));
    return radius;
}

Datum call_dwithin_on_ball(FunctionCallInfo fcinfo, PGFunction dwithin)
{
    HeapTupleHeader ball = PG_GETARG_HEAPTUPLEHEADER(1);
    LOCAL_FCINFO(call, 3);

    InitFunctionCallInfoData(*call, fcinfo->flinfo, 3, InvalidOid, NULL, NULL);
    call->args[0] = fcinfo->args[0];
    for (AttrNumber field = 1; field <= 2; field++) {
        call->args[field].value = GetAttributeByNum(ball, field, &call->args[field].isnull);
        if (call->args[field].isnull)
            PG_RETURN_NULL();
    }
    return dwithin(call);
}
