#include "planner/scan_node.h"

#include "access/genam.h"
#include "access/sysattr.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "pgstat.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "planner/distance_call.h"
#include "types/ball.h"

/* An unordered search ends its first round early, since EXISTS and the like need few rows. */
#define FIRST_UNORDERED_ROWS 512

/* Makes the target list read the distance that the search has computed already. */
static Node *use_known_distance(Node *node, void *distances)
{
    if (node && list_member(distances, node))
        return (Node *) makeVar(INNER_VAR, 1, FLOAT8OID, -1, InvalidOid, 0);
    return MutateExpression(node, use_known_distance, distances);
}

static RowContents contents_for(List *targets, Index relid)
{
    RowContents contents = {.is_wanted = true};
    Bitmapset *used = NULL;

    pull_varattnos((Node *) targets, relid, &used);
    for (int member = -1; (member = bms_next_member(used, member)) >= 0;) {
        int column = member + FirstLowInvalidHeapAttributeNumber;

        if (column > 0)
            contents.columns = lappend_int(contents.columns, column);
        else if (column != SelfItemPointerAttributeNumber && column != TableOidAttributeNumber)
            return (RowContents){.is_wanted = true, .needs_header = true};
    }
    return contents;
}

/* The executor built the projection for a virtual slot, so it is rebuilt for the table's slot. */
static void init_projection(ScanNode *node, EState *estate)
{
    ScanState *scan = &node->state.ss;
    Relation table = scan->ss_currentRelation;
    List *targets = (List *) use_known_distance((Node *) scan->ps.plan->targetlist,
                                                scan_expressions(node->plan, SCAN_DISTANCES));
    TupleDesc distance = CreateTemplateTupleDesc(1);

    TupleDescInitEntry(distance, 1, NULL, FLOAT8OID, -1, 0);
    node->distance =
        ExecStoreAllNullTuple(ExecInitExtraTupleSlot(estate, distance, &TTSOpsVirtual));
    scan->ps.ps_ExprContext->ecxt_innertuple = node->distance;
    node->contents = contents_for(targets, node->plan->scan.scanrelid);

    ExecInitScanTupleSlot(estate, scan, RelationGetDescr(table), table_slot_callbacks(table));
    scan->ps.subPlan = NIL;
    if (scan->ps.ps_ProjInfo)
        scan->ps.ps_ProjInfo =
            ExecBuildProjectionInfo(targets, scan->ps.ps_ExprContext, scan->ps.ps_ResultTupleSlot,
                                    &scan->ps, RelationGetDescr(table));
    else
        ExecAssignScanProjectionInfo(scan);
}

static void begin_node(CustomScanState *state, EState *estate, int flags)
{
    ScanNode *node = (ScanNode *) state;
    const CustomScan *plan = node->plan;
    PlanState *parent = &state->ss.ps;
    List *filter = scan_expressions(plan, SCAN_FILTER);

    init_projection(node, estate);
    table_reader_open(&node->table, state->ss.ss_currentRelation, estate->es_snapshot,
                      state->ss.ss_ScanTupleSlot, parent->ps_ExprContext,
                      linitial(scan_expressions(plan, SCAN_VALUE)), parent);
    node->table.filter = ExecInitQual(filter, parent);
    node->query = ExecInitExprList(scan_expressions(plan, SCAN_QUERY), parent);
    node->radii = ExecInitExprList(scan_expressions(plan, SCAN_RADII), parent);
    node->filter = (RowFilter){.cost = scan_setting(plan, SCAN_FILTER_COST),
                               .is_volatile = contain_volatile_functions((Node *) filter),
                               .bitmap_memory = CurrentMemoryContext};
    if (plan->custom_plans) {
        node->filter.bitmap_plan = ExecInitNode(linitial(plan->custom_plans), estate, flags);
        node->filter.bitmap_condition =
            ExecInitQual(scan_expressions(plan, SCAN_BITMAP_CONDITION), parent);
        state->custom_ps = list_make1(node->filter.bitmap_plan);
    }
    if (OidIsValid(scan_setting(plan, SCAN_INDEX)) && !(flags & EXEC_FLAG_EXPLAIN_ONLY))
        node->index = index_open(scan_setting(plan, SCAN_INDEX),
                                 exec_rt_fetch(plan->scan.scanrelid, estate)->rellockmode);
    node->memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity scan", ALLOCSET_DEFAULT_SIZES);
}

static const Measure *measure_of(const ScanNode *node)
{
    return measures[scan_setting(node->plan, SCAN_MEASURE)];
}

