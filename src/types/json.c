#include "types/json.h"

#include "common/shortest_dec.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/jsonfuncs.h"

#include "core/base/bytes.h"
#include "core/base/host.h"
#include "types/stored.h"

/*
 * A number is within the range of numeric if it has fewer characters than the first limit and is
 * within that of double precision, or if it has fewer than the second.
 */
#define LONG_NUMBER 1000
#define LONG_FOR_ANY_EXPONENT 6

typedef struct Parser {
    Node *error_context;
    /*
     * The open containers, each followed by the items that it has so far. While a container is
     * open, its size is the position of the one around it.
     */
    Bytes stack;
    int innermost;
    const char *name; /* of the next value */
} Parser;

static Json *stack_at(const Parser *parser, size_t position)
{
    return (Json *) parser->stack.data + position;
}

static int stack_height(const Parser *parser)
{
    return (int) (parser->stack.size / sizeof(Json));
}

static Json *push(Parser *parser, JsonKind kind)
{
    Json *json = bytes_add(&parser->stack, sizeof(Json));

    CHECK_FOR_INTERRUPTS();
    *json = (Json){.kind = kind, .name = parser->name, .number = NAN};
    parser->name = NULL;
    return json;
}

static bool read_number(Json *json, char *token, Node *error_context)
{
    char *end;
    Datum unused;

    /* Adding zero turns -0 into 0. */
    json->number = strtod(token, &end) + 0.0;
    return end - token < (isnormal(json->number) ? LONG_NUMBER : LONG_FOR_ANY_EXPONENT) ||
           DirectInputFunctionCallSafe(numeric_in, token, InvalidOid, -1, error_context, &unused);
}

static JsonActionResult on_scalar(void *state, char *token, JsonTokenType type)
{
    Json *json = push(state, type == JSON_TOKEN_STRING   ? JSON_STRING
                             : type == JSON_TOKEN_NUMBER ? JSON_NUMBER
                             : type == JSON_TOKEN_NULL   ? JSON_NULL
                                                         : JSON_BOOLEAN);

    json->token = token;
    return JsonActionOutcome(type != JSON_TOKEN_NUMBER ||
                             read_number(json, token, ((Parser *) state)->error_context));
}

static JsonActionResult on_name(void *state, char *name, bool is_null)
{
    ((Parser *) state)->name = name;
    return JsonActionOutcome(true);
}

static void open_container(Parser *parser, JsonKind kind)
{
    push(parser, kind)->size = parser->innermost;
    parser->innermost = stack_height(parser) - 1;
}

static JsonActionResult on_array(void *state)
{
    open_container(state, JSON_ARRAY);
    return JsonActionOutcome(true);
}

static JsonActionResult on_object(void *state)
{
    open_container(state, JSON_OBJECT);
    return JsonActionOutcome(true);
}

typedef struct Member {
    size_t name_length;
    const Json *json;
} Member;

static int compare_names(const Member *a, const Member *b)
{
    return a->name_length != b->name_length ? THREE_WAY(a->name_length, b->name_length)
                                            : memcmp(a->json->name, b->json->name, a->name_length);
}

static int compare_members(const void *a, const void *b)
{
    int order = compare_names(a, b);

    return order ? order : THREE_WAY(((const Member *) a)->json, ((const Member *) b)->json);
}

static void take_members(Json *object, const Json *unsorted, int count)
{
    Member *members = host_alloc(sizeof(Member) * count);

    for (int i = 0; i < count; i++)
        members[i] = (Member){.name_length = strlen(unsorted[i].name), .json = &unsorted[i]};
    host_sort(members, count, sizeof(Member), compare_members);
    object->size = 0;
    for (int i = 0; i < count; i++)
        if (i + 1 == count || compare_names(&members[i], &members[i + 1]) != 0)
            object->items[object->size++] = *members[i].json;
    host_free(members);
}

static JsonActionResult on_end(void *state)
{
    Parser *parser = state;
    Json *container = stack_at(parser, parser->innermost);
    int count = stack_height(parser) - parser->innermost - 1;

    parser->stack.size -= sizeof(Json) * count;
    parser->innermost = container->size;
    container->size = count;
    container->items = palloc(sizeof(Json) * count);
    if (container->kind == JSON_OBJECT)
        take_members(container, container + 1, count);
    else
        memcpy(container->items, container + 1, sizeof(Json) * count);
    return JsonActionOutcome(true);
}

