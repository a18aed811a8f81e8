/* amvalidate: an operator class must have just the operators that the scans implement. */
#include "index/am.h"

#include "access/amvalidate.h"
#include "access/htup_details.h"
#include "catalog/pg_amop.h"
#include "catalog/pg_opclass.h"
#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"
#include "utils/catcache.h"
#include "utils/lsyscache.h"
#include "utils/regproc.h"
#include "utils/syscache.h"

static bool complain(Form_pg_opclass form, const char *problem)
{
    ereport(INFO, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
            errmsg("operator class \"%s\" of access method similarity %s", NameStr(form->opcname),
                   problem));
    return false;
}

/* The operator that the kind has for a strategy number, or NULL. */
static const char *strategy_symbol(const IndexKind *kind, int strategy)
{
    for (int i = 0; kind->measures[i]; i++)
        if (strategy == STRATEGY_FIRST_DISTANCE + i)
            return kind->measures[i]->symbol;
    return strategy == STRATEGY_WITHIN && !kind->lacks_within ? "<@" : NULL;
}

static bool operator_is_valid(Form_pg_opclass form, const IndexKind *kind, Form_pg_amop member)
{
    char *name = format_operator(member->amopopr);
    bool orders = member->amopstrategy != STRATEGY_WITHIN;

    if (!strategy_symbol(kind, member->amopstrategy))
        return complain(form, psprintf("has operator %s with invalid strategy number %d", name,
                                       member->amopstrategy));
    if (strcmp(get_opname(member->amopopr), strategy_symbol(kind, member->amopstrategy)) != 0 ||
        !IsBinaryCoercible(form->opcintype, member->amoplefttype) ||
        get_op_rettype(member->amopopr) != (orders ? FLOAT8OID : BOOLOID))
        return complain(form, psprintf("has the wrong operator %s for strategy number %d", name,
                                       member->amopstrategy));
    if (member->amoppurpose != (orders ? AMOP_ORDER : AMOP_SEARCH) ||
        (orders && !opfamily_can_sort_type(member->amopsortfamily, FLOAT8OID)))
        return complain(form,
                        psprintf("has an incorrect ORDER BY specification for operator %s", name));
    return true;
}

static bool class_is_valid(Form_pg_opclass form, const CatCList *operators)
{
    const IndexKind *kind = index_kind_of(form->opcintype);
    Bitmapset *present = NULL;
    bool is_valid = true;

    if (!kind)
        return complain(form,
                        psprintf("is for unsupported type %s", format_type_be(form->opcintype)));
    for (int i = 0; i < operators->n_members; i++) {
        Form_pg_amop member = (Form_pg_amop) GETSTRUCT(&operators->members[i]->tuple);

        if (operator_is_valid(form, kind, member))
            present = bms_add_member(present, member->amopstrategy);
        else
            is_valid = false;
    }
    for (int strategy = STRATEGY_WITHIN + kind->lacks_within; strategy_symbol(kind, strategy);
         strategy++)
        if (!bms_is_member(strategy, present))
            is_valid =
                complain(form, psprintf("is missing operator %s", strategy_symbol(kind, strategy)));
    return is_valid;
}

bool similarity_validate(Oid operator_class)
{
    HeapTuple tuple = SearchSysCache1(CLAOID, ObjectIdGetDatum(operator_class));

    if (!HeapTupleIsValid(tuple))
        elog(ERROR, "cache lookup failed for operator class %u", operator_class);

    Form_pg_opclass form = (Form_pg_opclass) GETSTRUCT(tuple);
    CatCList *operators = SearchSysCacheList1(AMOPSTRATEGY, ObjectIdGetDatum(form->opcfamily));
    bool is_valid = class_is_valid(form, operators);

    ReleaseCatCacheList(operators);
    ReleaseSysCache(tuple);
    return is_valid;
}
