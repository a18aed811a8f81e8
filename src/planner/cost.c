/* The cost of a search, nearly all of which comes before the first row. */
#include "planner/cost.h"

#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/plancat.h"
#include "utils/lsyscache.h"
#include "utils/selfuncs.h"

#include "index/am.h"

/* Reading a row's summary, in units of cpu_operator_cost. */
#define SUMMARY_COST 0.1

/* The index refines about so many candidates for each row that it returns. */
#define CANDIDATES_PER_ROW 7.0

/*
 * The share of rows that survive their bound grows with the square of a row's size in the index,
 * and would reach 1 at this size.
 */
#define HARD_VALUE_BYTES 3000.0
#define LEAST_SURVIVING_SHARE 0.001
#define MOST_SURVIVING_SHARE 0.5

/* Far above any real cost, but finite, since the planner subtracts costs from each other. */
#define PROHIBITIVE_COST 1e30

SearchCost estimate_search(PlannerInfo *root, const IndexOptInfo *index, Oid function)
{
    double bytes_per_row = (double) index->pages * BLCKSZ / Max(index->tuples, 1);
    double surviving = Min(Max(pow(bytes_per_row / HARD_VALUE_BYTES, 2), LEAST_SURVIVING_SHARE),
                           MOST_SURVIVING_SHARE);
    QualCost distance = {};

    add_function_cost(root, function, NULL, &distance);
    return (SearchCost){
        .startup =
            index->tuples * (SUMMARY_COST * cpu_operator_cost + surviving * distance.per_tuple),
        .per_row = CANDIDATES_PER_ROW * ((1 - surviving) * distance.per_tuple + cpu_tuple_cost)};
}

static Oid distance_function(const IndexPath *path)
{
    Expr *expression = path->indexorderbys
                           ? linitial(path->indexorderbys)
                           : linitial_node(IndexClause, path->indexclauses)->rinfo->clause;

    if (IsA(expression, FuncExpr))
        return ((FuncExpr *) expression)->funcid;
    return get_opcode(IsA(expression, OpExpr) ? ((OpExpr *) expression)->opno
                                              : castNode(ScalarArrayOpExpr, expression)->opno);
}

/* A scan orders by one distance. The planner then sorts the ties by any others. */
static void keep_first_ordering(IndexPath *path)
{
    if (list_length(path->indexorderbys) > 1) {
        path->indexorderbys = list_make1(linitial(path->indexorderbys));
        path->indexorderbycols = list_make1_int(linitial_int(path->indexorderbycols));
        path->path.pathkeys = list_make1(linitial(path->path.pathkeys));
    }
}

void similarity_costestimate(PlannerInfo *root, IndexPath *path, double loops, Cost *startup,
                             Cost *total, Selectivity *selectivity, double *correlation,
                             double *pages)
{
    const IndexOptInfo *index = path->indexinfo;
    List *conditions = get_quals_from_indexclauses(path->indexclauses);
    List *clauses = NIL;
    ListCell *cell;

    keep_first_ordering(path);
    /* The clauses as written, since dwithin() has a better estimate than its operator. */
    foreach (cell, path->indexclauses)
        clauses = lappend(clauses, lfirst_node(IndexClause, cell)->rinfo);
    *selectivity =
        clauselist_selectivity(root, add_predicate_to_index_quals(path->indexinfo, clauses),
                               (int) index->rel->relid, JOIN_INNER, NULL);
    /* A range scan returns its rows in the table's order, so a bitmap would gain nothing. */
    *correlation = !path->indexorderbys;
    *pages = index->pages;
    /* Without a key the planner wants an index-only scan, which the index cannot give. */
    if (!path->indexorderbys && !conditions) {
        *startup = *total = PROHIBITIVE_COST;
#if PG_VERSION_NUM >= 180000
        /* This count decides before the cost does, and a disabled scan and sort make two. */
        path->path.disabled_nodes = 3;
#endif
        return;
    }

    SearchCost cost = estimate_search(root, index, distance_function(path));

    *startup = cost.startup + index_other_operands_eval_cost(root, conditions) +
               index_other_operands_eval_cost(root, path->indexorderbys);
    *total = *startup + clamp_row_est(*selectivity * index->rel->tuples) * cost.per_row;
}
