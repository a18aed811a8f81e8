#include "search/distance_expression.h"

#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_expr.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

/* Looks in the schema of the query's type, where no other operator can have this signature. */
static Oid find_operator(const RowSource *source, const Measure *measure)
{
    Oid left = source->type == VALUE_NUMBER_ARRAY ? ANYARRAYOID : source->column_type;
    Oid right = operand_type(source, measure);
    Oid schema = GetSysCacheOid1(TYPEOID, Anum_pg_type_typnamespace, ObjectIdGetDatum(right));
    Oid found =
        GetSysCacheOid4(OPERNAMENSP, Anum_pg_operator_oid, CStringGetDatum(measure->symbol),
                        ObjectIdGetDatum(left), ObjectIdGetDatum(right), ObjectIdGetDatum(schema));

    if (!OidIsValid(found) || !spelling_is_function(measure->spellings, get_opcode(found),
                                                    function_address(get_opcode(found))))
        elog(ERROR, "operator %s of type %s is missing", measure->symbol, format_type_be(right));
    return found;
}

Expr *distance_expression(ParseState *state, const RowSource *source, const Measure *measure,
                          Expr *operand)
{
    ColumnRef *reference = makeNode(ColumnRef);

    reference->fields = list_make2(makeString(TABLE_ALIAS),
                                   makeString(pstrdup(column_name(source, source->column))));
    reference->location = -1;

    Expr *column = (Expr *) transformExpr(state, (Node *) reference, state->p_expr_kind);

    if (getBaseType(exprType((Node *) column)) != source->column_type)
        elog(ERROR, "searched relation was replaced concurrently");
    if (exprType((Node *) column) != source->column_type)
        column = (Expr *) makeRelabelType(column, source->column_type, -1, InvalidOid,
                                          COERCE_IMPLICIT_CAST);
    return make_opclause(find_operator(source, measure), FLOAT8OID, false, column, operand,
                         InvalidOid, InvalidOid);
}

Expr *at_most(Expr *distance, double radius)
{
    Const *limit = makeConst(FLOAT8OID, -1, InvalidOid, sizeof(float8), Float8GetDatum(radius),
                             false, FLOAT8PASSBYVAL);

    return (Expr *) makeFuncExpr(F_FLOAT8LE, BOOLOID, list_make2(distance, limit), InvalidOid,
                                 InvalidOid, COERCE_EXPLICIT_CALL);
}
