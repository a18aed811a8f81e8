#include "types/call.h"

#include "access/htup_details.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/tuplestore.h"

void require_argument(FunctionCallInfo fcinfo, int number, const char *name)
{
    if (PG_ARGISNULL(number))
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("argument \"%s\" must not be null", name));
}

char *string_argument(FunctionCallInfo fcinfo, int number, const char *name)
{
    require_argument(fcinfo, number, name);
    return TextDatumGetCString(PG_GETARG_DATUM(number));
}

Datum composite_result(FunctionCallInfo fcinfo, Datum *values, bool *nulls)
{
    TupleDesc columns;

    get_call_result_type(fcinfo, NULL, &columns);
    return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values, nulls));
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

    Assert(result->returnMode == SFRM_Materialize);
    tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}

MemoryContext aggregate_memory(FunctionCallInfo fcinfo)
{
    MemoryContext memory;

    if (!AggCheckCallContext(fcinfo, &memory))
        elog(ERROR, "aggregate function called in non-aggregate context");
    return memory;
}
