#include "planner/top_k_path.h"

#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/tlist.h"

#include "planner/ordering.h"
#include "planner/scan_path.h"
#include "planner/top_k_plan.h"

/* What a LIMIT is taken to be if it is not known yet. */
#define USUAL_LIMIT 100

bool is_top_k_query(const PlannerInfo *root)
{
    const Query *query = root->parse;

    return query->sortClause && query->limitCount && !query->hasAggs && !query->groupClause &&
           !query->groupingSets && !root->hasHavingQual && !query->hasWindowFuncs &&
           !query->distinctClause && !query->hasTargetSRFs &&
           !contain_volatile_functions((Node *) list_make2(query->limitCount, query->limitOffset));
}

typedef enum Source {
    FROM_OTHER,
    FROM_SCANS, /* the rows come straight from scan nodes */
    FROM_JOIN   /* on their way some may be dropped or repeated */
} Source;

static Source source_of(const Path *path);

static Source source_of_any(const List *paths)
{
    Source source = FROM_OTHER;
    const ListCell *cell;

    foreach (cell, paths)
        source = Max(source, source_of(lfirst(cell)));
    return source;
}

/* Where the path's order comes from. */
static Source source_of(const Path *path)
{
    if (path->pathkeys == NIL)
        return FROM_OTHER;
    switch (nodeTag(path)) {
    case T_MergeAppendPath:
        return source_of_any(((const MergeAppendPath *) path)->subpaths);
    case T_AppendPath:
        return source_of_any(((const AppendPath *) path)->subpaths);
    case T_NestPath:
        return source_of(((const JoinPath *) path)->outerjoinpath) ? FROM_JOIN : FROM_OTHER;
    default:
        return is_ordered_scan_path(path) ? FROM_SCANS : FROM_OTHER;
    }
}

static Path *find_ordered_path(const RelOptInfo *rel, double rows)
{
    Path *best = NULL;
    const ListCell *cell;

    foreach (cell, rel->pathlist) {
        Path *path = lfirst(cell);

        if (!path->param_info && source_of(path) != FROM_OTHER &&
            (!best || compare_fractional_path_costs(path, best, Min(rows / path->rows, 0.5)) < 0))
            best = path;
    }
    return best;
}

/*
 * A join may reject nearly all rows near the query. The plan that joins first then takes over,
 * unless a volatile function would notice that rows are read twice.
 */
static Path *find_fallback(PlannerInfo *root, const RelOptInfo *rel, const Path *ordered)
{
    Path *cheapest = rel->cheapest_total_path;

    if (source_of(ordered) != FROM_JOIN || root->rowMarks || source_of(cheapest) != FROM_OTHER ||
        contain_volatile_functions((Node *) root->parse->jointree))
        return NULL;
    for (int i = 1; i < root->simple_rel_array_size; i++) {
        RangeTblEntry *entry = root->simple_rte_array[i];

        if (root->simple_rel_array[i] &&
            (entry->tablesample ||
             contain_volatile_functions((Node *) list_make4(
                 entry->securityQuals, entry->subquery, entry->functions, entry->values_lists))))
            return NULL;
    }
    return cheapest;
}

static Expr *or_null(Node *count)
{
    return count ? (Expr *) count : (Expr *) makeNullConst(INT8OID, -1, InvalidOid);
}

static Plan *create_top_k_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *targets,
                               List *conditions, List *children)
{
    CustomScan *plan = makeNode(CustomScan);

    plan->scan.plan.targetlist = targets;
    plan->flags = path->flags;
    plan->methods = &top_k_plan_methods;
    plan->custom_plans = children;
    plan->custom_scan_tlist = copyObject(((Plan *) linitial(children))->targetlist);
    plan->custom_exprs =
        list_make2(or_null(root->parse->limitCount), or_null(root->parse->limitOffset));
    plan->custom_private = path->custom_private;
    return &plan->scan.plan;
}

static const CustomPathMethods path_methods = {.CustomName = "Similarity Top-K",
                                               .PlanCustomPath = create_top_k_plan};

static Path *create_top_k_path(PlannerInfo *root, RelOptInfo *rel, Path *ordered, Path *fallback,
                               double rows, bool has_request)
{
    CustomPath *top = makeNode(CustomPath);
    Path *path = &top->path;
    PathTarget *target = copy_pathtarget(rel->reltarget);
    const Query *query = root->parse;

    add_column_to_pathtarget(target, ordering_expression(root, rel), 0);
    path->pathtype = T_CustomScan;
    path->parent = rel;
    path->pathtarget = target;
    path->pathkeys = list_make1(linitial(root->query_pathkeys));
    path->parallel_safe =
        !has_request && ordered->parallel_safe && (!fallback || fallback->parallel_safe) &&
        is_parallel_safe(root,
                         (Node *) list_make3(query->limitCount, query->limitOffset, target->exprs));
    path->rows = root->rowMarks ? ordered->rows : Min(rows, ordered->rows);
    path->startup_cost = ordered->startup_cost;
    path->total_cost = path->startup_cost +
                       (ordered->total_cost - ordered->startup_cost) * path->rows / ordered->rows;
    top->flags = CUSTOMPATH_SUPPORT_PROJECTION;
    top->methods = &path_methods;
    top->custom_paths = list_make1(create_projection_path(root, rel, ordered, target));
    if (fallback)
        top->custom_paths =
            lappend(top->custom_paths, create_projection_path(root, rel, fallback, target));
    top->custom_private = list_make3_int(list_length(root->query_pathkeys) > 1 ||
                                             query->limitOption == LIMIT_OPTION_WITH_TIES,
                                         root->rowMarks == NIL, has_request);
    return path;
}

bool use_top_k_path(PlannerInfo *root, RelOptInfo *rel, const SearchRequest *request)
{
    double rows = root->limit_tuples > 0 && !request ? root->limit_tuples : USUAL_LIMIT;
    Path *ordered = find_ordered_path(rel, rows);

    /* Only a scan node can make several rankings, and only of the rows that it sees. */
    if (!ordered || (request && request->goal.rankings > 1 && source_of(ordered) != FROM_SCANS))
        return false;
    set_cheapest(rel);

    Path *fallback =
        request && request->goal.k == ALL_ROWS ? NULL : find_fallback(root, rel, ordered);

    rel->pathlist =
        list_make1(create_top_k_path(root, rel, ordered, fallback, rows, request != NULL));
    rel->partial_pathlist = NIL;
    set_cheapest(rel);
    /*
     * The planner is about to discard the paths of a partitioned relation, and to build new ones
     * from its partitions. So the relation hides its partitioning until that step is over.
     */
    if (rel->part_scheme) {
        rel->fdw_private = rel->part_scheme;
        rel->part_scheme = NULL;
    }
    return true;
}

void restore_partitioning(RelOptInfo *rel)
{
    if (rel->nparts > 0 && !rel->part_scheme && !rel->fdwroutine)
        rel->part_scheme = rel->fdw_private;
}
