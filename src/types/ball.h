/* A ball is a query with a radius: the right operand of <@, which is how an index sees dwithin().
 */
#ifndef SIMILARITY_TYPES_BALL_H
#define SIMILARITY_TYPES_BALL_H

#include "types/call.h"

/* Reads a ball's two fields. False if either is null. The query points into the ball. */
bool ball_open(HeapTupleHeader ball, Datum *query, double *radius);

/* Answers value <@ ROW(query, radius) by the function behind dwithin(value, query, radius). */
Datum call_dwithin_on_ball(FunctionCallInfo fcinfo, PGFunction dwithin);

#define BALL_FUNCTION(type)                                                                        \
    SQL_FUNCTION(type##_in_ball)                                                                   \
    {                                                                                              \
        return call_dwithin_on_ball(fcinfo, type##_dwithin);                                       \
    }

/* Returns the radius of dwithin() or range_search(), after refusing NaN. */
double check_radius(double radius);

#endif
