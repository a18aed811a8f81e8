#include "planner/scan_path.h"

#include "access/table.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/restrictinfo.h"
#include "parser/parsetree.h"

#include "index/am.h"
#include "index/table_reader.h"
#include "planner/bitmap_path.h"
#include "planner/cost.h"
#include "planner/ordering.h"
#include "planner/scan_create.h"
#include "planner/selectivity.h"

/* A radius that is known to take more of the table is left to a sequential scan. */
#define MOST_SELECTIVITY 0.3

/* The node can always do what the cheapest other path does, so it is made to cost a little less. */
#define OF_CHEAPEST 0.98

/* Returning all rows in order costs this multiple of a sequential scan and a sort. */
#define OF_SORTING 1.1

static bool is_usable(const IndexOptInfo *index)
{
    return is_similarity_method(index->relam) && !index->hypothetical &&
           (index->indpred == NIL || index->predOK);
}

/* The smallest index on the value, or NULL. */
static IndexOptInfo *find_index(const RelOptInfo *rel, const DistanceCall *call)
{
    IndexOptInfo *best = NULL;
    ListCell *cell;

    foreach (cell, enable_indexscan ? rel->indexlist : NIL) {
        IndexOptInfo *index = lfirst(cell);

        if (is_usable(index) && match_index_to_operand((Node *) call->value, 0, index) &&
            (!best || index->tuples < best->tuples))
            best = index;
    }
    return best;
}

/* What the table costs to read and filter without the node, whichever paths are disabled. */
static Cost cost_without_index(const RelOptInfo *rel)
{
    Cost cost = seq_page_cost * rel->pages +
                (cpu_tuple_cost + rel->baserestrictcost.per_tuple) * rel->tuples;
    const ListCell *cell;

    foreach (cell, rel->pathlist)
        if (!((const Path *) lfirst(cell))->param_info)
            cost = Min(cost, ((const Path *) lfirst(cell))->total_cost);
    return cost;
}

/*
 * Workers get the conditions as bare expressions, which rules out subplans. Two of them may test
 * the same row, which rules out volatile functions.
 */
static int count_workers(PlannerInfo *root, RelOptInfo *rel, const IndexOptInfo *index,
                         const DistanceCall *call)
{
    Node *expressions =
        (Node *) lappend(extract_actual_clauses(rel->baserestrictinfo, false), call->value);

    if (!rel->consider_parallel || !is_parallel_safe(root, (Node *) call->value) ||
        contain_subplans(expressions) || contain_volatile_functions(expressions))
        return 0;
    /* The index's size tells the work better than the heap's, which leaves out toasted values. */
    return index ? compute_parallel_worker(rel, -1, index->pages, max_parallel_workers_per_gather)
                 : compute_parallel_worker(rel, rel->pages, -1, max_parallel_workers_per_gather);
}

static Path *create_scan_path(PlannerInfo *root, RelOptInfo *rel, const IndexOptInfo *index,
                              const DistanceCall *call, Relids outer)
{
    CustomPath *scan = makeNode(CustomPath);
    Path *path = &scan->path;
    Path *bitmap = find_bitmap_path(root, rel, outer);

    path->pathtype = T_CustomScan;
    path->parent = rel;
    path->pathtarget = rel->reltarget;
    path->param_info = get_baserel_parampathinfo(root, rel, outer);
    path->rows = path->param_info ? path->param_info->ppi_rows : rel->rows;
    path->parallel_safe =
        rel->consider_parallel &&
        is_parallel_safe(root, (Node *) lcons(call->value, list_copy(call->query)));
    scan->flags = CUSTOMPATH_SUPPORT_PROJECTION;
    scan->methods = &scan_path_methods;
    scan->custom_paths = bitmap ? list_make1(bitmap) : NIL;
    scan->custom_private = list_make2_oid(index ? index->indexoid : InvalidOid,
                                          outer ? 0 : count_workers(root, rel, index, call));
    if (index)
        path->startup_cost = estimate_search(root, index, call->function).startup;
    return path;
}

bool is_ordered_scan_path(const Path *path)
{
    return IsA(path, CustomPath) && ((const CustomPath *) path)->methods == &scan_path_methods &&
           path->pathkeys != NIL;
}

/* A plain index scan would give the same order without knowing the conditions. */
static void remove_ordered_index_paths(RelOptInfo *rel)
{
    ListCell *cell;

    foreach (cell, rel->pathlist) {
        const IndexPath *path = lfirst(cell);

        if (IsA(path, IndexPath) && path->indexorderbys &&
            is_similarity_method(path->indexinfo->relam))
            rel->pathlist = foreach_delete_current(rel->pathlist, cell);
    }
}

