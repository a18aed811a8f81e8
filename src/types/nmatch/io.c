/* The text form of nmatch, which is a JSON object. */
#include "types/nmatch/nmatch.h"

#include "utils/builtins.h"

#include "types/json.h"

static bool read_point(const Json *array, Point *point)
{
    if (array->kind != JSON_ARRAY)
        return false;
    FOR_EACH_ITEM (element, array)
        if (element->kind != JSON_NUMBER && element->kind != JSON_NULL)
            return false;
    *point = (Point){.dimensions = array->size, .is_single = false, .values = json_numbers(array)};
    return true;
}

static bool read_members(const Json *json, Point *target, double *n, Point *scale)
{
    bool valid = json->kind == JSON_OBJECT;

    for (int i = 0; valid && i < json->size; i++) {
        const Json *member = &json->items[i];

        if (strcmp(member->name, "n") == 0)
            *n = member->number;
        else if (strcmp(member->name, "query") == 0)
            valid = read_point(member, target);
        else
            valid = strcmp(member->name, "scale") == 0 &&
                    (member->kind == JSON_NULL || read_point(member, scale));
    }
    return valid && target->values && fabs(*n) <= PG_INT32_MAX && *n == floor(*n);
}

static Datum parse_nmatch(const char *text, Node *error_context)
{
    Point target = {};
    Point scale = {};
    double n = NAN;

    /*
     * A bare array is the usual mistake, and the JSON parser's error for it would not help. Text
     * without a quote cannot have the keys, so it gets the hint below instead.
     */
    bool has_keys = strchr(text, '"') != NULL;
    const Json *json = has_keys ? json_parse(text, error_context) : NULL;

    if (has_keys && !json)
        return (Datum) 0;
    if (!has_keys || !read_members(json, &target, &n, &scale))
        ereturn(error_context, (Datum) 0, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
                errmsg("invalid input syntax for type nmatch"),
                errhint("Call nmatch(query, n), or write it like {\"query\": [1, 2], \"n\": 1}."));
    return make_nmatch(&target, (int) n, scale.values ? &scale : NULL, error_context);
}

static char *print_nmatch(Datum value)
{
    const StoredNMatch *stored = stored_nmatch(value);
    StringInfoData out;

    initStringInfo(&out);
    appendStringInfoString(&out, "{\"query\": ");
    append_json_numbers(&out, stored->values, stored->dimensions);
    appendStringInfo(&out, ", \"n\": %d", stored->n);
    if (stored->has_scale) {
        appendStringInfoString(&out, ", \"scale\": ");
        append_json_numbers(&out, stored->values + stored->dimensions, stored->dimensions);
    }
    appendStringInfoChar(&out, '}');
    return out.data;
}

SQL_FUNCTION(nmatch_in)
{
    return parse_nmatch(PG_GETARG_CSTRING(0), fcinfo->context);
}

SQL_FUNCTION(nmatch_out)
{
    PG_RETURN_CSTRING(print_nmatch(PG_GETARG_DATUM(0)));
}

SQL_FUNCTION(nmatch_to_json)
{
    return CStringGetTextDatum(print_nmatch(PG_GETARG_DATUM(0)));
}

SQL_FUNCTION(nmatch_recv)
{
    return parse_nmatch(receive_text(NMATCH_FORMAT, (StringInfo) PG_GETARG_POINTER(0)), NULL);
}

SQL_FUNCTION(nmatch_send)
{
    return send_text(NMATCH_FORMAT, print_nmatch(PG_GETARG_DATUM(0)));
}
