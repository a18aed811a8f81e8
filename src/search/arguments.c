#include "search/arguments.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

Datum query_argument(FunctionCallInfo fcinfo, const RowSource *source)
{
    Oid type = get_fn_expr_argtype(fcinfo->flinfo, QUERY_ARGUMENT);
    Oid input;
    Oid parameter;

    if (type != TEXTOID) {
        if (!is_array_kind(source->kind) && value_kind(type) != source->kind)
            wrong_column_type(source, psprintf("The query is of type %s.", format_type_be(type)));
        return PG_GETARG_DATUM(QUERY_ARGUMENT);
    }
    getTypeInputInfo(source->column_type, &input, &parameter);
    return OidInputFunctionCall(input, TextDatumGetCString(PG_GETARG_DATUM(QUERY_ARGUMENT)),
                                parameter, -1);
}

int k_argument(FunctionCallInfo fcinfo, int number)
{
    require_argument(fcinfo, number, "k");
    if (PG_GETARG_INT32(number) < 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("k must not be negative"));
    return PG_GETARG_INT32(number);
}

int method_argument(FunctionCallInfo fcinfo, int number, const char *const *names)
{
    require_argument(fcinfo, number, "method");

    char *method = TextDatumGetCString(PG_GETARG_DATUM(number));
    StringInfoData choices;

    for (int i = 0; names[i]; i++)
        if (pg_strcasecmp(method, names[i]) == 0)
            return i;
    initStringInfo(&choices);
    for (int i = 0; names[i]; i++)
        appendStringInfo(&choices, "%s'%s'", i == 0 ? "" : names[i + 1] ? ", " : " or ", names[i]);
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("unknown search method \"%s\"", method), errhint("Use %s.", choices.data));
}
