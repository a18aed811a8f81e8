/* Making, checking and comparing stored vector sets. */
#include "types/vecset/vecset.h"

#include "miscadmin.h"

#include "core/base/simd.h"
#include "core/sets/oriented.h"
#include "types/arrays.h"

#define AT_POSITION(builder)                                                                       \
    errdetail("It is element %d of vector %d.", (builder)->filled + 1, (builder)->count + 1)

uint32 vecset_dimensions(Datum value)
{
    return vecset_open(detoast_packed(value)).dimensions;
}

void different_dimensions(int a, int b)
{
    ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
            errmsg("different vecset dimensions %d and %d", a, b));
}

void check_cover_dimensions(int dimensions)
{
    if (dimensions != 0 && dimensions != COVER_DIMENSIONS)
        ereport(
            ERROR, errcode(ERRCODE_DATA_EXCEPTION),
            errmsg("orientations need sets of %d dimensions, not %d", COVER_DIMENSIONS, dimensions),
            errhint("Each vector is a centre and an extent, as cover_vecset() gives them."));
}

bool check_vecset_size(int count, int dimensions, Node *error_context)
{
    if (count > MAX_ELEMENTS)
        ereturn(error_context, false, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("vecset cannot have more than %d vectors", MAX_ELEMENTS));
    if (dimensions > MAX_DIMENSIONS)
        ereturn(error_context, false, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("vecset cannot have more than %d dimensions", MAX_DIMENSIONS));
    return true;
}

bool check_vecset_typmod(int dimensions, int32 typmod, Node *error_context)
{
    if (typmod >= 0 && dimensions > 0 && dimensions != typmod)
        ereturn(error_context, false, errcode(ERRCODE_DATA_EXCEPTION),
                errmsg("expected vectors of %d dimensions, not %d", typmod, dimensions));
    return true;
}

void vecset_begin(VecsetBuilder *builder, Node *error_context)
{
    *builder = (VecsetBuilder){.error_context = error_context};
    initStringInfo(&builder->values);
}

static bool refuse_number(const VecsetBuilder *builder, double number)
{
    if (is_finite(number))
        ereturn(builder->error_context, false, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
                errmsg("vecset value is out of range for type real"), AT_POSITION(builder));
    ereturn(builder->error_context, false, errcode(ERRCODE_DATA_EXCEPTION),
            errmsg("vecset cannot contain %s", isnan(number) ? "NaN" : "infinity"),
            AT_POSITION(builder));
}

bool vecset_add_numbers(VecsetBuilder *builder, const double *numbers, int count)
{
    if (!check_vecset_size(builder->count + 1, builder->filled + count, builder->error_context))
        return false;
    enlargeStringInfo(&builder->values, (int) sizeof(float) * count);

    float *values = (float *) (builder->values.data + builder->values.len);

    for (int i = 0; i < count; i++, builder->filled++) {
        /* Adding zero turns -0 into 0, so that equal sets are equal bytes. */
        values[i] = (float) numbers[i] + 0.0F;
        if (!is_finite(values[i]))
            return refuse_number(builder, numbers[i]);
    }
    builder->values.len += (int) sizeof(float) * count;
    return true;
}

bool vecset_refuse_null(const VecsetBuilder *builder)
{
    ereturn(builder->error_context, false, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
            errmsg("vecset cannot contain nulls"), AT_POSITION(builder));
}

bool vecset_end_vector(VecsetBuilder *builder)
{
    if (builder->filled == 0)
        ereturn(builder->error_context, false, errcode(ERRCODE_DATA_EXCEPTION),
                errmsg("vecset cannot contain an empty vector"),
                errdetail("It is vector %d.", builder->count + 1));
    if (builder->count > 0 && builder->filled != builder->dimensions)
        ereturn(builder->error_context, false, errcode(ERRCODE_DATA_EXCEPTION),
                errmsg("vectors of a vecset must have the same dimensions"),
                errdetail("Vector 1 has %d and vector %d has %d.", builder->dimensions,
                          builder->count + 1, builder->filled));
    builder->dimensions = builder->filled;
    builder->filled = 0;
    builder->count++;
    CHECK_FOR_INTERRUPTS();
    return true;
}

static int compare_vectors(const void *a, const void *b, void *dimensions)
{
    VectorSet left = {.count = 1, .dimensions = *(int *) dimensions, .values = *(float *const *) a};
    VectorSet right = {.count = 1, .dimensions = left.dimensions, .values = *(float *const *) b};

    return set_compare(&left, &right);
}

Datum vecset_finish(const VecsetBuilder *builder)
{
    int dimensions = builder->dimensions;
    size_t vector_bytes = sizeof(float) * dimensions;
    size_t size = VARHDRSZ + sizeof(VecsetHeader) + vector_bytes * builder->count;
    struct varlena *stored = palloc(size);
    VecsetHeader *header = (VecsetHeader *) VARDATA(stored);
    const char **vectors = palloc(sizeof(char *) * builder->count);

    Assert(builder->filled == 0);
    Assert((size_t) builder->values.len == vector_bytes * builder->count);
    SET_VARSIZE(stored, size);
    *header = (VecsetHeader){
        .version = VECSET_FORMAT.version, .count = builder->count, .dimensions = dimensions};
    for (int i = 0; i < builder->count; i++)
        vectors[i] = builder->values.data + i * vector_bytes;
    qsort_interruptible(vectors, builder->count, sizeof(char *), compare_vectors, &dimensions);
    for (int i = 0; i < builder->count; i++)
        memcpy((char *) (header + 1) + i * vector_bytes, vectors[i], vector_bytes);
    pfree(vectors);
    return PointerGetDatum(stored);
}

Datum vector_array(const VectorSet *set, int index)
{
    ArrayType *array = new_array(FLOAT4OID, set->dimensions, 0);

    Assert(index >= 0 && index < set->count);
    memcpy(ARR_DATA_PTR(array), set_vector(set, index), sizeof(float) * set->dimensions);
    return PointerGetDatum(array);
}

static int order_vecsets(const struct varlena *a, const struct varlena *b)
{
    VectorSet left = vecset_open(a);
    VectorSet right = vecset_open(b);

    return set_compare(&left, &right);
}

COMPARISON_FUNCTIONS(vecset, order_vecsets)

SQL_FUNCTION(vecset_cardinality)
{
    PG_RETURN_INT32(vecset_argument(fcinfo, 0).count);
}

SQL_FUNCTION(vecset_l2_normalize)
{
    VectorSet set = vecset_argument(fcinfo, 0);
    double numbers[MAX_DIMENSIONS];
    VecsetBuilder builder;

    vecset_begin(&builder, NULL);
    for (int i = 0; i < set.count; i++) {
        const PackedFloat *vector = set_vector(&set, i);
        double norm = sqrt(-kernels.pair_cost(vector, vector, set.dimensions, GROUND_DOT));

        for (int k = 0; k < set.dimensions; k++)
            numbers[k] = norm > 0 ? vector[k] / norm : 0;
        vecset_add_numbers(&builder, numbers, set.dimensions);
        vecset_end_vector(&builder);
    }
    return vecset_finish(&builder);
}

SQL_FUNCTION(vecset_dims)
{
    VectorSet set = vecset_argument(fcinfo, 0);

    /* The empty set is compatible with any dimensions, so it has none to report. */
    if (set.count == 0)
        PG_RETURN_NULL();
    PG_RETURN_INT32(set.dimensions);
}
