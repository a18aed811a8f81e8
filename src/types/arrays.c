#include "types/arrays.h"

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

static bool is_number_type(Oid type)
{
    return type == FLOAT4OID || type == FLOAT8OID || type == INT2OID || type == INT4OID ||
           type == INT8OID || type == NUMERICOID;
}

bool is_number_array_type(Oid type)
{
    Oid element = get_element_type(type);

    return OidIsValid(element) && is_number_type(getBaseType(element));
}

uint32 array_dimensions(Datum value)
{
    ArrayType *array = DatumGetArrayTypeP(value);

    /* An array that was cast from an empty int2vector has one dimension, of length 0. */
    return ARR_NDIM(array) == 1 && ARR_DIMS(array)[0] > 0 ? (uint32) ARR_DIMS(array)[0]
                                                          : PG_UINT32_MAX;
}

bool array_has_null_at(ArrayType *array, int position)
{
    return ARR_HASNULL(array) && !(ARR_NULLBITMAP(array)[position / 8] & (1 << (position % 8)));
}

static Oid number_type_of(ArrayType *array)
{
    Oid type = is_number_type(ARR_ELEMTYPE(array)) ? ARR_ELEMTYPE(array)
                                                   : getBaseType(ARR_ELEMTYPE(array));

    if (!is_number_type(type))
        ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
                errmsg("expected an array of numbers, not of type %s", format_type_be(type)));
    return type;
}

#define NEXT_NUMBER(data, type) (*(data) += sizeof(type), ((const type *) *(data))[-1])

static double next_number(const char **data, Oid type)
{
    switch (type) {
    case FLOAT4OID:
        return NEXT_NUMBER(data, float4);
    case FLOAT8OID:
        return NEXT_NUMBER(data, float8);
    case INT2OID:
        return NEXT_NUMBER(data, int16);
    case INT4OID:
        return NEXT_NUMBER(data, int32);
    case INT8OID:
        return (double) NEXT_NUMBER(data, int64);
    default: {
        const char *number = *data;

        CHECK_FOR_INTERRUPTS();
        *data += INTALIGN(VARSIZE_ANY(number));
        return DatumGetFloat8(DirectFunctionCall1(numeric_float8, PointerGetDatum(number)));
    }
    }
}

double *array_numbers(ArrayType *array)
{
    Oid type = number_type_of(array);
    int count = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
    double *numbers = palloc(sizeof(double) * count);
    const char *data = ARR_DATA_PTR(array);

    if (!ARR_HASNULL(array) && (type == FLOAT4OID || type == FLOAT8OID)) {
        for (int i = 0; i < count; i++)
            numbers[i] = point_value(
                &(Point){.dimensions = count, .is_single = type == FLOAT4OID, .values = data}, i);
        return numbers;
    }
    for (int i = 0; i < count; i++)
        numbers[i] = array_has_null_at(array, i) ? NAN : next_number(&data, type);
    return numbers;
}

Point convert_to_point(Datum datum)
{
    ArrayType *array = DatumGetArrayTypeP(datum);

    if (ARR_NDIM(array) > 1)
        ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
                errmsg("array must be one-dimensional"));

    Point point = {.dimensions = ARR_NDIM(array) ? ARR_DIMS(array)[0] : 0,
                   .is_single = number_type_of(array) == FLOAT4OID};
    double *numbers = array_numbers(array);

    point.values = numbers;
    if (point.is_single) {
        float *singles = palloc(sizeof(float) * point.dimensions);

        for (int i = 0; i < point.dimensions; i++)
            singles[i] = (float) numbers[i];
        point.values = singles;
    }
    return point;
}

Datum text_array_argument(FunctionCallInfo fcinfo, int number)
{
    if (PG_ARGISNULL(number))
        return (Datum) 0;
    return OidInputFunctionCall(F_ARRAY_IN, TextDatumGetCString(PG_GETARG_DATUM(number)), FLOAT8OID,
                                -1);
}

ArrayType *new_shaped_array(Oid element_type, int rank, const int *lengths)
{
    size_t width = element_type == FLOAT4OID ? sizeof(float4) : get_typlen(element_type);
    size_t size = ARR_OVERHEAD_NONULLS(rank) + width * ArrayGetNItems(rank, lengths);
    ArrayType *array = palloc0(size);

    SET_VARSIZE(array, size);
    array->ndim = rank;
    array->elemtype = element_type;
    for (int i = 0; i < rank; i++) {
        ARR_DIMS(array)[i] = lengths[i];
        ARR_LBOUND(array)[i] = 1;
    }
    return array;
}

ArrayType *new_array(Oid element_type, int rows, int columns)
{
    return new_shaped_array(element_type,
                            rows == 0      ? 0
                            : columns == 0 ? 1
                                           : 2,
                            (int[]){rows, columns});
}

Datum array_of_doubles(const double *values, int count)
{
    ArrayType *array = new_array(FLOAT8OID, count, 0);

    memcpy(ARR_DATA_PTR(array), values, sizeof(double) * count);
    return PointerGetDatum(array);
}

char **array_strings(ArrayType *array, const char *argument, int *count)
{
    Datum *texts;

    if (array_contains_nulls(array))
        ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
                errmsg("argument \"%s\" must not contain nulls", argument));
    deconstruct_array(array, TEXTOID, -1, false, TYPALIGN_INT, &texts, NULL, count);

    char **strings = palloc(sizeof(char *) * *count);

    for (int i = 0; i < *count; i++)
        strings[i] = TextDatumGetCString(texts[i]);
    return strings;
}
