/* The one place where an operator class gets its kind. */
#include "index/opclass/kinds.h"

#include "catalog/pg_type.h"

#include "types/value_type.h"

const IndexKind *index_kind_of(Oid input_type)
{
    switch (value_type(input_type)) {
    case VALUE_VECSET:
        return &vecset_kind;
    case VALUE_ATTRGRAPH:
        return &attrgraph_kind;
    case VALUE_NUMBER_ARRAY:
        /* n-match compares every type of number but real as a double. */
        return input_type == FLOAT4ARRAYOID ? &float4_array_kind
               : input_type == INT2ARRAYOID ? &int2_array_kind
                                            : &float8_array_kind;
    case VALUE_VECTOR:
        return &vector_kind;
    case VALUE_HALFVEC:
        return &halfvec_kind;
    default:
        return NULL;
    }
}
