/* Making, checking and opening similarity_measure values. */
#include "types/measure/measure.h"

#include "utils/builtins.h"

#include "types/attrgraph/attrgraph.h"
#include "types/vecset/vecset.h"

/* The query follows, as a value of its own type with a long header. */
typedef struct StoredMeasure {
    int32 length_word;
    uint8 version;
    uint8 number;
    uint8 is_manhattan;
    uint8 is_graph;
    double cap;
} StoredMeasure;

static_assert(sizeof(StoredMeasure) == 16, "StoredMeasure is stored");

OpenMeasure measure_open(Datum value)
{
    const StoredMeasure *stored = (const StoredMeasure *) PG_DETOAST_DATUM(value);

    check_version(MEASURE_FORMAT, stored->version);

    const ElementMeasure *measure = element_measures[stored->number];

    return (OpenMeasure){.capped = {.measure = measure, .cap = stored->cap},
                         .ground = measure->is_inner_product ? GROUND_DOT
                                   : stored->is_manhattan    ? GROUND_L1
                                                             : GROUND_L2,
                         .type = stored->is_graph ? VALUE_ATTRGRAPH : VALUE_VECSET,
                         .query = PointerGetDatum(stored + 1)};
}

static const char *type_with_article(ValueType type)
{
    return type == VALUE_VECSET      ? "a vecset"
           : type == VALUE_ATTRGRAPH ? "an attrgraph"
                                     : "a value of another type";
}

void check_measure_type(const OpenMeasure *measure, ValueType type)
{
    if (measure->type != type)
        ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("cannot compare %s with %s of %s", type_with_article(type),
                       measure->capped.measure->name, type_with_article(measure->type)),
                errhint("Give the measure a query of the same type as the value."));
}

int find_element_measure(const char *name)
{
    for (int number = 0; element_measures[number]; number++)
        if (strcmp(element_measures[number]->name, name) == 0)
            return number;
    return -1;
}

bool make_measure_options(MeasureOptions *options, int number, double cap, Ground ground,
                          ValueType type, Node *error_context)
{
    const ElementMeasure *measure = element_measures[number];
    bool has_cap = measure->partners == ONE_PARTNER;

    if (has_cap && !(cap > 0 && cap < INFINITY))
        ereturn(error_context, false, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("cap of %s must be positive and finite", measure->name));
    if (!has_cap && !isnan(cap))
        ereturn(error_context, false, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("%s takes no cap", measure->name));
    if (measure->is_inner_product && type != VALUE_VECSET)
        ereturn(error_context, false, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("%s takes a vecset, not %s", measure->name, type_with_article(type)));
    if (ground != GROUND_L2 && (measure->is_inner_product || type != VALUE_VECSET))
        ereturn(error_context, false, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("%s of %s takes no ground", measure->name, type_with_article(type)));
    *options =
        (MeasureOptions){.number = number, .cap = has_cap ? cap : INFINITY, .ground = ground};
    return true;
}

Datum make_measure(const MeasureOptions *options, ValueType type, Datum query)
{
    const struct varlena *whole = PG_DETOAST_DATUM(query);
    StoredMeasure *stored = palloc(sizeof(StoredMeasure) + VARSIZE(whole));

    *stored = (StoredMeasure){.version = MEASURE_FORMAT.version,
                              .number = options->number,
                              .is_manhattan = options->ground == GROUND_L1,
                              .is_graph = type == VALUE_ATTRGRAPH,
                              .cap = options->cap};
    SET_VARSIZE(stored, sizeof(StoredMeasure) + VARSIZE(whole));
    memcpy(stored + 1, whole, VARSIZE(whole));
    return PointerGetDatum(stored);
}

Datum parse_value(ValueType type, const char *text)
{
    return DirectFunctionCall3(type == VALUE_VECSET ? vecset_in : attrgraph_in,
                               CStringGetDatum(text), ObjectIdGetDatum(InvalidOid),
                               Int32GetDatum(-1));
}

typedef struct ParsedQuery {
    ValueType type;
    Datum value;
} ParsedQuery;

/* Only a graph starts with a brace and then a key. */
static void *parse_query(struct varlena *const *arguments)
{
    const char *literal = TextDatumGetCString(PointerGetDatum(arguments[0]));
    ParsedQuery *query = palloc(sizeof(ParsedQuery));
    char key = 0;

    (void) sscanf(skip_byte_order_mark(literal), " { %c", &key);
    query->type = key == '"' ? VALUE_ATTRGRAPH : VALUE_VECSET;
    query->value = parse_value(query->type, literal);
    return query;
}

/* The arguments are the query, the cap if the measure has one, and perhaps the ground. */
static Datum construct(FunctionCallInfo fcinfo, const ElementMeasure *measure, ValueType type)
{
    int ground_at = measure->partners == ONE_PARTNER ? 2 : 1;
    ParsedQuery query = {.type = type, .value = PG_GETARG_DATUM(0)};
    MeasureOptions options;

    if (PG_ARGISNULL(0) || PG_ARGISNULL(ground_at - 1))
        PG_RETURN_NULL();
    if (type == VALUE_OTHER)
        query = *(const ParsedQuery *) derived_from_arguments(fcinfo, ARGUMENT(0), parse_query);
    else
        query.value = PointerGetDatum(packed_argument(fcinfo, 0));
    make_measure_options(
        &options, find_element_measure(measure->name), ground_at == 2 ? PG_GETARG_FLOAT8(1) : NAN,
        PG_NARGS() > ground_at ? ground_argument(fcinfo, ground_at) : GROUND_L2, query.type, NULL);
    return make_measure(&options, query.type, query.value);
}

/* An untyped literal or parameter resolves to text. */
#define CONSTRUCTORS(name)                                                                         \
    SQL_FUNCTION(vecset_##name)                                                                    \
    {                                                                                              \
        return construct(fcinfo, &name##_measure, VALUE_VECSET);                                   \
    }                                                                                              \
    SQL_FUNCTION(attrgraph_##name)                                                                 \
    {                                                                                              \
        return construct(fcinfo, &name##_measure, VALUE_ATTRGRAPH);                                \
    }                                                                                              \
    SQL_FUNCTION(text_##name)                                                                      \
    {                                                                                              \
        return construct(fcinfo, &name##_measure, VALUE_OTHER);                                    \
    }

CONSTRUCTORS(jaccard)
CONSTRUCTORS(containment)
CONSTRUCTORS(earth_mover)
CONSTRUCTORS(chamfer)
CONSTRUCTORS(hausdorff)
CONSTRUCTORS(maxsim)

COMPARISON_FUNCTIONS(similarity_measure, order_by_bytes)
