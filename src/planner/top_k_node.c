/* The executor's side of the top-k node. */
#include "planner/top_k_plan.h"

#include "common/int.h"
#include "utils/memutils.h"

#include "index/scan/parallel.h"
#include "planner/race.h"
#include "planner/request.h"
#include "planner/scan_node.h"

typedef struct TopK {
    CustomScanState state;
    PlanState *ordered;
    PlanState *fallback; /* or NULL */
    ExprState *count;
    ExprState *offset;
    SearchRequest *request; /* or NULL */
    List *scans;            /* the ScanNodes that give the order */
    int64 fallback_wins;

    /* The current execution */
    MemoryContext memory;
    bool has_begun;
    bool has_ended;
    Demand demand;
    RowLimit limit;
    Race race;
    Tuplesortstate *winner;
    TupleTableSlot *winner_row;
} TopK;

static int setting(const TopK *top, int number)
{
    return list_nth_int(((const CustomScan *) top->state.ss.ps.plan)->custom_private, number);
}

static TopK *top_k_of(SearchGroup *group)
{
    return (TopK *) ((char *) group - offsetof(TopK, demand.group));
}

/* How find_scans() walks a plan. */
typedef struct Walk {
    bool only_certain; /* leaves out the scans that may not be executed */
    List *scans;
} Walk;

static void find_scans(PlanState *state, bool is_limited, Walk *walk);

static void find_merged_scans(const MergeAppendState *merge, bool is_limited, Walk *walk)
{
    for (int i = 0; i < merge->ms_nplans; i++)
        if (!walk->only_certain || bms_is_member(i, merge->ms_valid_subplans))
            find_scans(merge->mergeplans[i], is_limited, walk);
}

/* Follows only the nodes that pass their input's order on, and so misses subqueries' scans. */
static void find_scans(PlanState *state, bool is_limited, Walk *walk)
{
    ScanNode *scan = as_scan_node(state);

    if (scan && scan_setting(scan->plan, SCAN_IS_ORDERED)) {
        scan->is_limited = is_limited;
        walk->scans = lappend(walk->scans, scan);
    } else if (IsA(state, MergeAppendState)) {
        find_merged_scans((MergeAppendState *) state, is_limited, walk);
    } else if (IsA(state, AppendState) && ((AppendState *) state)->as_nplans == 1) {
        find_scans(((AppendState *) state)->appendplans[0], is_limited, walk);
    } else if (IsA(state, NestLoopState)) {
        find_scans(outerPlanState(state), false, walk);
    } else if (IsA(state, ResultState) && outerPlanState(state) &&
               !(walk->only_certain && ((ResultState *) state)->resconstantqual)) {
        find_scans(outerPlanState(state), is_limited && !state->plan->qual, walk);
    }
}

/* Workers lower the threshold by the rows of a later scan, so that scan must be sure to run. */
static List *list_later(SearchGroup *group, const Search *current)
{
    TopK *top = top_k_of(group);
    Walk walk = {.only_certain = true};
    bool is_later = false;
    List *specs = NIL;
    ListCell *cell;

    find_scans(top->ordered, true, &walk);
    foreach (cell, walk.scans) {
        ScanNode *scan = lfirst(cell);
        SearchSpec *spec = palloc(sizeof(SearchSpec));

        /* Each branch of a UNION ALL has its own query, and a null one leaves nothing to share. */
        if (is_later && scan_setting(scan->plan, SCAN_MAX_WORKERS) > 0 &&
            scan_node_describe(scan, spec) && spec->query)
            specs = lappend(specs, spec);
        is_later |= &scan->search == current;
    }
    return specs;
}

static bool goes_on(SearchGroup *group)
{
    return race_take_turn(&top_k_of(group)->race);
}

static void begin_node(CustomScanState *state, EState *estate, int flags)
{
    TopK *top = (TopK *) state;
    const CustomScan *plan = (const CustomScan *) state->ss.ps.plan;
    Walk walk = {};
    ListCell *cell;

    foreach (cell, plan->custom_plans)
        state->custom_ps = lappend(state->custom_ps, ExecInitNode(lfirst(cell), estate, flags));
    top->ordered = linitial(state->custom_ps);
    if (list_length(state->custom_ps) > 1) {
        top->fallback = lsecond(state->custom_ps);
        top->winner_row =
            ExecInitExtraTupleSlot(estate, ExecGetResultType(top->ordered), &TTSOpsMinimalTuple);
    }
    top->count = ExecInitExpr(linitial(plan->custom_exprs), &state->ss.ps);
    top->offset = ExecInitExpr(lsecond(plan->custom_exprs), &state->ss.ps);
    if (setting(top, TOP_K_HAS_REQUEST))
        top->request = request_of(estate->es_param_list_info);
    top->memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity top-k", ALLOCSET_SMALL_SIZES);
    find_scans(top->ordered, setting(top, TOP_K_IS_FINAL), &walk);
    top->scans = walk.scans;
    foreach (cell, top->scans)
        ((ScanNode *) lfirst(cell))->demand = &top->demand;
}

/* The Limit node above has refused negative numbers already. */
static SearchGoal goal_of_limit(TopK *top)
{
    ExprContext *context = top->state.ss.ps.ps_ExprContext;
    SearchGoal goal = {.radius = INFINITY,
                       .ties = setting(top, TOP_K_KEEPS_TIES) ? TIES_KEPT : TIES_DROPPED,
                       .rankings = 1};
    bool no_count;
    bool no_offset;
    Datum count = ExecEvalExprSwitchContext(top->count, context, &no_count);
    Datum offset = ExecEvalExprSwitchContext(top->offset, context, &no_offset);

    if (no_count ||
        pg_add_s64_overflow(DatumGetInt64(count), no_offset ? 0 : DatumGetInt64(offset), &goal.k))
        goal.k = ALL_ROWS;
    goal.k = Max(goal.k, 1);
    return goal;
}

