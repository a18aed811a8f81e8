#include "types/json.h"

#include "common/shortest_dec.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/numeric.h"

#include "types/stored.h"

void json_of_datum(Datum jsonb, JsonbValue *json)
{
    Jsonb *value = DatumGetJsonbP(jsonb);

    if (!JsonbExtractScalar(&value->root, json))
        JsonbToJsonbValue(value, json);
}

bool json_parse(const char *text, JsonbValue *json, Node *error_context)
{
    Datum jsonb;

    if (!DirectInputFunctionCallSafe(jsonb_in, (char *) skip_byte_order_mark(text), InvalidOid, -1,
                                     error_context, &jsonb))
        return false;
    json_of_datum(jsonb, json);
    return true;
}

Datum jsonb_of_text(const char *text)
{
    return DirectFunctionCall1(jsonb_in, CStringGetDatum(text));
}

JsonbIterator *json_iterate(const JsonbValue *json)
{
    JsonbIterator *iterator = JsonbIteratorInit(json->val.binary.data);
    JsonbValue opening;

    JsonbIteratorNext(&iterator, &opening, true);
    return iterator;
}

bool json_next_element(JsonbIterator **iterator, JsonbValue *element)
{
    CHECK_FOR_INTERRUPTS();
    return JsonbIteratorNext(iterator, element, true) == WJB_ELEM;
}

bool json_next_member(JsonbIterator **iterator, char **name, JsonbValue *value)
{
    CHECK_FOR_INTERRUPTS();
    if (JsonbIteratorNext(iterator, value, true) != WJB_KEY)
        return false;
    *name = pnstrdup(value->val.string.val, value->val.string.len);
    JsonbIteratorNext(iterator, value, true);
    return true;
}

bool json_member(const JsonbValue *object, const char *name, JsonbValue *value)
{
    Assert(json_is_object(object));
    return getKeyJsonValueFromContainer(object->val.binary.data, name, (int) strlen(name), value);
}

static char *digits_of(const JsonbValue *number)
{
    return DatumGetCString(DirectFunctionCall1(numeric_out, NumericGetDatum(number->val.numeric)));
}

double json_number(const JsonbValue *json)
{
    if (json->type != jbvNumeric)
        return NAN;

    /* numeric_float8() does the same, but throws where the callers have a better message. */
    char *digits = digits_of(json);
    double number = strtod(digits, NULL);

    pfree(digits);
    return number;
}

double *json_numbers(const JsonbValue *array)
{
    double *numbers = palloc(sizeof(double) * json_size(array));
    JsonbIterator *iterator = json_iterate(array);
    JsonbValue element;

    for (int i = 0; json_next_element(&iterator, &element); i++)
        numbers[i] = json_number(&element);
    return numbers;
}

char *json_text(const JsonbValue *json)
{
    StringInfoData out;

    switch (json->type) {
    case jbvNumeric:
        return digits_of(json);
    case jbvBool:
        return json->val.boolean ? "true" : "false";
    case jbvNull:
        return "null";
    default:
        break;
    }

    initStringInfo(&out);
    if (json->type == jbvString)
        escape_json(&out, pnstrdup(json->val.string.val, json->val.string.len));
    else
        JsonbToCString(&out, json->val.binary.data, json->val.binary.len);

    /* Copy the text to its exact size: a graph has many, and each StringInfo takes a kilobyte. */
    char *text = pstrdup(out.data);

    pfree(out.data);
    return text;
}

int json_compare(const JsonbValue *a, const JsonbValue *b)
{
    if (a->type != b->type)
        return THREE_WAY(a->type, b->type);
    switch (a->type) {
    case jbvNumeric:
        return DatumGetInt32(DirectFunctionCall2(numeric_cmp, NumericGetDatum(a->val.numeric),
                                                 NumericGetDatum(b->val.numeric)));
    case jbvString:
        return a->val.string.len != b->val.string.len
                   ? THREE_WAY(a->val.string.len, b->val.string.len)
                   : memcmp(a->val.string.val, b->val.string.val, a->val.string.len);
    case jbvBool:
        return THREE_WAY(a->val.boolean, b->val.boolean);
    case jbvBinary:
        return compareJsonbContainers(a->val.binary.data, b->val.binary.data);
    default:
        return 0;
    }
}

void append_json_number(StringInfo out, double value)
{
    char digits[DOUBLE_SHORTEST_DECIMAL_LEN];

    if (isnan(value))
        appendStringInfoString(out, "null");
    else
        appendBinaryStringInfo(out, digits, double_to_shortest_decimal_bufn(value, digits));
}

void append_json_numbers(StringInfo out, const double *values, int count)
{
    appendStringInfoChar(out, '[');
    for (int i = 0; i < count; i++) {
        if (i > 0)
            appendStringInfoString(out, ", ");
        append_json_number(out, values[i]);
    }
    appendStringInfoChar(out, ']');
}
