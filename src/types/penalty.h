/* The argument `penalty` of the matching distances of sets and of graphs. */
#ifndef SIMILARITY_TYPES_PENALTY_H
#define SIMILARITY_TYPES_PENALTY_H

#include "types/call.h"

#include "core/assignment/assignment.h"

/* Returns the constant cost of an unmatched element, or NO_PENALTY if none is given. */
static inline double penalty_argument(FunctionCallInfo fcinfo, int number)
{
    if (!is_given(fcinfo, number))
        return NO_PENALTY;

    double penalty = PG_GETARG_FLOAT8(number);

    if (!(penalty >= 0 && penalty <= FLT_MAX))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("penalty must be at least 0 and within the range of type real"));
    return penalty;
}

#endif
