/* Making, checking, reading and writing nmatch values. */
#include "types/nmatch/nmatch.h"

#include "utils/builtins.h"

#include "types/json.h"

typedef struct StoredNMatch {
    int32 length_word;
    uint8 version;
    uint8 has_scale;
    uint16 dimensions;
    uint16 n;
    uint16 unused[3];
    double values[FLEXIBLE_ARRAY_MEMBER]; /* the query with NaN where missing, then the scale */
} StoredNMatch;

_Static_assert(sizeof(StoredNMatch) == 16, "StoredNMatch is stored");

void different_lengths(int a, int b)
{
    ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
            errmsg("different array lengths %d and %d", a, b));
}

bool check_n(const char *name, int n, int dimensions, Node *error_context)
{
    if (n < 1 || n > dimensions)
        ereturn(error_context, false, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("%s must be between 1 and the number of dimensions (%d), not %d", name,
                       dimensions, n));
    return true;
}

static bool check_query(const Point *target, const Point *scale, Node *error_context)
{
    if (target->dimensions > MAX_DIMENSIONS)
        ereturn(error_context, false, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("n-match cannot have more than %d dimensions", MAX_DIMENSIONS));
    if (scale && scale->dimensions != target->dimensions)
        ereturn(error_context, false, errcode(ERRCODE_DATA_EXCEPTION),
                errmsg("scale has %d elements, but the query has %d", scale->dimensions,
                       target->dimensions));
    for (int i = 0; scale && i < scale->dimensions; i++)
        if (!(point_value(scale, i) > 0 && point_value(scale, i) < INFINITY))
            ereturn(error_context, false, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("element %d of scale must be positive and finite", i + 1),
                    errhint("The aggregate value_range() gives a suitable scale."));
    return true;
}

void nmatch_query_of_arrays(NMatchQuery *query, Datum target, const struct varlena *scale)
{
    Point points[] = {array_point(target),
                      scale ? array_point(PointerGetDatum(scale)) : (Point){0}};

    check_query(&points[0], scale ? &points[1] : NULL, NULL);
    nmatch_query_init(query, &points[0], scale ? &points[1] : NULL);
}

static Datum make_nmatch(const Point *target, int n, const Point *scale, Node *error_context)
{
    int count = target->dimensions;

    if (!check_query(target, scale, error_context) || !check_n("n", n, count, error_context))
        return (Datum) 0;

    size_t size = sizeof(StoredNMatch) + sizeof(double) * count * (scale ? 2 : 1);
    StoredNMatch *stored = palloc(size);

    *stored = (StoredNMatch){
        .version = NMATCH_FORMAT.version, .has_scale = scale != NULL, .dimensions = count, .n = n};
    SET_VARSIZE(stored, size);
    for (int i = 0; i < count; i++) {
        double value = point_value(target, i);

        /* Normalise -0 and the missing values, so that equal values have equal bytes. */
        stored->values[i] = is_finite(value) ? value + 0.0 : NAN;
        if (scale)
            stored->values[count + i] = point_value(scale, i);
    }
    return PointerGetDatum(stored);
}

Datum nmatch_value(const NMatchQuery *query, int n)
{
    Point target = {.dimensions = query->dimensions, .is_single = false, .values = query->target};
    Point scale = {.dimensions = query->dimensions, .is_single = false, .values = query->scale};

    return make_nmatch(&target, n, query->scale ? &scale : NULL, NULL);
}

static const StoredNMatch *stored_nmatch(Datum value)
{
    const StoredNMatch *stored = (const StoredNMatch *) PG_DETOAST_DATUM(value);

    check_version(NMATCH_FORMAT, stored->version);
    return stored;
}

void nmatch_open(NMatch *nmatch, Datum value)
{
    const StoredNMatch *stored = stored_nmatch(value);
    Point target = {.dimensions = stored->dimensions, .is_single = false, .values = stored->values};
    Point scale = {.dimensions = stored->dimensions,
                   .is_single = false,
                   .values = stored->values + stored->dimensions};

    nmatch_query_init(&nmatch->query, &target, stored->has_scale ? &scale : NULL);
    nmatch->n = stored->n;
}

Datum nmatch_of_arguments(const NullableDatum *arguments)
{
    if (arguments[0].isnull || arguments[1].isnull)
        return (Datum) 0;

    Point target = array_point(arguments[0].value);
    Point scale = arguments[2].isnull ? (Point){0} : array_point(arguments[2].value);

    return make_nmatch(&target, DatumGetInt32(arguments[1].value),
                       arguments[2].isnull ? NULL : &scale, NULL);
}

SQL_FUNCTION(nmatch_make)
{
    Datum nmatch = nmatch_of_arguments(fcinfo->args);

    fcinfo->isnull = !nmatch;
    return nmatch;
}

static bool read_point(const JsonbValue *array, Point *point)
{
    JsonbValue element;

    if (!json_is_array(array))
        return false;
    for (JsonbIterator *iterator = json_iterate(array); json_next_element(&iterator, &element);)
        if (element.type != jbvNumeric && element.type != jbvNull)
            return false;
    *point =
        (Point){.dimensions = json_size(array), .is_single = false, .values = json_numbers(array)};
    return true;
}

static bool read_members(const JsonbValue *json, Point *target, double *n, Point *scale)
{
    JsonbValue value;
    char *name;
    bool valid = json_is_object(json);

    for (JsonbIterator *members = valid ? json_iterate(json) : NULL;
         valid && json_next_member(&members, &name, &value);) {
        if (strcmp(name, "n") == 0)
            *n = json_number(&value);
        else if (strcmp(name, "query") == 0)
            valid = read_point(&value, target);
        else
            valid =
                strcmp(name, "scale") == 0 && (value.type == jbvNull || read_point(&value, scale));
    }
    return valid && target->values && fabs(*n) <= PG_INT32_MAX && *n == floor(*n);
}

static Datum parse_nmatch(const char *text, Node *error_context)
{
    JsonbValue json;
    Point target = {0};
    Point scale = {0};
    double n = NAN;

    /*
     * A bare array is the usual mistake, and the JSON parser's error for it would not help. Text
     * without a quote cannot have the keys, so it gets the hint below instead.
     */
    bool has_keys = strchr(text, '"') != NULL;

    if (has_keys && !json_parse(text, &json, error_context))
        return (Datum) 0;
    if (!has_keys || !read_members(&json, &target, &n, &scale))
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

COMPARISON_FUNCTIONS(nmatch, order_by_bytes)
