/* Tells the planner that dwithin(value, query, radius) is value <@ ROW(query, radius). */
#include "index/am.h"

#include "access/htup_details.h"
#include "catalog/pg_amop.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"
#include "utils/catcache.h"
#include "utils/syscache.h"

#include "planner/selectivity.h"
#include "types/call.h"

static Expr *ball_of(const FuncExpr *call, Oid type)
{
    RowExpr *ball = makeNode(RowExpr);

    ball->args = list_copy_tail(call->args, 1);
    ball->row_typeid = type;
    ball->row_format = COERCE_EXPLICIT_CAST;
    ball->location = -1;
    return (Expr *) ball;
}

static List *index_condition(SupportRequestIndexCondition *request)
{
    const FuncExpr *call = (FuncExpr *) request->node;
    List *conditions = NIL;

    if (!IsA(call, FuncExpr) || request->indexarg > 1 ||
        !is_similarity_method(request->index->relam))
        return NIL;
    /* A ball cannot hold a measure, so such a radius is for the scan node alone. */
    if (value_type(exprType(lsecond(call->args))) == VALUE_MEASURE)
        return NIL;

    /* Either of two sets or two graphs may be the indexed one. */
    FuncExpr ordered = *call;

    if (request->indexarg == 1) {
        if (exprType(linitial(call->args)) != exprType(lsecond(call->args)))
            return NIL;
        ordered.args = list_make3(lsecond(call->args), linitial(call->args), lthird(call->args));
    }

    CatCList *operators = SearchSysCacheList1(AMOPSTRATEGY, ObjectIdGetDatum(request->opfamily));

    for (int i = 0; i < operators->n_members; i++) {
        Form_pg_amop member = (Form_pg_amop) GETSTRUCT(&operators->members[i]->tuple);
        Expr *ball = ball_of(&ordered, member->amoprighttype);

        if (member->amopstrategy == STRATEGY_WITHIN &&
            is_pseudo_constant_for_index(request->root, (Node *) ball, request->index))
            conditions =
                list_make1(make_opclause(member->amopopr, BOOLOID, false, linitial(ordered.args),
                                         ball, InvalidOid, InvalidOid));
    }
    ReleaseCatCacheList(operators);
    request->lossy = false;
    return conditions;
}

static Selectivity dwithin_selectivity(const SupportRequestSelectivity *request)
{
    if (request->is_join || !request->root)
        return LEAST_SELECTIVITY;

    Expr *condition = (Expr *) makeFuncExpr(request->funcid, BOOLOID, request->args, InvalidOid,
                                            InvalidOid, COERCE_EXPLICIT_CALL);
    Relids relation = pull_varnos(request->root, (Node *) request->args);
    DistanceCall call;

    return match_radius(request->root, relation, condition, &call)
               ? radius_selectivity(request->root, &call, request->varRelid)
               : LEAST_SELECTIVITY;
}

SQL_FUNCTION(similarity_dwithin_support)
{
    Node *request = (Node *) PG_GETARG_POINTER(0);

    if (IsA(request, SupportRequestIndexCondition))
        PG_RETURN_POINTER(index_condition((SupportRequestIndexCondition *) request));
    if (!IsA(request, SupportRequestSelectivity))
        PG_RETURN_POINTER(NULL);
    ((SupportRequestSelectivity *) request)->selectivity =
        dwithin_selectivity((SupportRequestSelectivity *) request);
    PG_RETURN_POINTER(request);
}