static void begin_execution(TopK *top)
{
    SearchGoal goal = top->request ? top->request->goal : goal_of_limit(top);
    /* A search function ranks the rows itself, so all within a radius may come in any order. */
    bool is_ordered = !top->request || goal.k != ALL_ROWS;
    bool is_final = setting(top, TOP_K_IS_FINAL) && goal.rankings == 1;
    bool are_limited = is_ordered && goal.k != ALL_ROWS;
    SearchGroup *group = &top->demand.group;
    ListCell *cell;

    top->has_begun = true;
    top->demand = (Demand){.goal = goal,
                           .is_ordered = is_ordered,
                           .returns_nulls = !top->request,
                           .group = {.searches = list_length(top->scans), .memory = top->memory}};
    top->limit =
        (RowLimit){.k = is_final ? goal.k : ALL_ROWS, .keeps_ties = goal.ties != TIES_DROPPED};
    foreach (cell, top->scans) {
        const ScanNode *scan = lfirst(cell);

        group->max_workers =
            Max(group->max_workers, (int) scan_setting(scan->plan, SCAN_MAX_WORKERS));
        are_limited &= scan->is_limited;
    }
    /* Limited scans all do their work before the first row, and so can share their workers. */
    if (are_limited && group->searches > 1)
        group->list_later = list_later;
    if (top->fallback && goal.k != ALL_ROWS) {
        group->goes_on = goes_on;
        group->max_workers = 0;
        top->race.memory = top->memory;
        top->winner = race_run(&top->race, top->ordered, top->fallback, top->limit);
        top->fallback_wins += top->race.fallback_is_done;
    }
}

static TupleTableSlot *next_row(TopK *top)
{
    if (top->winner)
        return tuplesort_gettupleslot(top->winner, true, false, top->winner_row, NULL)
                   ? top->winner_row
                   : NULL;

    TupleTableSlot *slot = ExecProcNode(top->ordered);

    parallel_finish(&top->demand.group);
    return TupIsNull(slot) ? NULL : slot;
}

static TupleTableSlot *execute_node(CustomScanState *state)
{
    TopK *top = (TopK *) state;
    TupleTableSlot *result = ExecClearTuple(state->ss.ss_ScanTupleSlot);
    int columns = result->tts_tupleDescriptor->natts;

    ResetExprContext(state->ss.ps.ps_ExprContext);
    if (!top->has_begun)
        begin_execution(top);

    TupleTableSlot *row = top->has_ended || limit_is_reached(&top->limit) ? NULL : next_row(top);

    if (top->request)
        top->request->work = top->demand.group.work;
    top->has_ended = !row || !limit_takes(&top->limit, row);
    if (top->has_ended)
        return NULL;
    /* Taking the distance has deformed the whole row. */
    memcpy(result->tts_values, row->tts_values, sizeof(Datum) * columns);
    memcpy(result->tts_isnull, row->tts_isnull, sizeof(bool) * columns);
    state->ss.ps.ps_ExprContext->ecxt_scantuple = ExecStoreVirtualTuple(result);
    return state->ss.ps.ps_ProjInfo ? ExecProject(state->ss.ps.ps_ProjInfo) : result;
}

static void end_execution(TopK *top)
{
    if (top->winner) {
        ExecClearTuple(top->winner_row);
        tuplesort_end(top->winner);
    }
    top->winner = NULL;
    top->has_begun = top->has_ended = false;
    MemoryContextReset(top->memory);
}

/*
 * The children are rescanned even if only the LIMIT has changed. Those whose parameters have
 * changed rescan themselves when they are next executed.
 */
static void rescan_node(CustomScanState *state)
{
    ListCell *cell;

    end_execution((TopK *) state);
    foreach (cell, state->custom_ps) {
        PlanState *child = lfirst(cell);

        if (state->ss.ps.chgParam)
            UpdateChangedParamSet(child, state->ss.ps.chgParam);
        if (!child->chgParam)
            ExecReScan(child);
    }
}

static void end_node(CustomScanState *state)
{
    ListCell *cell;

    end_execution((TopK *) state);
    foreach (cell, state->custom_ps)
        ExecEndNode(lfirst(cell));
}

static void explain_node(CustomScanState *state, List *ancestors, ExplainState *explain)
{
    const TopK *top = (const TopK *) state;

    if (setting(top, TOP_K_KEEPS_TIES))
        ExplainPropertyBool("With Ties", true, explain);
    if (top->fallback && explain->analyze)
        ExplainPropertyInteger("Answered by Second Plan", NULL, top->fallback_wins, explain);
}

static const CustomExecMethods exec_methods = {
    .CustomName = "Similarity Top-K",
    .BeginCustomScan = begin_node,
    .ExecCustomScan = execute_node,
    .EndCustomScan = end_node,
    .ReScanCustomScan = rescan_node,
    .ExplainCustomScan = explain_node,
};

static Node *create_node(CustomScan *plan)
{
    TopK *top = (TopK *) newNode(sizeof(TopK), T_CustomScanState);

    top->state.methods = &exec_methods;
    return (Node *) top;
}

const CustomScanMethods top_k_plan_methods = {.CustomName = "Similarity Top-K",
                                              .CreateCustomScanState = create_node};
