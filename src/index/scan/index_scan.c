/*
 * The access method's scans, for the plans that the planner's own scan node does not cover. They
 * are told neither the LIMIT nor the filter, so they ask the search for ever more rows.
 */
#include "index/am.h"

#include "access/relscan.h"
#include "access/table.h"
#include "utils/memutils.h"

#include "index/scan/search.h"
#include "types/ball.h"
#include "types/stored.h"

typedef struct IndexScanOpaque {
    MemoryContext memory; /* lasts until the scan is restarted */
    bool has_begun;
    bool has_rows;
    bool needs_recheck; /* some condition is left to the executor */
    TableReader table;  /* opened with the first search */
    RowFilter no_filter;
    SearchGroup group;
    Search search;
} IndexScanOpaque;

IndexScanDesc similarity_beginscan(Relation index, int keys, int orderings)
{
    IndexScanDesc scan = RelationGetIndexScan(index, keys, orderings);
    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity scan", ALLOCSET_DEFAULT_SIZES);
    IndexScanOpaque *self = MemoryContextAllocZero(memory, sizeof(IndexScanOpaque));

    /* similarity_costestimate() leaves no path with more. */
    Assert(orderings <= 1);
    self->memory = AllocSetContextCreate(memory, "similarity search", ALLOCSET_DEFAULT_SIZES);
    scan->opaque = self;
    scan->xs_orderbyvals = palloc0(sizeof(Datum));
    scan->xs_orderbynulls = palloc0(sizeof(bool));
    scan->xs_recheckorderby = false;
    return scan;
}

void similarity_rescan(IndexScanDesc scan, ScanKey keys, int key_count, ScanKey orderings,
                       int ordering_count)
{
    IndexScanOpaque *self = scan->opaque;

    if (keys && scan->numberOfKeys > 0)
        memcpy(scan->keyData, keys, sizeof(ScanKeyData) * scan->numberOfKeys);
    if (orderings && scan->numberOfOrderBys > 0)
        memcpy(scan->orderByData, orderings, sizeof(ScanKeyData));
    search_end(&self->search);
    MemoryContextReset(self->memory);
    self->has_begun = false;
}

void similarity_endscan(IndexScanDesc scan)
{
    IndexScanOpaque *self = scan->opaque;

    search_end(&self->search);
    if (self->table.relation) {
        table_reader_close(&self->table);
        table_close(self->table.relation, NoLock);
    }
    MemoryContextDelete(GetMemoryChunkContext(self));
}

/*
 * Adds a condition `value <@ ball`. The search tests it if the ball has the search's own query, and
 * otherwise the executor rechecks it. Returns false if no row can meet the condition.
 */
static bool add_condition(IndexScanOpaque *self, const ScanKeyData *key, const Measure *measure)
{
    Search *search = &self->search;
    Datum operand;
    double radius;

    if (key->sk_flags & SK_ISNULL ||
        !ball_open(DatumGetHeapTupleHeader(key->sk_argument), &operand, &radius))
        return false;
    if (!search->is_ordered && !search->query)
        search->query = query_create(measure, operand);
    if (search->query && search->query->measure == measure &&
        order_by_bytes(detoast_packed(operand), detoast_packed(search->query->operand)) == 0)
        search->goal.radius = Min(search->goal.radius, radius);
    else
        self->needs_recheck = true;
    return true;
}

static bool read_scan_keys(IndexScanDesc scan)
{
    IndexScanOpaque *self = scan->opaque;
    const Measure *const *own_measures = index_kind(scan->indexRelation)->measures;
    const ScanKeyData *ordering = scan->orderByData;

    self->needs_recheck = false;
    if (self->search.is_ordered && !(ordering->sk_flags & SK_ISNULL))
        self->search.query = query_create(
            own_measures[ordering->sk_strategy - STRATEGY_FIRST_DISTANCE], ordering->sk_argument);
    for (int i = 0; i < scan->numberOfKeys; i++)
        if (!add_condition(self, &scan->keyData[i], own_measures[0]))
            return false;
    return true;
}

static void begin_search(IndexScanDesc scan, int64 first_rows)
{
    IndexScanOpaque *self = scan->opaque;
    Relation index = scan->indexRelation;
    MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(self));

    /* A bitmap scan is not given the table, but the executor has locked it. */
    if (!self->table.relation)
        table_reader_open_for_index(&self->table, table_open(index->rd_index->indrelid, NoLock),
                                    index, scan->xs_snapshot);
    MemoryContextSwitchTo(self->memory);
    self->group = (SearchGroup){};
    self->search = (Search){
        .index = index,
        .goal = {.k = first_rows, .radius = INFINITY, .ties = TIES_DROPPED, .rankings = 1},
        .is_ordered = scan->numberOfOrderBys > 0,
        /* The executor raises the error, if such a row passes the conditions that only it knows. */
        .defers_errors = true,
        .table = &self->table,
        .filter = &self->no_filter,
        .group = &self->group,
    };
    self->has_rows = read_scan_keys(scan);
    self->search.returns_nulls = !self->search.query || scan->numberOfKeys == 0;
    self->has_begun = true;
    if (self->has_rows)
        search_begin(&self->search, (RowContents){.is_wanted = false});
#if PG_VERSION_NUM >= 180000
    if (scan->instrument)
        scan->instrument->nsearches++;
#endif
    MemoryContextSwitchTo(caller);
}

static bool next_row(IndexScanOpaque *self, FoundRow *row, ItemPointer tid, bool *needs_recheck)
{
    if (!self->has_rows || !search_next(&self->search, row))
        return false;
    itemptr_decode(tid, (int64) row->id);
    *needs_recheck = self->needs_recheck || row->distance == -INFINITY;
    return true;
}

bool similarity_gettuple(IndexScanDesc scan, ScanDirection direction)
{
    IndexScanOpaque *self = scan->opaque;
    FoundRow row;

    if (!self->has_begun)
        begin_search(scan, scan->numberOfOrderBys > 0 ? FEW_ROWS : FEW_ROWS * FEW_ROWS);
    if (!next_row(self, &row, &scan->xs_heaptid, &scan->xs_recheck))
        return false;
    scan->xs_orderbyvals[0] =
        Float8GetDatum(row.is_null ? 0 : sql_distance(self->search.query->measure, row.distance));
    scan->xs_orderbynulls[0] = row.is_null;
    return true;
}

int64 similarity_getbitmap(IndexScanDesc scan, TIDBitmap *bitmap)
{
    int64 count = 0;
    ItemPointerData tid;
    bool needs_recheck;

    begin_search(scan, ALL_ROWS);
    for (FoundRow row; next_row(scan->opaque, &row, &tid, &needs_recheck); count++)
        tbm_add_tuples(bitmap, &tid, 1, needs_recheck);
    return count;
}