static bool is_heap_table(PlannerInfo *root, const RelOptInfo *rel)
{
    Relation table = table_open(planner_rt_fetch(rel->relid, root)->relid, NoLock);
    bool result = is_heap(table);

    table_close(table, NoLock);
    return result;
}

static bool add_ordered_path(PlannerInfo *root, RelOptInfo *rel, const SearchRequest *request)
{
    Expr *ordering = ordering_expression(root, rel);
    DistanceCall call;

    if (!ordering || !match_distance(root, rel->relids, ordering, &call))
        return false;

    const IndexOptInfo *index = find_index(rel, &call);

    /* A search function gains from the bounds and from parallel workers even without an index. */
    if (!index && !(request && request->goal.method == 0 && is_heap_table(root, rel)))
        return false;

    Cost unordered = cost_without_index(rel);
    Path *path = create_scan_path(root, rel, index, &call, NULL);

    path->pathkeys = list_make1(linitial(root->query_pathkeys));
    path->startup_cost = Min(path->startup_cost, OF_CHEAPEST * unordered);
    path->total_cost =
        OF_SORTING * (unordered + path->rows * 2 * cpu_operator_cost * log2(path->rows + 1));
    remove_ordered_index_paths(rel);
    add_path(rel, path);
    return true;
}

/*
 * The planner assumed that a third of the rows pass the radius condition, as for any unknown
 * inequality. This applies the selectivity that has been estimated since.
 */
static void correct_row_estimates(PlannerInfo *root, RelOptInfo *rel)
{
    ListCell *cell;

    set_baserel_size_estimates(root, rel);
    foreach (cell, rel->pathlist)
        if (!((Path *) lfirst(cell))->param_info)
            ((Path *) lfirst(cell))->rows = rel->rows;
}

static void add_range_path(PlannerInfo *root, RelOptInfo *rel, RestrictInfo *condition)
{
    Relids outer =
        bms_union(bms_difference(condition->clause_relids, rel->relids), rel->lateral_relids);
    DistanceCall call;

    if (condition->pseudoconstant || !match_radius(root, rel->relids, condition->clause, &call))
        return;

    const IndexOptInfo *index = find_index(rel, &call);

    if (!index)
        return;
    outer = bms_is_empty(outer) ? NULL : outer;
    if (!call.spelling->is_dwithin || condition->norm_selec < 0)
        condition->norm_selec = outer ? LEAST_SELECTIVITY : radius_selectivity(root, &call, 0);
    if (!outer && !call.spelling->is_dwithin)
        correct_row_estimates(root, rel);
    if (condition->norm_selec > MOST_SELECTIVITY && enable_seqscan)
        return;

    Cost most = OF_CHEAPEST * cost_without_index(rel);
    Path *path = create_scan_path(root, rel, index, &call, outer);
    double within = condition->norm_selec * rel->tuples;

    path->rows = Min(path->rows, clamp_row_est(within));
    path->total_cost =
        path->startup_cost + within * estimate_search(root, index, call.function).per_row;
    path->total_cost = Min(path->total_cost, most);
    path->startup_cost = Min(path->startup_cost, path->total_cost);
    add_path(rel, path);
}

static bool has_similarity_index(const RelOptInfo *rel)
{
    const ListCell *cell;

    foreach (cell, rel->indexlist)
        if (is_usable(lfirst(cell)))
            return true;
    return false;
}

void add_scan_paths(PlannerInfo *root, RelOptInfo *rel, bool is_top_k, const SearchRequest *request)
{
    ListCell *cell;

    if (!request && !has_similarity_index(rel))
        return;
    /* An equality on a unique key leaves one row, whatever the estimates are worth. */
    if (relation_has_unique_index_for(root, rel, NIL, NIL, NIL))
        return;
    if (is_top_k && !rel->lateral_relids && add_ordered_path(root, rel, request))
        return;
    foreach (cell, rel->baserestrictinfo)
        add_range_path(root, rel, lfirst(cell));
    foreach (cell, rel->joininfo)
        if (join_clause_is_movable_to(lfirst(cell), rel))
            add_range_path(root, rel, lfirst(cell));
    if (!is_top_k && !rel->lateral_relids)
        add_ordered_path(root, rel, request);
}
