/*
 * A ball is a composite of a query and a radius. An index condition has only two operands, so
 * dwithin(value, query, radius) reaches an index as value <@ ball.
 */
#ifndef SIMILARITY_TYPES_BALL_H
#define SIMILARITY_TYPES_BALL_H

#include "types/call.h"

/* Reads a ball's two fields, and returns false if either is null. *query points into the ball. */
bool ball_open(HeapTupleHeader ball, Datum *query, double *radius);

/* Evaluates value <@ ROW(query, radius) by calling the C function of dwithin(). */
Datum call_dwithin_on_ball(FunctionCallInfo fcinfo, PGFunction dwithin);

#define BALL_FUNCTION(type)                                                                        \
    SQL_FUNCTION(type##_in_ball)                                                                   \
    {                                                                                              \
        return call_dwithin_on_ball(fcinfo, type##_dwithin);                                       \
    }

/* Returns the radius of dwithin() or range_search() unchanged, or raises an error if it is NaN. */
double check_radius(double radius);

#endif
