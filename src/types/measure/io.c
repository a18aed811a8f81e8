/* The text form of similarity_measure, which is a JSON object. */
#include "types/measure/measure.h"

#include "utils/builtins.h"

#include "types/attrgraph/json.h"
#include "types/vecset/vecset.h"

typedef struct Members {
    int number;
    double cap;
    Ground ground;
    const Json *query;
} Members;

static const char *string_of(const Json *value)
{
    return value->kind == JSON_STRING ? value->token : "";
}

static bool read_member(Members *members, const Json *value)
{
    if (strcmp(value->name, "measure") == 0)
        members->number = find_element_measure(string_of(value));
    else if (strcmp(value->name, "query") == 0)
        members->query = value;
    else if (strcmp(value->name, "ground") == 0)
        return find_ground(string_of(value), &members->ground);
    else if (strcmp(value->name, "cap") == 0 && value->kind == JSON_NUMBER)
        members->cap = value->number;
    else
        return false;
    return true;
}

static bool read_members(Members *members, const Json *json)
{
    if (json->kind != JSON_OBJECT)
        return false;
    FOR_EACH_ITEM (member, json)
        if (!read_member(members, member))
            return false;
    return members->number >= 0 && members->query &&
           (members->query->kind == JSON_ARRAY || members->query->kind == JSON_OBJECT);
}

static Datum parse_measure(const char *text, Node *error_context)
{
    Members members = {.number = -1, .cap = NAN, .ground = GROUND_L2};
    MeasureOptions options;
    const Json *json = json_parse(text, error_context);

    if (!json)
        return (Datum) 0;
    if (!read_members(&members, json))
        ereturn(error_context, (Datum) 0, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
                errmsg("invalid input syntax for type similarity_measure"),
                errhint("Call a measure such as jaccard(query, cap), or write it like "
                        "{\"measure\": \"jaccard\", \"cap\": 5, \"query\": [[1, 2]]}."));

    ValueType type = members.query->kind == JSON_OBJECT ? VALUE_ATTRGRAPH : VALUE_VECSET;

    if (!make_measure_options(&options, members.number, members.cap, members.ground, type,
                              error_context))
        return (Datum) 0;

    Datum query = type == VALUE_ATTRGRAPH
                      ? attrgraph_of_json(members.query, error_context)
                      : parse_vecset(json_text(members.query), true, -1, error_context);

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
