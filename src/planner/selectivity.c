/* ANALYZE keeps a sample of the values of a column, so the condition is tried on those. */
#include "planner/selectivity.h"

#include "access/detoast.h"
#include "access/htup_details.h"
#include "catalog/pg_statistic.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"

#include "measures/collector.h"

#define MOST_TRIED 50

/* A larger query's distances would take the planner too long. */
#define MOST_QUERY_BYTES 8192

typedef struct Ball {
    const MeasureQuery *query;
    double radius;
} Ball;

/* A value that cannot be compared counts as outside, since the statement may never come to it. */
static bool ball_holds(const Ball *ball, Datum value)
{
    return query_accepts(ball->query, value) &&
           distance_within(ball->query, value, ball->radius, &(SearchWork){}) <= ball->radius;
}

/* The share of a statistic's values that the ball holds. */
static double share_held(const Ball *ball, const AttStatsSlot *slot)
{
    int tried = 0;
    int held = 0;

    for (int i = 0; i < slot->nvalues; i += 1 + (slot->nvalues - 1) / MOST_TRIED, tried++)
        held += ball_holds(ball, slot->values[i]);
    /* A single hit may be chance, or the row that the query was taken from. */
    return held > 1 ? (double) held / tried : 0;
}

static Selectivity try_on_statistics(const Ball *ball, HeapTuple statistics)
{
    double others = 1 - ((Form_pg_statistic) GETSTRUCT(statistics))->stanullfrac;
    Selectivity selectivity = 0;
    AttStatsSlot slot;

    if (get_attstatsslot(&slot, statistics, STATISTIC_KIND_MCV, InvalidOid,
                         ATTSTATSSLOT_VALUES | ATTSTATSSLOT_NUMBERS)) {
        for (int i = 0; i < Min(slot.nvalues, MOST_TRIED); i++) {
            others -= slot.numbers[i];
            selectivity += ball_holds(ball, slot.values[i]) ? slot.numbers[i] : 0;
        }
        free_attstatsslot(&slot);
    }
    if (get_attstatsslot(&slot, statistics, STATISTIC_KIND_HISTOGRAM, InvalidOid,
                         ATTSTATSSLOT_VALUES)) {
        selectivity += others * share_held(ball, &slot);
        free_attstatsslot(&slot);
    }
    return selectivity;
}

/* False unless the expression's value is known now, and is small enough to work with. */
static bool estimate_value(PlannerInfo *root, Node *expression, NullableDatum *value)
{
    const Const *constant = (const Const *) estimate_expression_value(root, expression);

    if (!IsA(constant, Const))
        return false;
    *value = (NullableDatum){.value = constant->constvalue, .isnull = constant->constisnull};
    return value->isnull || constant->constlen != -1 ||
           toast_raw_datum_size(value->value) <= MOST_QUERY_BYTES;
}

static bool estimate_ball(PlannerInfo *root, const DistanceCall *call, Ball *ball)
{
    NullableDatum arguments[MAX_CALL_ARGUMENTS];
    NullableDatum radius;

    for (int i = 0; i < list_length(call->query); i++)
        if (!estimate_value(root, list_nth(call->query, i), &arguments[i]))
            return false;
    if (!estimate_value(root, (Node *) call->radius, &radius) || radius.isnull)
        return false;

    Datum operand = call_operand(call->spelling, arguments);

    ball->query = operand ? query_create(call->measure, operand) : NULL;
    ball->radius = search_distance_of(
        call->measure, radius_value(getBaseType(exprType((Node *) call->radius)), radius.value));
    return ball->query && !isnan(ball->radius);
}

Selectivity radius_selectivity(PlannerInfo *root, const DistanceCall *call, int relid)
{
    Selectivity selectivity = 0;
    VariableStatData variable;
    Ball ball;

    examine_variable(root, (Node *) call->value, relid, &variable);
    if (HeapTupleIsValid(variable.statsTuple) &&
        getBaseType(variable.atttype) == getBaseType(exprType((Node *) call->value)) &&
        statistic_proc_security_check(&variable, call->function) &&
        estimate_ball(root, call, &ball))
        selectivity = try_on_statistics(&ball, variable.statsTuple);
    ReleaseVariableStats(variable);
    return Min(Max(selectivity, LEAST_SELECTIVITY), 1);
}
