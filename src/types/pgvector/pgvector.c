#include "types/pgvector/pgvector.h"

#include "access/htup_details.h"
#include "catalog/pg_language.h"
#include "catalog/pg_proc.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/syscache.h"

#include "types/value_type.h"
#include "types/vecset/vecset.h"

#define LIBRARY "vector"

/* A halfvec holds only finite numbers. */
static float float_of_half(uint16 half)
{
    uint32 bits = (uint32) (half & 0x8000) << 16 | (uint32) (half & 0x7FFF) << 13;
    float scaled;

    memcpy(&scaled, &bits, sizeof(scaled));
    /* The factor is the difference of the two exponent biases, and holds for subnormals too. */
    return scaled * 0x1p112F;
}

void pgvector_read(const struct varlena *stored, bool is_half, float *values)
{
    const PgvectorHeader *header = (const PgvectorHeader *) VARDATA_ANY(stored);
    const char *numbers = (const char *) (header + 1);

    if (!is_half) {
        memcpy(values, numbers, sizeof(float) * header->dimensions);
        return;
    }
    for (size_t k = 0, end = header->dimensions; k < end; k++) {
        uint16 half;

        memcpy(&half, numbers + sizeof(half) * k, sizeof(half));
        values[k] = float_of_half(half);
    }
}

static const char *text_attribute(HeapTuple function, AttrNumber number)
{
    bool is_null;
    Datum value = SysCacheGetAttr(PROCOID, function, number, &is_null);

    return is_null ? "" : TextDatumGetCString(value);
}

/* Only a superuser can make a function in C, so no other role can imitate one of pgvector's. */
bool is_pgvector_function(Oid function, const char *name)
{
    HeapTuple tuple = SearchSysCache1(PROCOID, ObjectIdGetDatum(function));

    if (!HeapTupleIsValid(tuple))
        elog(ERROR, "cache lookup failed for function %u", function);

    bool is_same = ((Form_pg_proc) GETSTRUCT(tuple))->prolang == ClanguageId &&
                   strcmp(text_attribute(tuple, Anum_pg_proc_prosrc), name) == 0;

    if (is_same) {
        const char *path = text_attribute(tuple, Anum_pg_proc_probin);
        const char *slash = last_dir_separator(path);

        is_same = strcmp(slash ? slash + 1 : path, LIBRARY) == 0;
    }
    ReleaseSysCache(tuple);
    return is_same;
}

PGFunction load_pgvector_function(const char *name)
{
    return (PGFunction) load_external_function("$libdir/" LIBRARY, name, true, NULL);
}

SQL_FUNCTION(vecset_from_pgvector_array)
{
    ArrayType *array = PG_GETARG_ARRAYTYPE_P(0);
    ValueType type = value_type(ARR_ELEMTYPE(array));
    ArrayIterator vectors = array_create_iterator(array, 0, NULL);
    float *values = palloc(sizeof(float) * MAX_DIMENSIONS);
    double *numbers = palloc(sizeof(double) * MAX_DIMENSIONS);
    VecsetBuilder builder;
    Datum vector;
    bool is_null;

    if (type != VALUE_VECTOR && type != VALUE_HALFVEC)
        elog(ERROR, "array does not hold pgvector's vectors");
    if (ARR_NDIM(array) > 1)
        ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
                errmsg("array of vectors must be one-dimensional to become a vecset"));
    vecset_begin(&builder, NULL);
    while (array_iterate(vectors, &vector, &is_null)) {
        if (is_null)
            vecset_refuse_null(&builder);

        int dimensions = (int) pgvector_dimensions(vector);

        check_vecset_size(builder.count + 1, dimensions, NULL);
        pgvector_read(detoast_packed(vector), type == VALUE_HALFVEC, values);
        for (int k = 0; k < dimensions; k++)
            numbers[k] = values[k];
        vecset_add_numbers(&builder, numbers, dimensions);
        vecset_end_vector(&builder);
    }
    return vecset_finish(&builder);
}
