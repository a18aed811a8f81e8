/* Checking and comparing stored vector sets, and the simple SQL functions of one set. */
#include "types/vecset/vecset.h"

#include "core/base/simd.h"
#include "core/sets/oriented.h"
#include "types/arrays.h"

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