static NullableDatum evaluate(const ScanNode *node, ExprState *expression)
{
    NullableDatum result;

    result.value = ExecEvalExprSwitchContext(expression, node->table.context, &result.isnull);
    return result;
}

/* Lowers the radius to what the conditions allow. False if no row can meet one of them. */
static bool apply_radii(const ScanNode *node, double *radius)
{
    const ListCell *cell;

    foreach (cell, node->radii) {
        ExprState *expression = lfirst(cell);
        Comparison comparison =
            scan_setting(node->plan, SCAN_FIRST_COMPARISON + foreach_current_index(cell));
        NullableDatum given = evaluate(node, expression);

        if (given.isnull)
            return false;

        double limit = radius_value(getBaseType(exprType((Node *) expression->expr)), given.value);

        if (comparison == COMPARE_DWITHIN)
            check_radius(limit);
        if (comparison == COMPARE_LESS && limit == -INFINITY)
            return false;
        limit = search_distance_of(measure_of(node), limit);
        /* In a comparison NaN is above every other distance. */
        if (!isnan(limit))
            *radius = Min(*radius, comparison == COMPARE_LESS ? next_below(limit) : limit);
    }
    return true;
}

static MeasureQuery *evaluate_query(const ScanNode *node)
{
    const Measure *measure = measure_of(node);
    NullableDatum arguments[MAX_CALL_ARGUMENTS];

    for (int i = 0; i < list_length(node->query); i++)
        arguments[i] = evaluate(node, list_nth(node->query, i));

    Datum operand =
        call_operand(&measure->spellings[scan_setting(node->plan, SCAN_SPELLING)], arguments);

    return operand ? query_create(measure, operand) : NULL;
}

static SearchGoal goal_of(const ScanNode *node, bool is_ordered)
{
    SearchGoal goal = {
        .k = is_ordered ? FEW_ROWS : FIRST_UNORDERED_ROWS, .radius = INFINITY, .rankings = 1};

    if (node->demand)
        goal = node->demand->goal;
    if (!node->is_limited)
        goal.ties = TIES_DROPPED;
    /* Some rows will be dropped above, and a few more cost less than another round does. */
    if (node->demand && !node->is_limited && is_ordered)
        goal.k = goal.k == ALL_ROWS ? FEW_ROWS : Min(goal.k, PG_INT32_MAX) * 3 + FEW_ROWS;
    return goal;
}

bool scan_node_describe(ScanNode *node, SearchSpec *spec)
{
    bool is_ordered =
        scan_setting(node->plan, SCAN_IS_ORDERED) && (!node->demand || node->demand->is_ordered);

    *spec = (SearchSpec){.owner = &node->search,
                         .table = node->table.relation,
                         .index = node->index,
                         .query = evaluate_query(node),
                         .goal = goal_of(node, is_ordered),
                         .is_ordered = is_ordered,
                         .value = linitial(scan_expressions(node->plan, SCAN_VALUE)),
                         .filter = scan_expressions(node->plan, SCAN_FILTER),
                         .context = node->table.context,
                         .filter_cost = node->filter.cost,
                         .has_filter_index = node->filter.bitmap_plan != NULL};
    return (spec->query || node->radii == NIL) && apply_radii(node, &spec->goal.radius);
}

/*
 * A search takes its null rows from the index. Only a search function has a scan without one, and
 * it wants no nulls, even from a scan in a join's second plan, which has no demand.
 */
static bool returns_nulls(const ScanNode *node)
{
    return node->index && node->radii == NIL && (!node->demand || node->demand->returns_nulls);
}

static void begin_search(ScanNode *node)
{
    MemoryContext caller = MemoryContextSwitchTo(node->memory);
    int max_workers = (int) scan_setting(node->plan, SCAN_MAX_WORKERS);
    SearchSpec *spec = &node->spec;

    node->has_begun = true;
    node->own_group =
        (SearchGroup){.searches = 1, .memory = node->memory, .max_workers = max_workers};
    if (scan_node_describe(node, spec)) {
        node->search = (Search){
            .index = node->index,
            .query = spec->query,
            .goal = spec->goal,
            .is_ordered = spec->is_ordered,
            .is_limited = node->is_limited && spec->is_ordered && spec->goal.k != ALL_ROWS,
            .returns_nulls = returns_nulls(node),
            .table = &node->table,
            .filter = &node->filter,
            .group = node->demand ? &node->demand->group : &node->own_group,
            .spec = max_workers > 0 ? spec : NULL,
        };
        search_begin(&node->search, node->contents);
    }
    MemoryContextSwitchTo(caller);
}

