#include "index/scan/question.h"

#include "access/relscan.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "utils/acl.h"
#include "utils/rel.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"

#include "types/stored.h"

const SearchGuide *active_guide;

static bool same_value(Datum a, Datum b)
{
    return order_by_bytes(detoast_packed(a), detoast_packed(b)) == 0;
}

/*
 * Takes in a condition of dwithin(). The index answers those about its own query and distance, and
 * leaves the others to the executor. False if no row can meet it.
 */
static bool add_condition(Question *question, const ScanKeyData *key, bool is_ordered)
{
    const SearchGuide *guide = question->guide;
    bool query_is_null;
    bool radius_is_null;

    if (key->sk_flags & SK_ISNULL)
        return false;

    HeapTupleHeader ball = (HeapTupleHeader) PG_DETOAST_DATUM_COPY(key->sk_argument);
    Datum query = GetAttributeByNum(ball, 1, &query_is_null);
    Datum radius = GetAttributeByNum(ball, 2, &radius_is_null);

    if (query_is_null || radius_is_null)
        return false;
    if (!is_ordered && !question->query)
        question->query = query;
    if (question->query && question->strategy == STRATEGY_DISTANCE &&
        same_value(query, question->query) && !(guide && guide->levels->n0 < guide->levels->n1))
        question->radius = Min(question->radius, check_radius(DatumGetFloat8(radius)));
    else
        question->needs_recheck = true;
    return true;
}

bool question_read(Question *question, IndexScanDesc scan)
{
    const ScanKeyData *ordering = scan->numberOfOrderBys > 0 ? scan->orderByData : NULL;

    if (!IsMVCCSnapshot(scan->xs_snapshot))
        elog(ERROR, "a similarity index needs an MVCC snapshot");
    pgstat_count_index_scan(scan->indexRelation);
#if PG_VERSION_NUM >= 180000
    if (scan->instrument)
        scan->instrument->nsearches++;
#endif

    *question = (Question){0, ordering ? ordering->sk_strategy : STRATEGY_DISTANCE, INFINITY};
    if (ordering && !(ordering->sk_flags & SK_ISNULL)) {
        if (active_guide && active_guide->query == ordering->sk_argument)
            question->guide = active_guide;
        question->query = PointerGetDatum(PG_DETOAST_DATUM_COPY(ordering->sk_argument));
    }
    for (int i = 0; i < scan->numberOfKeys; i++)
        if (!add_condition(question, &scan->keyData[i], ordering != NULL))
            return false;
    return true;
}

bool may_read_all_rows(Relation index)
{
    Oid table = index->rd_index->indrelid;

    return pg_class_aclcheck(table, GetUserId(), ACL_SELECT) == ACLCHECK_OK &&
           check_enable_rls(table, InvalidOid, true) != RLS_ENABLED;
}
