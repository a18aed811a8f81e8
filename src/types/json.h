/*
 * Reading and writing JSON. PostgreSQL's parser reads it into a tree with the rules of jsonb: an
 * object's members are sorted, the last of equal names counts, and 1 equals 1.0. A real jsonb would
 * take longer to build than all else that is done with it, since its numbers are decimal.
 */
#ifndef SIMILARITY_TYPES_JSON_H
#define SIMILARITY_TYPES_JSON_H

#include "types/call.h"

#include "lib/stringinfo.h"

typedef enum JsonKind {
    JSON_NULL,
    JSON_STRING,
    JSON_NUMBER,
    JSON_BOOLEAN,
    JSON_ARRAY,
    JSON_OBJECT
} JsonKind;

typedef struct Json Json;
struct Json {
    JsonKind kind;
    int size;         /* the number of `items` */
    const char *name; /* if it is a member of an object */
    double number;    /* the nearest double, which may be infinite; NaN unless it is a number */
    union {
        const char *token; /* of a scalar; a string's is without quotes and escapes */
        Json *items;       /* of an array or an object */
    };
};

/* Returns NULL after a soft error. */
const Json *json_parse(const char *text, Node *error_context);

const Json *json_of_datum(Datum jsonb);
char *text_of_jsonb(Datum jsonb);
Datum jsonb_of_text(const char *text);

static inline bool json_is_true(const Json *json)
{
    return json->kind == JSON_BOOLEAN && json->token[0] == 't';
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument */
#define FOR_EACH_ITEM(item, container)                                                             \
    for (const Json *item = (container)->items; (item) < (container)->items + (container)->size;   \
         (item)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Most names differ in their first letter, which spares the call. */
static inline bool is_named(const Json *member, const char *name)
{
    return member->name[0] == name[0] && strcmp(member->name, name) == 0;
}

/* Returns NULL if the object lacks the member. */
const Json *json_member(const Json *object, const char *name);

/* The numbers of an array, with NaN for anything else. */
double *json_numbers(const Json *array);

/* The text that jsonb would print. */
const char *json_text(const Json *json);
int json_compare(const Json *a, const Json *b);

/* Writes the shortest digits that round-trip, whatever extra_float_digits is, and null for NaN. */
void append_json_number(StringInfo out, double value);
void append_json_numbers(StringInfo out, const double *values, int count);

#endif
