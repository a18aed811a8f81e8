/* The input and output functions of attrgraph, and its casts. */
#include "types/attrgraph/json.h"

#include "utils/builtins.h"

static Datum parse_attrgraph(const char *text, Node *error_context)
{
    const Json *json = json_parse(text, error_context);

    return json ? attrgraph_of_json(json, error_context) : (Datum) 0;
}

static char *argument_text(FunctionCallInfo fcinfo)
{
    GraphDraft draft;
    Scratch scratch;

    draft_argument(&draft, fcinfo, 0, &scratch);

    char *text = draft_text(&draft);

    scratch_release(&scratch);
    return text;
}

SQL_FUNCTION(attrgraph_in)
{
    return parse_attrgraph(PG_GETARG_CSTRING(0), fcinfo->context);
}

SQL_FUNCTION(attrgraph_out)
{
    PG_RETURN_CSTRING(argument_text(fcinfo));
}

SQL_FUNCTION(attrgraph_recv)
{
    return parse_attrgraph(receive_text(ATTRGRAPH_FORMAT, (StringInfo) PG_GETARG_POINTER(0)), NULL);
}

SQL_FUNCTION(attrgraph_send)
{
    return send_text(ATTRGRAPH_FORMAT, argument_text(fcinfo));
}

SQL_FUNCTION(attrgraph_from_jsonb)
{
    return attrgraph_of_json(json_of_datum(PG_GETARG_DATUM(0)), NULL);
}

SQL_FUNCTION(attrgraph_to_json)
{
    return CStringGetTextDatum(argument_text(fcinfo));
}

SQL_FUNCTION(attrgraph_to_jsonb)
{
    return jsonb_of_text(argument_text(fcinfo));
}
