/* The text form of similarity_measure, which is a JSON object. */
#include "types/measure/measure.h"

#include "utils/builtins.h"

#include "types/attrgraph/json.h"
#include "types/vecset/vecset.h"

typedef struct Members {
    int number;
    double cap;
    Ground ground;
    JsonbValue query;
} Members;

static char *string_of(const JsonbValue *value)
{
    return value->type == jbvString ? pnstrdup(value->val.string.val, value->val.string.len) : "";
}

static bool read_member(Members *members, const char *name, const JsonbValue *value)
{
    if (strcmp(name, "measure") == 0)
        members->number = find_element_measure(string_of(value));
    else if (strcmp(name, "query") == 0)
        members->query = *value;
    else if (strcmp(name, "ground") == 0)
        return find_ground(string_of(value), &members->ground);
    else if (strcmp(name, "cap") == 0 && value->type == jbvNumeric)
        members->cap = json_number(value);
    else
        return false;
    return true;
}

static bool read_members(Members *members, const JsonbValue *json)
{
    JsonbValue value;
    char *name;
    bool is_valid = json_is_object(json);

    for (JsonbIterator *iterator = is_valid ? json_iterate(json) : NULL;
         is_valid && json_next_member(&iterator, &name, &value);)
        is_valid = read_member(members, name, &value);
    return is_valid && members->number >= 0 && members->query.type == jbvBinary;
}

static Datum parse_measure(const char *text, Node *error_context)
{
    Members members = {.number = -1, .cap = NAN, .ground = GROUND_L2, .query.type = jbvNull};
    MeasureOptions options;
    JsonbValue json;

    if (!json_parse(text, &json, error_context))
        return (Datum) 0;
    if (!read_members(&members, &json))
        ereturn(error_context, (Datum) 0, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
                errmsg("invalid input syntax for type similarity_measure"),
                errhint("Call a measure such as jaccard(query, cap), or write it like "
                        "{\"measure\": \"jaccard\", \"cap\": 5, \"query\": [[1, 2]]}."));

    ValueType type = json_is_object(&members.query) ? VALUE_ATTRGRAPH : VALUE_VECSET;

    if (!make_measure_options(&options, members.number, members.cap, members.ground, type,
                              error_context))
        return (Datum) 0;

    Datum query = type == VALUE_ATTRGRAPH
                      ? attrgraph_of_json(&members.query, error_context)
                      : parse_vecset(json_text(&members.query), true, -1, error_context);

    return query ? make_measure(&options, type, query) : (Datum) 0;
}

static char *print_measure(Datum value)
{
    OpenMeasure measure = measure_open(value);
    StringInfoData out;

    initStringInfo(&out);
    appendStringInfo(&out, "{\"measure\": \"%s\"", measure.capped.measure->name);
    if (measure.capped.cap < INFINITY) {
        appendStringInfoString(&out, ", \"cap\": ");
        append_json_number(&out, measure.capped.cap);
    }
    if (measure.ground == GROUND_L1)
        appendStringInfoString(&out, ", \"ground\": \"l1\"");
    appendStringInfo(
        &out, ", \"query\": %s}",
        DatumGetCString(DirectFunctionCall1(
            measure.type == VALUE_VECSET ? vecset_out : attrgraph_out, measure.query)));
    return out.data;
}

SQL_FUNCTION(measure_in)
{
    return parse_measure(PG_GETARG_CSTRING(0), fcinfo->context);
}

SQL_FUNCTION(measure_out)
{
    PG_RETURN_CSTRING(print_measure(PG_GETARG_DATUM(0)));
}

SQL_FUNCTION(measure_to_json)
{
    return CStringGetTextDatum(print_measure(PG_GETARG_DATUM(0)));
}

SQL_FUNCTION(measure_recv)
{
    return parse_measure(receive_text(MEASURE_FORMAT, (StringInfo) PG_GETARG_POINTER(0)), NULL);
}

SQL_FUNCTION(measure_send)
{
    return send_text(MEASURE_FORMAT, print_measure(PG_GETARG_DATUM(0)));
}
