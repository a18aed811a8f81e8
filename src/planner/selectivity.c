/* The values that ANALYZE keeps of a column are a sample of it, so the condition is tried on them.
 */
#include "planner/selectivity.h"

#include "access/detoast.h"
#include "access/htup_details.h"
#include "catalog/pg_statistic.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"

#include "index/opclass/kinds.h"
#include "types/nmatch/nmatch.h"

/* As PostgreSQL guesses for the containment of geometric types. */
#define LEAST_SELECTIVITY 0.001

#define MOST_TRIED 50

/* A larger query's distances would take the planner too long. */
#define MOST_QUERY_BYTES 8192

typedef struct Ball {
    ValueKind kind;
    uint32 shape;
    double radius;
    NMatch nmatch;
    Metric *metric;
} Ball;

/* A value that cannot be compared is outside: the query may never come to it. */
static bool ball_holds(const Ball *ball, Datum value)
{
    if (!shapes_agree(value_shape(ball->kind, value), ball->shape))
        return false;
    if (is_array_kind(ball->kind)) {
        Point point = array_point(value);

        return nmatch_count(&ball->nmatch.query, &point, ball->radius) >= ball->nmatch.n;
    }
    return ball->metric->distance(ball->metric, value, ball->radius, &(SearchWork){0}) <=
           ball->radius;
}

/* The share of a statistic's values that the ball holds. */
static double share_held(const Ball *ball, const AttStatsSlot *slot)
{
    int tried = 0;
    int held = 0;

    for (int i = 0; i < slot->nvalues; i += 1 + (slot->nvalues - 1) / MOST_TRIED, tried++)
        held += ball_holds(ball, slot->values[i]);
    /* One alone may be chance, or the query's own row. */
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

/* NULL unless the argument is known now, and is not null. */
static const Const *constant_argument(const SupportRequestSelectivity *request, int number)
{
    const Node *argument =
        estimate_expression_value(request->root, list_nth(request->args, number));

    return IsA(argument, Const) && !((const Const *) argument)->constisnull
               ? (const Const *) argument
               : NULL;
}

Selectivity dwithin_selectivity(const SupportRequestSelectivity *request)
{
    if (request->is_join || !request->root)
        return LEAST_SELECTIVITY;

    /* Either of two sets or two graphs may be the column. */
    int column = exprType(linitial(request->args)) == exprType(lsecond(request->args)) &&
                 constant_argument(request, 0);
    const Const *query = constant_argument(request, !column);
    const Const *radius = constant_argument(request, 2);
    Node *value = list_nth(request->args, column);
    Ball ball = {value_kind(exprType(value))};
    Selectivity selectivity = 0;
    VariableStatData variable;

    if (!query || !radius || ball.kind == VALUE_OTHER ||
        toast_raw_datum_size(query->constvalue) > MOST_QUERY_BYTES)
        return LEAST_SELECTIVITY;
    examine_variable(request->root, value, request->varRelid, &variable);
    if (HeapTupleIsValid(variable.statsTuple) &&
        getBaseType(variable.atttype) == getBaseType(exprType(value)) &&
        statistic_proc_security_check(&variable, request->funcid)) {
        ball.shape = query_shape(ball.kind, query->constvalue);
        ball.radius = DatumGetFloat8(radius->constvalue);
        if (is_array_kind(ball.kind))
            nmatch_open(&ball.nmatch, query->constvalue);
        else
            ball.metric = metric_create(ball.kind, STRATEGY_DISTANCE, query->constvalue);
        selectivity = try_on_statistics(&ball, variable.statsTuple);
    }
    ReleaseVariableStats(variable);
    return Min(Max(selectivity, LEAST_SELECTIVITY), 1);
}
