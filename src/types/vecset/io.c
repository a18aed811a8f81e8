/* The text, JSON and binary forms of vecset, and its type modifier. */
#include "types/vecset/vecset.h"

#include "common/shortest_dec.h"
#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "types/json.h"

#define WHITE_SPACE " \t\n\r\v\f"

typedef struct Parser {
    const char *start;
    const char *next;
    char open;
    char close;
    VecsetBuilder builder;
} Parser;

static char peek(Parser *parser)
{
    while (*parser->next && strchr(WHITE_SPACE, *parser->next))
        parser->next++;
    return *parser->next;
}

static bool accept_token(Parser *parser, char token)
{
    if (peek(parser) != token)
        return false;
    parser->next++;
    return true;
}

static bool syntax_error(const Parser *parser, const char *expected)
{
    int position = pg_mbstrlen_with_len(parser->start, (int) (parser->next - parser->start)) + 1;

    ereturn(parser->builder.error_context, false, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
            errmsg("invalid input syntax for type vecset"),
            *parser->next ? errdetail("Expected %s at character %d.", expected, position)
                          : errdetail("Expected %s at the end of the input.", expected),
            errhint("A vecset is written like [[1,2],[3,4]]."));
}

/* An array literal may quote its elements, and drivers such as node-postgres always do. */
static bool parse_number(Parser *parser)
{
    bool is_quoted = parser->open == '{' && accept_token(parser, '"');
    char *end;

    peek(parser);
    errno = 0;

    double number = strtof(parser->next, &end);

    if (end == parser->next)
        return pg_strncasecmp(parser->next, "null", 4) == 0 ? vecset_refuse_null(&parser->builder)
                                                            : syntax_error(parser, "a number");
    parser->next = end;
    number = errno == ERANGE && isinf(number) ? DBL_MAX : number;
    if (is_quoted && !accept_token(parser, '"'))
        return syntax_error(parser, "a closing quote");
    return vecset_add_numbers(&parser->builder, &number, 1);
}

static bool parse_list(Parser *parser, bool (*parse_item)(Parser *))
{
    if (!accept_token(parser, parser->open))
        return syntax_error(parser, psprintf("\"%c\"", parser->open));
    if (accept_token(parser, parser->close))
        return true;
    do {
        if (!parse_item(parser))
            return false;
    } while (accept_token(parser, ','));
    return accept_token(parser, parser->close) ||
           syntax_error(parser, psprintf("\",\" or \"%c\"", parser->close));
}

static bool parse_vector(Parser *parser)
{
    return parse_list(parser, parse_number) && vecset_end_vector(&parser->builder);
}

Datum parse_vecset(const char *text, bool is_json, int32 typmod, Node *error_context)
{
    Parser parser = {.start = text, .next = skip_byte_order_mark(text), .open = '[', .close = ']'};

    vecset_begin(&parser.builder, error_context);
    if (!is_json && peek(&parser) == '{') {
        parser.open = '{';
        parser.close = '}';
    }
    if (!parse_list(&parser, parse_vector) ||
        (peek(&parser) != '\0' && !syntax_error(&parser, "no more input")) ||
        !check_vecset_typmod(parser.builder.dimensions, typmod, error_context))
        return (Datum) 0;
    return vecset_finish(&parser.builder);
}

static char *print_vecset(VectorSet set)
{
    StringInfoData out;

    initStringInfo(&out);
    appendStringInfoChar(&out, '[');
    for (int i = 0; i < set.count; i++) {
        enlargeStringInfo(&out, set.dimensions * (FLOAT_SHORTEST_DECIMAL_LEN + 1) + 2);
        if (i > 0)
            out.data[out.len++] = ',';
        for (int k = 0; k < set.dimensions; k++) {
            out.data[out.len++] = k == 0 ? '[' : ',';
            out.len += float_to_shortest_decimal_bufn(set_vector(&set, i)[k], out.data + out.len);
        }
        out.data[out.len++] = ']';
        CHECK_FOR_INTERRUPTS();
    }
    appendStringInfoChar(&out, ']');
    return out.data;
}

SQL_FUNCTION(vecset_in)
{
    return parse_vecset(PG_GETARG_CSTRING(0), false, PG_GETARG_INT32(2), fcinfo->context);
}

SQL_FUNCTION(vecset_out)
{
    PG_RETURN_CSTRING(print_vecset(vecset_argument(fcinfo, 0)));
}

SQL_FUNCTION(vecset_from_json)
{
    return parse_vecset(TextDatumGetCString(PG_GETARG_DATUM(0)), true, -1, NULL);
}

SQL_FUNCTION(vecset_from_jsonb)
{
    return parse_vecset(text_of_jsonb(PG_GETARG_DATUM(0)), true, -1, NULL);
}

SQL_FUNCTION(vecset_to_json)
{
    return CStringGetTextDatum(print_vecset(vecset_argument(fcinfo, 0)));
}

SQL_FUNCTION(vecset_to_jsonb)
{
    return jsonb_of_text(print_vecset(vecset_argument(fcinfo, 0)));
}

SQL_FUNCTION(vecset_recv)
{
    StringInfo message = (StringInfo) PG_GETARG_POINTER(0);
    VecsetBuilder builder;

    receive_version(VECSET_FORMAT, message);

    int count = (int) pq_getmsgint(message, sizeof(uint16));
    int dimensions = (int) pq_getmsgint(message, sizeof(uint16));

    check_vecset_size(count, dimensions, NULL);
    vecset_begin(&builder, NULL);
    for (int i = 0; i < count; i++) {
        double numbers[MAX_DIMENSIONS];

        for (int k = 0; k < dimensions; k++)
            numbers[k] = pq_getmsgfloat4(message);
        vecset_add_numbers(&builder, numbers, dimensions);
        vecset_end_vector(&builder);
    }
    check_vecset_typmod(builder.dimensions, PG_GETARG_INT32(2), NULL);
    return vecset_finish(&builder);
}

SQL_FUNCTION(vecset_send)
{
    VectorSet set = vecset_argument(fcinfo, 0);
    StringInfoData message;

    pq_begintypsend(&message);
    pq_sendbyte(&message, VECSET_FORMAT.version);
    pq_sendint16(&message, set.count);
    pq_sendint16(&message, set.dimensions);
    for (size_t i = 0; i < (size_t) set.count * set.dimensions; i++)
        pq_sendfloat4(&message, set.values[i]);
    PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

SQL_FUNCTION(vecset_typmod_in)
{
    int count;
    const int32 *modifiers = ArrayGetIntegerTypmods(PG_GETARG_ARRAYTYPE_P(0), &count);

    if (count != 1 || modifiers[0] < 1 || modifiers[0] > MAX_DIMENSIONS)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("type vecset takes one modifier, from 1 to %d dimensions", MAX_DIMENSIONS));
    PG_RETURN_INT32(modifiers[0]);
}

SQL_FUNCTION(vecset_check_typmod)
{
    check_vecset_typmod(vecset_argument(fcinfo, 0).dimensions, PG_GETARG_INT32(1), NULL);
    PG_RETURN_DATUM(PG_GETARG_DATUM(0));
}
