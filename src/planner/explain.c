#include "planner/explain.h"

#include "nodes/makefuncs.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"

#include "index/scan/search.h"

/* Shows an expression of the node's plan, unless it is NULL. */
static void explain_expression(const char *label, Expr *expression, PlanState *state,
                               List *ancestors, ExplainState *explain)
{
    if (!expression)
        return;

    List *context = set_deparse_context_plan(explain->deparse_cxt, state->plan, ancestors);

    ExplainPropertyText(
        label, deparse_expression((Node *) expression, context, explain->verbose, false), explain);
}

static Expr *all_of(List *conditions)
{
    return conditions ? make_ands_explicit(conditions) : NULL;
}

/* If the operand decides the measure, it is named after a constant operand or its constructor. */
static const char *measure_name(const CustomScan *plan)
{
    const Measure *measure = measures[scan_setting(plan, SCAN_MEASURE)];
    const Expr *operand = linitial(scan_expressions(plan, SCAN_QUERY));

    if (measure->describe && IsA(operand, Const) && !((const Const *) operand)->constisnull)
        return measure->describe(((const Const *) operand)->constvalue);
    if (measure->describe && IsA(operand, FuncExpr))
        return get_func_name(((const FuncExpr *) operand)->funcid);
    return measure->name;
}

static void explain_totals(const CustomScanState *state, const ScanTotals *totals,
                           ExplainState *explain)
{
    const CustomScan *plan = (const CustomScan *) state->ss.ps.plan;
    double loops = Max(state->ss.ps.instrument->nloops, 1);
    List *sources = NIL;

    /* All of this depends on rows that the user may not be allowed to know of. */
    if (!may_read_all_rows(state->ss.ss_currentRelation))
        return;
    if (totals->sources & READ_INDEX)
        sources = lappend(sources, "index");
    if (totals->sources & READ_BITMAP)
        sources = lappend(sources, "rows of the bitmap");
    if (totals->sources & READ_TABLE)
        sources = lappend(sources, "whole table");
    if (sources)
        ExplainPropertyList("Read", sources, explain);
    ExplainPropertyFloat("Rows Bounded", NULL, (double) totals->work.rows_filtered / loops, 0,
                         explain);
    ExplainPropertyFloat("Exact Distances", NULL, (double) totals->work.exact_distances / loops, 0,
                         explain);
    if (scan_expressions(plan, SCAN_FILTER))
        ExplainPropertyFloat("Rows Removed by Filter", NULL, (double) totals->rows_removed / loops,
                             0, explain);
    if (totals->workers_launched > 0)
        ExplainPropertyInteger("Workers Launched", NULL, totals->workers_launched, explain);
}

void explain_scan(CustomScanState *state, const ScanTotals *totals, List *ancestors,
                  ExplainState *explain)
{
    PlanState *node = &state->ss.ps;
    const CustomScan *plan = (const CustomScan *) node->plan;

    if (OidIsValid(scan_setting(plan, SCAN_INDEX)))
        ExplainPropertyText("Index Name", get_rel_name(scan_setting(plan, SCAN_INDEX)), explain);
    ExplainPropertyText("Measure", measure_name(plan), explain);
    if (scan_setting(plan, SCAN_IS_ORDERED))
        explain_expression("Order By", linitial(scan_expressions(plan, SCAN_DISTANCES)), node,
                           ancestors, explain);
    explain_expression("Threshold", all_of(scan_expressions(plan, SCAN_THRESHOLDS)), node,
                       ancestors, explain);
    explain_expression("Filter", all_of(scan_expressions(plan, SCAN_FILTER)), node, ancestors,
                       explain);
    /* The totals of a node that ran in a worker of a Gather node have stayed there. */
    if (explain->analyze && node->instrument && totals->sources)
        explain_totals(state, totals, explain);
}