const Json *json_parse(const char *text, Node *error_context)
{
    Parser parser = {.error_context = error_context};
    JsonSemAction actions = {.semstate = &parser,
                             .object_start = on_object,
                             .object_end = on_end,
                             .array_start = on_array,
                             .array_end = on_end,
                             .object_field_start = on_name,
                             .scalar = on_scalar};
    char *start = (char *) skip_byte_order_mark(text);
    JsonLexContext *lexer = MakeJsonLexer(start, strlen(start), GetDatabaseEncoding(), true);

    return pg_parse_json_or_errsave(lexer, &actions, error_context) ? stack_at(&parser, 0) : NULL;
}

const Json *json_of_datum(Datum jsonb)
{
    return json_parse(text_of_jsonb(jsonb), NULL);
}

char *text_of_jsonb(Datum jsonb)
{
    return DatumGetCString(DirectFunctionCall1(jsonb_out, jsonb));
}

Datum jsonb_of_text(const char *text)
{
    return DirectFunctionCall1(jsonb_in, CStringGetDatum(text));
}

const Json *json_member(const Json *object, const char *name)
{
    Assert(object->kind == JSON_OBJECT);
    FOR_EACH_ITEM (member, object)
        if (is_named(member, name))
            return member;
    return NULL;
}

double *json_numbers(const Json *array)
{
    double *numbers = palloc(sizeof(double) * array->size);

    for (int i = 0; i < array->size; i++)
        numbers[i] = array->items[i].number;
    return numbers;
}

static Datum numeric_of(const Json *number)
{
    return DirectFunctionCall3(numeric_in, CStringGetDatum(number->token),
                               ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));
}

static void append_json(StringInfo out, const Json *json)
{
    bool is_object = json->kind == JSON_OBJECT;

    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (json->kind == JSON_STRING) {
        escape_json(out, json->token);
    } else if (json->kind < JSON_ARRAY) {
        appendStringInfoString(out, json_text(json));
    } else {
        appendStringInfoChar(out, is_object ? '{' : '[');
        FOR_EACH_ITEM (item, json) {
            appendStringInfoString(out, item > json->items ? ", " : "");
            if (is_object) {
                escape_json(out, item->name);
                appendStringInfoString(out, ": ");
            }
            append_json(out, item);
        }
        appendStringInfoChar(out, is_object ? '}' : ']');
    }
}

const char *json_text(const Json *json)
{
    StringInfoData out;

    /* Only an exponent or a negative zero is printed otherwise than it was written. */
    if (json->kind == JSON_NUMBER && strpbrk(json->token, "-eE"))
        return DatumGetCString(DirectFunctionCall1(numeric_out, numeric_of(json)));
    if (json->kind != JSON_STRING && json->kind < JSON_ARRAY)
        return json->token;
    initStringInfo(&out);
    append_json(&out, json);

    /* Copy the text to its exact size: a graph has many, and each StringInfo takes a kilobyte. */
    char *text = pstrdup(out.data);

    pfree(out.data);
    return text;
}

int json_compare(const Json *a, const Json *b)
{
    if (a->kind != b->kind)
        return THREE_WAY(a->kind, b->kind);
    if (a->kind == JSON_NUMBER && a->number != b->number)
        return THREE_WAY(a->number, b->number);
    if (a->kind == JSON_NUMBER && strcmp(a->token, b->token) != 0)
        return DatumGetInt32(DirectFunctionCall2(numeric_cmp, numeric_of(a), numeric_of(b)));
    if (a->kind < JSON_ARRAY)
        return strcmp(a->token, b->token);

    int order = THREE_WAY(a->size, b->size);

    check_stack_depth();
    for (int i = 0; order == 0 && i < a->size; i++) {
        order = a->kind == JSON_OBJECT ? strcmp(a->items[i].name, b->items[i].name) : 0;
        order = order ? order : json_compare(&a->items[i], &b->items[i]);
    }
    return order;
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
