#include "types/value_type.h"

#include "utils/lsyscache.h"

#include "types/arrays.h"
#include "types/attrgraph/attrgraph.h"
#include "types/measure/measure.h"
#include "types/pgvector/pgvector.h"
#include "types/vecset/vecset.h"

PGFunction function_address(Oid function)
{
    FmgrInfo info;

    fmgr_info(function, &info);
    return info.fn_addr;
}

ValueType value_type(Oid type)
{
    Oid input_function;
    Oid parameter;

    type = getBaseType(type);
    if (is_number_array_type(type))
        return VALUE_NUMBER_ARRAY;
    getTypeInputInfo(type, &input_function, &parameter);

    PGFunction input = function_address(input_function);

    return input == vecset_in                                   ? VALUE_VECSET
           : input == attrgraph_in                              ? VALUE_ATTRGRAPH
           : input == measure_in                                ? VALUE_MEASURE
           : is_pgvector_function(input_function, "vector_in")  ? VALUE_VECTOR
           : is_pgvector_function(input_function, "halfvec_in") ? VALUE_HALFVEC
                                                                : VALUE_OTHER;
}
