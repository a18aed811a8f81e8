/* Reading and writing JSON, on PostgreSQL's jsonb. */
#ifndef SIMILARITY_TYPES_JSON_H
#define SIMILARITY_TYPES_JSON_H

#include "types/call.h"

#include "utils/jsonb.h"

/* Returns false after a soft error. */
bool json_parse(const char *text, JsonbValue *json, Node *error_context);

void json_of_datum(Datum jsonb, JsonbValue *json);
Datum jsonb_of_text(const char *text);

static inline bool json_is_object(const JsonbValue *json)
{
    return json->type == jbvBinary && JsonContainerIsObject(json->val.binary.data);
}

static inline bool json_is_array(const JsonbValue *json)
{
    return json->type == jbvBinary && JsonContainerIsArray(json->val.binary.data);
}

static inline int json_size(const JsonbValue *json)
{
    Assert(json->type == jbvBinary);
    return (int) JsonContainerSize(json->val.binary.data);
}

/* Steps through an array or an object. */
JsonbIterator *json_iterate(const JsonbValue *json);
bool json_next_element(JsonbIterator **iterator, JsonbValue *element);
bool json_next_member(JsonbIterator **iterator, char **name, JsonbValue *value);

/* Returns false if the object lacks the member. */
bool json_member(const JsonbValue *object, const char *name, JsonbValue *value);

/* Returns the nearest double, which may be infinite, or NaN if the value is not a number. */
double json_number(const JsonbValue *json);

/* The numbers of an array, with NaN for anything else. */
double *json_numbers(const JsonbValue *array);

char *json_text(const JsonbValue *json);
int json_compare(const JsonbValue *a, const JsonbValue *b);

/* Writes the shortest digits that round-trip, whatever extra_float_digits is, and null for NaN. */
void append_json_number(StringInfo out, double value);
void append_json_numbers(StringInfo out, const double *values, int count);

#endif
