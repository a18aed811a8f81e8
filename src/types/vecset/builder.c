/* Builds a stored vecset from its numbers, and validates them on the way. */
#include "types/vecset/vecset.h"

#include "miscadmin.h"

#define AT_POSITION(builder)                                                                       \
    errdetail("It is element %d of vector %d.", (builder)->filled + 1, (builder)->count + 1)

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
