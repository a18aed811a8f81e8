/* What EXPLAIN shows of the extension's nodes. */
#ifndef SIMILARITY_PLANNER_EXPLAIN_H
#define SIMILARITY_PLANNER_EXPLAIN_H

#include "index/scan/state.h"
#include "planner/scan_plan.h"

#include "commands/explain.h"
#if PG_VERSION_NUM >= 180000
#include "commands/explain_format.h"
#include "commands/explain_state.h"
#endif

/* The totals over all searches of a scan node. */
typedef struct ScanTotals {
    SearchWork work;
    int64 rows_removed;
    int sources;
    int workers_launched;
} ScanTotals;

void explain_scan(CustomScanState *state, const ScanTotals *totals, List *ancestors,
                  ExplainState *explain);

#endif
