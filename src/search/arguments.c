#include "search/arguments.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "index/kind.h"

Datum query_argument(FunctionCallInfo fcinfo, int number, const RowSource *source, Oid wanted)
{
    Oid type = get_fn_expr_argtype(fcinfo->flinfo, number);
    Oid input;
    Oid parameter;

    if (type != TEXTOID) {
        if (getBaseType(type) != wanted && !type_is_array(wanted))
            wrong_column_type(source, psprintf("The query is of type %s.", format_type_be(type)));
        return PG_GETARG_DATUM(number);
    }
    getTypeInputInfo(wanted, &input, &parameter);
    return OidInputFunctionCall(input, TextDatumGetCString(PG_GETARG_DATUM(number)), parameter, -1);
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
    char *method = string_argument(fcinfo, number, "method");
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

const Measure *measure_argument(FunctionCallInfo fcinfo, int number, const RowSource *source)
{
    const IndexKind *kind = index_kind_of(source->column_type);

    if (!kind)
        wrong_column_type(source, "Search a vecset, an attrgraph or an array of numbers.");

    char *symbol = string_argument(fcinfo, number, "distance_op");

    for (const Measure *const *measure = kind->measures; *measure; measure++)
        if (strcmp(symbol, (*measure)->symbol) == 0)
            return *measure;
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("distance operator \"%s\" is not available for this column", symbol),
            errhint(source->type == VALUE_VECTOR || source->type == VALUE_HALFVEC
                        ? "Use '<->', '<#>' or '<=>'."
                        : "Use '<->', or '<+>' or '<~>' for a vecset."));
}

const Measure *measure_of_elements(const RowSource *source)
{
    if (source->type != VALUE_VECSET && source->type != VALUE_ATTRGRAPH)
        wrong_column_type(source, "Only a vecset or an attrgraph can be searched by this measure.");
    return source->type == VALUE_VECSET ? &set_elements : &graph_elements;
}

const Measure *measure_for_query(FunctionCallInfo fcinfo, int number, int query,
                                 const RowSource *source)
{
    const Measure *named = measure_argument(fcinfo, number, source);

    if (value_type(get_fn_expr_argtype(fcinfo->flinfo, query)) != VALUE_MEASURE)
        return named;
    if (strcmp(named->symbol, "<->") != 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("distance operator \"%s\" does not take a measure", named->symbol),
                errhint("Leave distance_op out. A measure has an argument for its ground."));
    return measure_of_elements(source);
}

void require_array_column(const RowSource *source)
{
    if (source->type != VALUE_NUMBER_ARRAY)
        wrong_column_type(source, "n-match searches a column that is an array of numbers.");
}
