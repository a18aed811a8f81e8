#include "planner/ordering.h"

#include "access/stratnum.h"
#include "optimizer/paths.h"

/* The B-tree operator family float_ops, whose OID has no macro but is fixed. */
#define FLOAT_BTREE_FAMILY 1970

Expr *ordering_expression(PlannerInfo *root, RelOptInfo *rel)
{
    const PathKey *key = root->query_pathkeys ? linitial(root->query_pathkeys) : NULL;

    if (!key || !PathKeyIsAscending(key) || key->pk_nulls_first ||
        key->pk_eclass->ec_has_volatile || key->pk_opfamily != FLOAT_BTREE_FAMILY)
        return NULL;

    EquivalenceMember *member =
        find_computable_ec_member(root, key->pk_eclass, rel->reltarget->exprs, rel->relids, false);

    return member ? member->em_expr : NULL;
}
