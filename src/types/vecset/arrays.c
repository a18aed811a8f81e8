/* Between vecset and SQL arrays: casts, unnest and vecset_agg. */
#include "types/vecset/vecset.h"

#include "types/arrays.h"

static void add_vectors(VecsetBuilder *builder, ArrayType *array, int count, int dimensions)
{
    check_vecset_size(builder->count + count, dimensions, NULL);

    double *numbers = array_numbers(array);

    for (int i = 0; i < count; i++) {
        int present = ARR_HASNULL(array) ? 0 : dimensions;

        while (present < dimensions && !array_has_null_at(array, i * dimensions + present))
            present++;
        vecset_add_numbers(builder, numbers + (size_t) i * dimensions, present);
        if (present < dimensions)
            vecset_refuse_null(builder);
        vecset_end_vector(builder);
    }
}

SQL_FUNCTION(vecset_from_array)
{
    ArrayType *array = PG_GETARG_ARRAYTYPE_P(0);
    VecsetBuilder builder;

    if (ARR_NDIM(array) != 0 && ARR_NDIM(array) != 2)
        ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
                errmsg("array must be two-dimensional to become a vecset"),
                errhint("A set of one vector is written like ARRAY[[1,2]]."));
    vecset_begin(&builder, NULL);
    if (ARR_NDIM(array) == 2)
        add_vectors(&builder, array, ARR_DIMS(array)[0], ARR_DIMS(array)[1]);
    return vecset_finish(&builder);
}

SQL_FUNCTION(vecset_to_array)
{
    VectorSet set = vecset_argument(fcinfo, 0);
    ArrayType *array = new_array(FLOAT4OID, set.count, set.dimensions);

    memcpy(ARR_DATA_PTR(array), set.values, sizeof(float) * set.count * set.dimensions);
    PG_RETURN_ARRAYTYPE_P(array);
}

SQL_FUNCTION(vecset_unnest)
{
    VectorSet set = vecset_argument(fcinfo, 0);

    begin_rows(fcinfo);
    for (int i = 0; i < set.count; i++) {
        Datum vector = vector_array(&set, i);

        return_row(fcinfo, &vector, &(bool){false});
        pfree(DatumGetPointer(vector));
    }
    return (Datum) 0;
}

/* The array is 0 for a null. */
static Datum aggregate_vector(FunctionCallInfo fcinfo, Datum array)
{
    VecsetBuilder *builder = PG_ARGISNULL(0) ? NULL : (VecsetBuilder *) PG_GETARG_POINTER(0);

    if (!builder) {
        MemoryContext caller = MemoryContextSwitchTo(aggregate_memory(fcinfo));

        builder = palloc(sizeof(VecsetBuilder));
        vecset_begin(builder, NULL);
        MemoryContextSwitchTo(caller);
    }
    /* As in most aggregates a null row is skipped, so an outer join gives the empty set. */
    if (array) {
        ArrayType *vector = DatumGetArrayTypeP(array);

        add_vectors(builder, vector, 1, array_point(PointerGetDatum(vector)).dimensions);
    }
    PG_RETURN_POINTER(builder);
}

SQL_FUNCTION(vecset_agg_step)
{
    return aggregate_vector(fcinfo, PG_ARGISNULL(1) ? (Datum) 0 : PG_GETARG_DATUM(1));
}

SQL_FUNCTION(vecset_agg_step_text)
{
    return aggregate_vector(fcinfo, text_array_argument(fcinfo, 1));
}

SQL_FUNCTION(vecset_agg_final)
{
    return vecset_finish((VecsetBuilder *) PG_GETARG_POINTER(0));
}
