/* The planner's view of a scan: nearly all of its cost comes before the first row. */
#include "index/am.h"

#include "access/genam.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"
#include "utils/float.h"
#include "utils/selfuncs.h"

/* Reading a row's summary, in units of cpu_operator_cost. */
#define SUMMARY_COST 0.1

/* What a returned row costs, in distances: its rivals' bounds, their ranking and their pages. */
#define DISTANCES_PER_ROW 6.0

/* However few rows are wanted, this share of the table is about what survives the summary. */
#define SURVIVING_SHARE 0.001

static void forbid(IndexPath *path, Cost *startup, Cost *total)
{
    *startup = *total = get_float8_infinity();
#if PG_VERSION_NUM >= 180000
    /* This count now decides before the cost does, and a disabled scan and sort make two. */
    path->path.disabled_nodes = 3;
#endif
}

static Cost distance_cost(PlannerInfo *root, const IndexPath *path)
{
    Node *expression = path->indexorderbys
                           ? linitial(path->indexorderbys)
                           : (Node *) linitial_node(IndexClause, path->indexclauses)->rinfo->clause;
    QualCost cost = {0};

    if (IsA(expression, OpExpr))
        set_opfuncid((OpExpr *) expression);
    add_function_cost(root,
                      IsA(expression, OpExpr) ? ((OpExpr *) expression)->opfuncid
                                              : castNode(FuncExpr, expression)->funcid,
                      expression, &cost);
    return cost.per_tuple;
}

/* Leaves the scan a guess of how many rows will be asked for, since the executor will not say. */
static void note_limit(PlannerInfo *root, const IndexPath *path, double matching_rows)
{
    double rows = root->limit_tuples;

    if (rows <= 0 || !path->indexorderbys)
        return;
    if (list_length(root->sort_pathkeys) > 1 || root->parse->limitOption == LIMIT_OPTION_WITH_TIES)
        rows = 2 * rows + 32;
    if (path->path.rows < 0.99 * matching_rows)
        rows = 1.5 * rows * matching_rows / path->path.rows + 4;

    Relation index = index_open(path->indexinfo->indexoid, NoLock);

    index_cache(index)->expected_rows = rows;
    index_close(index, NoLock);
}

void index_estimate_cost(PlannerInfo *root, IndexPath *path, double loops, Cost *startup,
                         Cost *total, Selectivity *selectivity, double *correlation, double *pages)
{
    const IndexOptInfo *index = path->indexinfo;
    List *conditions = get_quals_from_indexclauses(path->indexclauses);

    *selectivity =
        clauselist_selectivity(root, add_predicate_to_index_quals(path->indexinfo, conditions),
                               (int) index->rel->relid, JOIN_INNER, NULL);
    *correlation = 0;
    *pages = index->pages;
    /* With no key the planner wants an index-only scan; two distances need two orders. */
    if (list_length(path->indexorderbys) > 1 || (!path->indexorderbys && !conditions)) {
        forbid(path, startup, total);
        return;
    }

    double rows = clamp_row_est(*selectivity * index->rel->tuples);
    Cost per_distance = distance_cost(root, path);

    *startup = index->tuples * (SUMMARY_COST * cpu_operator_cost + SURVIVING_SHARE * per_distance) +
               index_other_operands_eval_cost(root, conditions) +
               index_other_operands_eval_cost(root, path->indexorderbys);
    *total = *startup + rows * (DISTANCES_PER_ROW * per_distance + cpu_index_tuple_cost);
    if (!index->hypothetical)
        note_limit(root, path, rows);
}
