/* The planner's view of a scan: nearly all of its cost comes before the first row. */
#include "index/am.h"

#include "access/genam.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"
#include "utils/float.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"

/* Reading a row's summary, in units of cpu_operator_cost. */
#define SUMMARY_COST 0.1

/* What a returned row costs with its rivals, in rows of a sequential scan and sort. */
#define RIVALS 7.0

/* Of values this large the summary rules out few, and of smaller ones rapidly more. */
#define HARD_VALUE_BYTES 3000.0
#define USUAL_VALUE_BYTES 300.0
#define LEAST_SURVIVING_SHARE 0.001
#define MOST_SURVIVING_SHARE 0.5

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

static double bytes_per_row(const IndexOptInfo *index)
{
    return (double) index->pages * BLCKSZ / Max(index->tuples, 1);
}

/* However few rows are wanted, about this share of the table needs its distance. */
static double surviving_share(const IndexOptInfo *index)
{
    return Min(Max(pow(bytes_per_row(index) / HARD_VALUE_BYTES, 2), LEAST_SURVIVING_SHARE),
               MOST_SURVIVING_SHARE);
}

/*
 * A sequential scan computes distances only for the rows that pass the filter. What the index
 * computes beyond those counts at its true cost, which for large values is far above the declared
 * one.
 */
static double excess_distances(const IndexPath *path, double distances)
{
    double dearness = pow(bytes_per_row(path->indexinfo) / USUAL_VALUE_BYTES, 2);

    return Max(distances - path->path.rows, 0) * Max(dearness - 1, 0);
}

/* How many rows the LIMIT will take from the index; 0 if unknown. */
static double rows_wanted(PlannerInfo *root, const IndexPath *path, double matching_rows)
{
    double rows = root->limit_tuples;

    if (rows <= 0 || !path->indexorderbys)
        return 0;
    if (list_length(root->sort_pathkeys) > 1 || root->parse->limitOption == LIMIT_OPTION_WITH_TIES)
        rows = 2 * rows + 32;
    if (path->path.rows < 0.99 * matching_rows)
        rows = 1.5 * rows * matching_rows / path->path.rows + 4;
    return rows;
}

/* The executor will not tell the scan. */
static void note_rows_wanted(const IndexOptInfo *info, double rows)
{
    Relation index = index_open(info->indexoid, NoLock);

    index_cache(index)->expected_rows = rows;
    index_close(index, NoLock);
}

void index_estimate_cost(PlannerInfo *root, IndexPath *path, double loops, Cost *startup,
                         Cost *total, Selectivity *selectivity, double *correlation, double *pages)
{
    const IndexOptInfo *index = path->indexinfo;
    List *conditions = get_quals_from_indexclauses(path->indexclauses);
    List *clauses = NIL;
    ListCell *cell;

    /* Those as written, since dwithin() has a better estimate than its operator. */
    foreach (cell, path->indexclauses)
        clauses = lappend(clauses, lfirst_node(IndexClause, cell)->rinfo);
    *selectivity =
        clauselist_selectivity(root, add_predicate_to_index_quals(path->indexinfo, clauses),
                               (int) index->rel->relid, JOIN_INNER, NULL);
    /* Steers sets and graphs away from a bitmap, whose rows are all tested again. */
    *correlation = !path->indexorderbys && !type_is_array(index->opcintype[0]);
    *pages = index->pages;
    /* With no key the planner wants an index-only scan; two distances need two orders. */
    if (list_length(path->indexorderbys) > 1 || (!path->indexorderbys && !conditions)) {
        forbid(path, startup, total);
        return;
    }

    double rows = clamp_row_est(*selectivity * index->rel->tuples);
    double wanted = rows_wanted(root, path, rows);
    double surviving = surviving_share(index);
    Cost per_distance = distance_cost(root, path);
    Cost per_row = (1 - surviving) * per_distance + cpu_tuple_cost;

    *startup = index->tuples * (SUMMARY_COST * cpu_operator_cost + surviving * per_distance) +
               index_other_operands_eval_cost(root, conditions) +
               index_other_operands_eval_cost(root, path->indexorderbys);
    /* The planner spreads the table's pages over all rows, but the first few hit most. */
    if (wanted > 0)
        *startup += seq_page_cost *
                    index_pages_fetched(Min(wanted, rows), index->rel->pages, index->pages, root);
    if (wanted > 0 && path->path.rows < rows)
        *startup += per_distance *
                    excess_distances(path, rows * surviving + RIVALS * (1 - surviving) * wanted);
    if (path->indexorderbys)
        per_row += 2 * cpu_operator_cost * log2(2 * Max(wanted, 1));
    *total = *startup + rows * RIVALS * per_row;
    if (wanted > 0 && !index->hypothetical)
        note_rows_wanted(index, wanted);
}
