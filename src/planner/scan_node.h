/* The executor's side of the scan node, which searches one table with all its conditions. */
#ifndef SIMILARITY_PLANNER_SCAN_NODE_H
#define SIMILARITY_PLANNER_SCAN_NODE_H

#include "index/scan/search.h"
#include "planner/explain.h"

/* What a top-k node asks of the scan nodes below it. */
typedef struct Demand {
    SearchGoal goal;
    bool is_ordered;
    bool returns_nulls;
    SearchGroup group;
} Demand;

typedef struct ScanNode {
    CustomScanState state;
    const CustomScan *plan;
    Relation index;
    TableReader table;
    RowFilter filter;
    RowContents contents;
    List *query;
    List *radii;
    TupleTableSlot *distance; /* of the current row; the target list reads it from here */

    /* Set by a top-k node */
    Demand *demand;
    bool is_limited; /* no node between the two drops a row */

    /* The current search */
    MemoryContext memory;
    bool has_begun;
    SearchGroup own_group;
    SearchSpec spec;
    Search search;

    ScanTotals totals;
} ScanNode;

/* NULL if the node is something else. */
ScanNode *as_scan_node(PlanState *state);

/* Evaluates the query and the radius in the current memory context. False if no row can qualify. */
bool scan_node_describe(ScanNode *node, SearchSpec *spec);

#endif
