/* Recognises a measure in an expression, however it is spelled. */
#ifndef SIMILARITY_PLANNER_DISTANCE_CALL_H
#define SIMILARITY_PLANNER_DISTANCE_CALL_H

#include "measures/measure.h"

#include "catalog/pg_type.h"
#include "nodes/pathnodes.h"

typedef struct DistanceCall {
    const Measure *measure;
    const Spelling *spelling;
    Oid function;
    Expr *distance; /* the call itself; NULL for dwithin() */
    Expr *value;
    List *query; /* the arguments that make up the query */

    /* For a condition */
    Expr *radius;
    bool is_strict; /* < and not <= */
} DistanceCall;

/*
 * Whether the expression is a distance between a value of the relation and a query that stays the
 * same while the relation is scanned.
 */
bool match_distance(PlannerInfo *root, Relids relation, Expr *expression, DistanceCall *call);

/* Whether the condition limits such a distance to a radius that stays the same too. */
bool match_radius(PlannerInfo *root, Relids relation, Expr *condition, DistanceCall *call);

bool is_same_distance(const DistanceCall *a, const DistanceCall *b);

/* The operand for the values of a call's query arguments; 0 if the distance is null. */
Datum call_operand(const Spelling *spelling, const NullableDatum *arguments);

/* A radius may be a real or a double precision. */
static inline double radius_value(Oid type, Datum radius)
{
    return type == FLOAT4OID ? DatumGetFloat4(radius) : DatumGetFloat8(radius);
}

/* No spelling has more. */
#define MAX_CALL_ARGUMENTS 5

#endif
