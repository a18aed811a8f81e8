#include "planner/scan_create.h"

#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/paths.h"

#include "planner/distance_call.h"
#include "planner/ordering.h"

/* An operator costs 0.0025 units by default, and takes about 10 ns. */
#define NANOSECONDS_PER_COST 4000.0

static IndexOptInfo *index_of(const RelOptInfo *rel, Oid index)
{
    ListCell *cell;

    foreach (cell, rel->indexlist)
        if (lfirst_node(IndexOptInfo, cell)->indexoid == index)
            return lfirst(cell);
    pg_unreachable();
}

/* The distance that the scan searches by. A parameterized path prefers the radius of its join. */
static DistanceCall find_distance(PlannerInfo *root, RelOptInfo *rel, const CustomPath *path,
                                  const List *conditions)
{
    DistanceCall found = {};
    DistanceCall call;
    const ListCell *cell;

    if (path->path.pathkeys) {
        match_distance(root, rel->relids, ordering_expression(root, rel), &found);
        return found;
    }
    foreach (cell, conditions) {
        const RestrictInfo *condition = lfirst(cell);

        if (!condition->pseudoconstant &&
            match_radius(root, rel->relids, condition->clause, &call) &&
            match_index_to_operand((Node *) call.value, 0,
                                   index_of(rel, linitial_oid(path->custom_private))) &&
            (!found.measure || !bms_is_subset(condition->clause_relids, rel->relids)))
            found = call;
    }
    return found;
}

/* The conditions come in the order in which row-level security has them tested, and keep it. */
static List *sort_conditions(PlannerInfo *root, RelOptInfo *rel, const List *conditions,
                             const DistanceCall *searched, List **parts)
{
    List *comparisons = NIL;
    const ListCell *cell;

    foreach (cell, conditions) {
        const RestrictInfo *condition = lfirst(cell);
        DistanceCall call;

        if (condition->pseudoconstant)
            continue;
        if (!match_radius(root, rel->relids, condition->clause, &call) ||
            !is_same_distance(&call, searched)) {
            parts[SCAN_FILTER] = lappend(parts[SCAN_FILTER], condition->clause);
            continue;
        }
        parts[SCAN_RADII] = lappend(parts[SCAN_RADII], call.radius);
        parts[SCAN_THRESHOLDS] = lappend(parts[SCAN_THRESHOLDS], condition->clause);
        if (call.distance)
            parts[SCAN_DISTANCES] = list_append_unique(parts[SCAN_DISTANCES], call.distance);
        comparisons = lappend_oid(comparisons, !call.distance   ? COMPARE_DWITHIN
                                               : call.is_strict ? COMPARE_LESS
                                                                : COMPARE_AT_MOST);
    }
    return comparisons;
}

/* Only the part that makes the bitmap is kept, since the node reads the table itself. */
static List *take_bitmap_plan(const List *children, List **condition)
{
    if (children == NIL)
        return NIL;

    Plan *plan = linitial(children);
    /* A Result holds the conditions that do not depend on the row, as it does above the node. */
    BitmapHeapScan *scan = castNode(BitmapHeapScan, IsA(plan, Result) ? plan->lefttree : plan);

    *condition = scan->bitmapqualorig;
    return list_make1(scan->scan.plan.lefttree);
}

static Plan *create_scan_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *targets,
                              List *conditions, List *children)
{
    CustomScan *plan = makeNode(CustomScan);
    DistanceCall call = find_distance(root, rel, path, conditions);

    if (!call.measure)
        elog(ERROR, "a similarity scan has no distance to search by");

    List *parts[SCAN_EXPRESSIONS] = {[SCAN_VALUE] = list_make1(call.value),
                                     [SCAN_QUERY] = call.query,
                                     [SCAN_DISTANCES] =
                                         call.distance ? list_make1(call.distance) : NIL};
    List *comparisons = sort_conditions(root, rel, conditions, &call, parts);
    QualCost filter_cost;

    cost_qual_eval(&filter_cost, parts[SCAN_FILTER], root);

    Oid settings[SCAN_FIRST_COMPARISON] = {
        [SCAN_INDEX] = linitial_oid(path->custom_private),
        [SCAN_MEASURE] = measure_number(call.measure),
        [SCAN_SPELLING] = call.spelling - call.measure->spellings,
        [SCAN_IS_ORDERED] = path->path.pathkeys != NIL,
        [SCAN_MAX_WORKERS] = lsecond_oid(path->custom_private),
        [SCAN_FILTER_COST] = (Oid) Min(filter_cost.per_tuple * NANOSECONDS_PER_COST, PG_INT32_MAX),
    };

    plan->scan.plan.targetlist = targets;
    plan->scan.scanrelid = rel->relid;
    plan->flags = path->flags;
    plan->methods = &scan_plan_methods;
    plan->custom_plans = take_bitmap_plan(children, &parts[SCAN_BITMAP_CONDITION]);
    for (int i = 0; i < SCAN_FIRST_COMPARISON; i++)
        plan->custom_private = lappend_oid(plan->custom_private, settings[i]);
    plan->custom_private = list_concat(plan->custom_private, comparisons);
    for (int i = 0; i < SCAN_EXPRESSIONS; i++)
        plan->custom_exprs = lappend(plan->custom_exprs, parts[i]);
    return &plan->scan.plan;
}

const CustomPathMethods scan_path_methods = {.CustomName = "Similarity Scan",
                                             .PlanCustomPath = create_scan_plan};
