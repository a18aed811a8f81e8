/* Making, checking and opening nmatch values. */
#include "types/nmatch/nmatch.h"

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
    Point points[] = {array_point(target), scale ? array_point(PointerGetDatum(scale)) : (Point){}};

    check_query(&points[0], scale ? &points[1] : NULL, NULL);
    nmatch_query_init(query, &points[0], scale ? &points[1] : NULL);
}

Datum make_nmatch(const Point *target, int n, const Point *scale, Node *error_context)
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

const StoredNMatch *stored_nmatch(Datum value)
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
    Point scale = arguments[2].isnull ? (Point){} : array_point(arguments[2].value);

    return make_nmatch(&target, DatumGetInt32(arguments[1].value),
                       arguments[2].isnull ? NULL : &scale, NULL);
}

SQL_FUNCTION(nmatch_make)
{
    Datum nmatch = nmatch_of_arguments(fcinfo->args);

    fcinfo->isnull = !nmatch;
    return nmatch;
}

COMPARISON_FUNCTIONS(nmatch, order_by_bytes)
