/* SQL arrays of numbers. */
#ifndef SIMILARITY_TYPES_ARRAYS_H
#define SIMILARITY_TYPES_ARRAYS_H

#include "types/call.h"

#include "catalog/pg_type.h"
#include "utils/array.h"

#include "core/nmatch/nmatch.h"

/* Returns all elements of an array of any number type as doubles, with NaN for a null. */
double *array_numbers(ArrayType *array);

/* Whether the type is an array of numbers, or of a domain over numbers. */
bool is_number_array_type(Oid type);

/*
 * Returns the length of a one-dimensional array that is not empty. For any other array it returns
 * PG_UINT32_MAX, which matches no query.
 */
uint32 array_dimensions(Datum value);

bool array_has_null_at(ArrayType *array, int position);

Point convert_to_point(Datum array);

/*
 * Opens a one-dimensional array. A real[] or float8[] without nulls is read in place, even with a
 * short header. Any other array is converted.
 */
static inline Point array_point(Datum array)
{
    struct varlena *packed = detoast_packed(array);
    const char *data = VARDATA_ANY(packed);
    /* What follows the length word of an ArrayType. */
    struct __attribute__((packed)) {
        int32 ndim;
        int32 dataoffset;
        Oid elemtype;
        int32 length;
    } const *header = (const void *) data;

    if (header->ndim != 1 || header->dataoffset != 0 ||
        (header->elemtype != FLOAT4OID && header->elemtype != FLOAT8OID))
        return convert_to_point(PointerGetDatum(packed));
    return (Point) {.dimensions = header->length,
                    .is_single = header->elemtype == FLOAT4OID,
                    .values = data + ARR_OVERHEAD_NONULLS(1) - VARHDRSZ};
}

/* Parses a text argument as a float8[]. Returns 0 for a null. */
Datum text_array_argument(FunctionCallInfo fcinfo, int number);

/*
 * Makes a zeroed array of a fixed-width type, to be filled through ARR_DATA_PTR(). `columns` is 0
 * for a one-dimensional array.
 */
ArrayType *new_array(Oid element_type, int rows, int columns);

ArrayType *new_shaped_array(Oid element_type, int rank, const int *lengths);

Datum array_of_doubles(const double *values, int count);

/* The elements of a text[], none of which may be null. */
char **array_strings(ArrayType *array, const char *argument, int *count);

#endif
