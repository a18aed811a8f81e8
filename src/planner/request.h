/* How a search function tells the planner and the top-k node what it is looking for. */
#ifndef SIMILARITY_PLANNER_REQUEST_H
#define SIMILARITY_PLANNER_REQUEST_H

#include "measures/collector.h"

#include "nodes/params.h"

/*
 * A search function's statement is `SELECT ... ORDER BY distance`, with this attached to its
 * parameters. Its rows then are a superset of those that the goal ranks, in no certain order.
 */
typedef struct SearchRequest {
    SearchGoal goal;
    ParserSetupHook set_up_parser; /* the function's own hook, which is given the request */

    /* If no scan node can serve the statement, it returns no rows, and this stays false. */
    bool is_served;
    SearchWork work;
} SearchRequest;

/* Parameters that have no values, and only carry the request. */
ParamListInfo request_parameters(SearchRequest *request);

/* NULL unless the parameters came from that function. SQL has no way to make such parameters. */
SearchRequest *request_of(ParamListInfo parameters);

#endif