/* The searches of a group share their counters, so a node's own part is what changes meanwhile. */
static bool next_counted(ScanNode *node, FoundRow *row)
{
    Search *search = &node->search;
    ScanTotals *totals = &node->totals;
    SearchWork before = *search->work;
    int64 removed_before = search->rows_removed;
    bool has_row = search_next(search, row);

    totals->work.rows_filtered += search->work->rows_filtered - before.rows_filtered;
    totals->work.exact_distances += search->work->exact_distances - before.exact_distances;
    totals->rows_removed += search->rows_removed - removed_before;
    totals->sources |= search->sources;
    totals->workers_launched = Max(totals->workers_launched, search->group->workers_launched);
    return has_row;
}

static TupleTableSlot *next_row(ScanState *state)
{
    ScanNode *node = (ScanNode *) state;
    FoundRow row;

    if (!node->has_begun)
        begin_search(node);
    if (!node->search.output || !search_goes_on(&node->search) || !next_counted(node, &row))
        return ExecClearTuple(state->ss_ScanTupleSlot);
    if (node->index) {
        pgstat_count_index_tuples(node->index, 1);
        pgstat_count_heap_fetch(node->index);
    }
    node->distance->tts_values[0] = Float8GetDatum(sql_distance(measure_of(node), row.distance));
    node->distance->tts_isnull[0] = row.is_null;
    return state->ss_ScanTupleSlot;
}

/* For a row that another transaction has updated since, under FOR UPDATE and the like. */
static bool recheck_row(ScanState *state, TupleTableSlot *slot)
{
    ScanNode *node = (ScanNode *) state;
    TableReader table = node->table;
    MemoryContext caller = MemoryContextSwitchTo(table.context->ecxt_per_tuple_memory);
    SearchSpec spec;

    table.context->ecxt_scantuple = table.slot = slot;

    bool qualifies = ExecQual(table.filter, table.context) && scan_node_describe(node, &spec);
    Datum value = qualifies && spec.query ? table_reader_value(&table) : (Datum) 0;
    double distance =
        value ? distance_within(spec.query, value, spec.goal.radius, &(SearchWork){}) : 0;

    MemoryContextSwitchTo(caller);
    node->distance->tts_values[0] = Float8GetDatum(sql_distance(measure_of(node), distance));
    node->distance->tts_isnull[0] = !value;
    return qualifies && (value ? distance <= spec.goal.radius : node->radii == NIL);
}

static TupleTableSlot *execute_node(CustomScanState *state)
{
    return ExecScan(&state->ss, next_row, recheck_row);
}

static void rescan_node(CustomScanState *state)
{
    ScanNode *node = (ScanNode *) state;
    PlanState *bitmap_plan = node->filter.bitmap_plan;

    search_end(&node->search);
    MemoryContextReset(node->memory);
    node->has_begun = false;
    /* The bitmap is kept unless its own parameters have changed. Its plan then rescans itself. */
    if (bitmap_plan && state->ss.ps.chgParam)
        UpdateChangedParamSet(bitmap_plan, state->ss.ps.chgParam);
    if (bitmap_plan && bitmap_plan->chgParam)
        filter_forget_bitmap(&node->filter);
    ExecScanReScan(&state->ss);
}

static void end_node(CustomScanState *state)
{
    ScanNode *node = (ScanNode *) state;

    search_end(&node->search);
    table_reader_close(&node->table);
    if (node->filter.bitmap_plan)
        ExecEndNode(node->filter.bitmap_plan);
    if (node->index)
        index_close(node->index, NoLock);
}

static void explain_node(CustomScanState *state, List *ancestors, ExplainState *explain)
{
    explain_scan(state, &((ScanNode *) state)->totals, ancestors, explain);
}

static const CustomExecMethods exec_methods = {
    .CustomName = "Similarity Scan",
    .BeginCustomScan = begin_node,
    .ExecCustomScan = execute_node,
    .EndCustomScan = end_node,
    .ReScanCustomScan = rescan_node,
    .ExplainCustomScan = explain_node,
};

static Node *create_node(CustomScan *plan)
{
    ScanNode *node = (ScanNode *) newNode(sizeof(ScanNode), T_CustomScanState);

    node->state.methods = &exec_methods;
    node->plan = plan;
    return (Node *) node;
}

const CustomScanMethods scan_plan_methods = {.CustomName = "Similarity Scan",
                                             .CreateCustomScanState = create_node};

ScanNode *as_scan_node(PlanState *state)
{
    return IsA(state, CustomScanState) && ((CustomScanState *) state)->methods == &exec_methods
               ? (ScanNode *) state
               : NULL;
}
