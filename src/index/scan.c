/* The executor's side of a scan: its keys, and the rows of one round after another. */
#include "index/round.h"

#include "access/relscan.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "core/host.h"
#include "types/last_search.h"
#include "types/nmatch.h"

#define DEFAULT_ROUND_ROWS 16
#define ROUND_GROWTH 8

/* A round may rank this share of the table, which is 4 bytes a row, if work_mem holds less. */
#define MOST_RANKED_SHARE (4.0 / sizeof(Ranked))

const SearchGuide *active_guide;

typedef enum Stage {
    STAGE_NEW,
    STAGE_RANKING,
    STAGE_NULLS,    /* the rows that have no distance come last */
    STAGE_UNSORTED, /* no row has one, since the query is null */
    STAGE_DONE
} Stage;

typedef struct RoundScan {
    MemoryContext memory; /* of one scan, until it is restarted */
    MemoryContext round_memory;
    Round round;
    Stage stage;
    const SearchGuide *guide;
    SearchWork work;
    double radius;
    int64 k;
    int64 rows_returned;
    double expected_rows;

    /* The rows of the last round: ranked ones, or else bare TIDs */
    Returned returned;
    const Ranked *ranked;
    const ItemPointerData *unranked;
    int64 count;
    int64 next;
    Ranked
        *worst; /* by level, for a guided scan; of infinite place, or absent with a NaN distance */
} RoundScan;

IndexScanDesc scan_begin(Relation index, int keys, int orderings)
{
    IndexScanDesc descriptor = RelationGetIndexScan(index, keys, orderings);
    RoundScan *scan = palloc0(sizeof(RoundScan));

    if (orderings > 1)
        elog(ERROR, "a similarity index orders by one distance");
    scan->memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity scan", ALLOCSET_SMALL_SIZES);
    scan->round_memory = AllocSetContextCreate(CurrentMemoryContext, "similarity round", 0, 65536,
                                               ALLOCSET_DEFAULT_MAXSIZE);
    scan->expected_rows = index_cache(index)->expected_rows;
    descriptor->opaque = scan;
    descriptor->xs_orderbyvals = palloc0(sizeof(Datum));
    descriptor->xs_orderbynulls = palloc0(sizeof(bool));
    descriptor->xs_recheckorderby = false;
    return descriptor;
}

/* The next scan probably wants as many rows as this one did; a high guess fades. */
static void learn_demand(RoundScan *scan)
{
    if (!scan->guide && scan->rows_returned > 0)
        scan->expected_rows = Max((double) scan->rows_returned, floor(scan->expected_rows * 0.9));
}

void scan_restart(IndexScanDesc descriptor, ScanKey keys, int key_count, ScanKey orderings,
                  int ordering_count)
{
    RoundScan *scan = descriptor->opaque;

    if (keys && descriptor->numberOfKeys > 0)
        memcpy(descriptor->keyData, keys, sizeof(ScanKeyData) * descriptor->numberOfKeys);
    if (orderings && descriptor->numberOfOrderBys > 0)
        memcpy(descriptor->orderByData, orderings, sizeof(ScanKeyData));
    learn_demand(scan);
    MemoryContextReset(scan->memory);
    *scan = (RoundScan){scan->memory,
                        scan->round_memory,
                        {.table = scan->round.table},
                        .expected_rows = scan->expected_rows};
}

void scan_end(IndexScanDesc descriptor)
{
    RoundScan *scan = descriptor->opaque;

    learn_demand(scan);
    index_cache(descriptor->indexRelation)->expected_rows = scan->expected_rows;
    if (scan->round.table)
        table_rows_close(scan->round.table);
    MemoryContextDelete(scan->round_memory);
    MemoryContextDelete(scan->memory);
    pfree(scan);
}

static bool same_value(Datum a, Datum b)
{
    return order_by_bytes(detoast_packed(a), detoast_packed(b)) == 0;
}

/*
 * Takes in a condition of dwithin(). The index answers those about its own query and distance, and
 * leaves the others to the executor. False if no row can meet it.
 */
static bool apply_condition(IndexScanDesc descriptor, const ScanKeyData *key)
{
    RoundScan *scan = descriptor->opaque;
    bool query_is_null;
    bool radius_is_null;

    if (key->sk_flags & SK_ISNULL)
        return false;

    HeapTupleHeader ball = (HeapTupleHeader) PG_DETOAST_DATUM_COPY(key->sk_argument);
    Datum query = GetAttributeByNum(ball, 1, &query_is_null);
    Datum radius = GetAttributeByNum(ball, 2, &radius_is_null);

    if (query_is_null || radius_is_null)
        return false;
    if (descriptor->numberOfOrderBys == 0 && !scan->round.query)
        scan->round.query = query;
    if (scan->round.query && scan->round.strategy == STRATEGY_DISTANCE &&
        same_value(query, scan->round.query) &&
        !(scan->guide && scan->guide->levels->n0 < scan->guide->levels->n1))
        scan->radius = Min(scan->radius, radius_limit(DatumGetFloat8(radius)));
    else
        descriptor->xs_recheck = true;
    return true;
}

static Stage read_keys(IndexScanDesc descriptor)
{
    RoundScan *scan = descriptor->opaque;
    const ScanKeyData *ordering = descriptor->numberOfOrderBys > 0 ? descriptor->orderByData : NULL;

    descriptor->xs_recheck = false;
    scan->radius = INFINITY;
    scan->round.strategy = ordering ? ordering->sk_strategy : STRATEGY_DISTANCE;
    if (ordering && !(ordering->sk_flags & SK_ISNULL)) {
        scan->guide =
            active_guide && active_guide->query == ordering->sk_argument ? active_guide : NULL;
        scan->round.query = PointerGetDatum(PG_DETOAST_DATUM_COPY(ordering->sk_argument));
    }
    for (int i = 0; i < descriptor->numberOfKeys; i++)
        if (!apply_condition(descriptor, &descriptor->keyData[i]))
            return STAGE_DONE;
    return scan->round.query ? STAGE_RANKING : STAGE_UNSORTED;
}

static void start_scan(IndexScanDesc descriptor)
{
    RoundScan *scan = descriptor->opaque;
    MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(scan));

    if (!IsMVCCSnapshot(descriptor->xs_snapshot))
        elog(ERROR, "a similarity index needs an MVCC snapshot");
    pgstat_count_index_scan(descriptor->indexRelation);
#if PG_VERSION_NUM >= 180000
    if (descriptor->instrument)
        descriptor->instrument->nsearches++;
#endif
    if (!scan->round.table)
        scan->round.table = table_rows_open(descriptor);

    MemoryContextSwitchTo(scan->memory);
    scan->stage = read_keys(descriptor);
    scan->returned.floor = -INFINITY;
    bytes_reserve(&scan->returned.ids, 256);
    scan->round.returned = &scan->returned;
    scan->round.method = scan->guide ? scan->guide->method : MATCH_AUTO;
    scan->round.work = scan->guide ? scan->guide->work : &scan->work;
    scan->round.work->counts_hidden_rows |= !may_read_all_rows(descriptor->heapRelation);
    if (scan->guide)
        scan->k = scan->guide->levels->rankings[0].k;
    else if (descriptor->numberOfOrderBys == 0)
        scan->k = PG_INT64_MAX;
    else
        scan->k = scan->expected_rows > 0 ? (int64) Min(scan->expected_rows, PG_INT32_MAX)
                                          : DEFAULT_ROUND_ROWS;
    MemoryContextSwitchTo(caller);
}

static void init_levels(RoundScan *scan)
{
    Round *round = &scan->round;
    NMatch nmatch = {{1}, 1};
    double rows = 0;

    for (int i = 0; i < round->layout.count; i++)
        rows += round->layout.segments[i].rows;
    if (is_array_kind(round->layout.kind))
        nmatch_open(&nmatch, round->query);

    int n0 = scan->guide ? scan->guide->levels->n0 : nmatch.n;
    double most = Max(work_mem * 1024.0 / sizeof(Ranked), rows * MOST_RANKED_SHARE);

    /* Frequent k-n-match must rank that many anyway. */
    if (n0 == nmatch.n || scan->rows_returned > 0)
        scan->k = Min(scan->k, (int64) most);
    match_levels_init(&round->levels, nmatch.query.dimensions, n0, nmatch.n, scan->k, scan->radius,
                      scan->guide ? TIES_KEPT : TIES_DROPPED);
    for (int n = n0; scan->guide && n <= nmatch.n; n++)
        level_ranking(&round->levels, n)->limit =
            Min(scan->radius, level_ranking(scan->guide->levels, n)->limit);
}

static void rank_rows(Round *round, void *context)
{
    RoundScan *scan = context;
    MatchLevels *levels = &round->levels;

    init_levels(scan);
    if (!is_array_kind(round->layout.kind)) {
        rank_by_metric(round);
    } else if (!rank_by_nmatch(round, scan->rows_returned == 0)) {
        init_levels(scan);
        rank_by_nmatch(round, false);
    }

    scan->worst = palloc(sizeof(Ranked) * (levels->n1 - levels->n0 + 1));
    for (int n = levels->n0; n <= levels->n1; n++) {
        const Ranked *worst = ranking_worst(level_ranking(levels, n));

        scan->worst[n - levels->n0] = worst ? *worst : (Ranked){NAN};
        scan->worst[n - levels->n0].place = (RowPlace){PG_UINT64_MAX, PG_UINT64_MAX};
    }
    if (levels->n0 < levels->n1) {
        scan->ranked = match_levels_by_frequency(levels, &scan->count);
    } else {
        ranking_sort(&levels->rankings[0]);
        scan->ranked = levels->rankings[0].rows;
        scan->count = levels->rankings[0].count;
    }
}

/* Whether a row worse than all of the last round's can exist, and can matter. */
static bool needs_another_round(const RoundScan *scan)
{
    const MatchLevels *levels = &scan->round.levels;

    for (int n = levels->n0; n <= levels->n1; n++) {
        const Ranked *worst = &scan->worst[n - levels->n0];

        if (!isnan(worst->distance) &&
            (!scan->guide || ranking_admits(level_ranking(scan->guide->levels, n), worst)))
            return true;
    }
    return false;
}

static void note_returned(RoundScan *scan)
{
    Returned *returned = &scan->returned;
    double last = scan->ranked[scan->count - 1].distance;
    /* The rows of several levels are in no order of distance. */
    bool is_ordered = scan->round.levels.n0 == scan->round.levels.n1;

    if (is_ordered && last > returned->floor) {
        returned->floor = last;
        returned->ids.size = 0;
    }
    for (int64 i = 0; i < scan->count; i++)
        if (!is_ordered || scan->ranked[i].distance == last)
            bytes_append(&returned->ids, &scan->ranked[i].id, sizeof(uint64));
    host_sort(returned->ids.data, returned->ids.size / sizeof(uint64), sizeof(uint64),
              compare_row_ids);
}

static void list_unranked(Round *round, void *context)
{
    RoundScan *scan = context;
    bool wants_all = scan->stage == STAGE_UNSORTED;
    Bytes tids = {0};

    for (int i = 0; i < round->layout.count; i++) {
        const Segment *segment = &round->layout.segments[i];
        Stream *stream = round_open_segment(round, i);

        for (uint32 row = wants_all ? 0 : segment->values; row < segment->rows; row++) {
            const RowEntry *entry =
                stream->view(stream, row_entry_at(segment, row), sizeof(RowEntry));

            if (row_is_live(entry))
                bytes_append(&tids, &entry->tid, sizeof(ItemPointerData));
        }
    }
    FOR_EACH_ROW (row, &round->tail)
        if (wants_all || row->size == 0)
            bytes_append(&tids, &row->tid, sizeof(ItemPointerData));
    scan->ranked = NULL;
    scan->unranked = (const ItemPointerData *) tids.data;
    scan->count = (int64) (tids.size / sizeof(ItemPointerData));
}

static void next_round(IndexScanDesc descriptor)
{
    RoundScan *scan = descriptor->opaque;

    if (scan->stage == STAGE_RANKING && scan->worst) {
        if (needs_another_round(scan)) {
            note_returned(scan);
            scan->k *= ROUND_GROWTH;
        } else {
            /* Neither dwithin() nor a search function has a use for nulls. */
            scan->stage = scan->guide || descriptor->numberOfKeys > 0 ? STAGE_DONE : STAGE_NULLS;
        }
    }
    if (scan->stage == STAGE_DONE)
        return;

    MemoryContext caller = MemoryContextSwitchTo(scan->round_memory);

    round_run(&scan->round, descriptor->indexRelation,
              scan->stage == STAGE_RANKING ? rank_rows : list_unranked, scan);
    MemoryContextSwitchTo(caller);
    table_rows_pause(scan->round.table);
    scan->next = 0;
    if (scan->stage != STAGE_RANKING)
        scan->stage = STAGE_DONE;
    else if (!scan->guide)
        last_search = scan->work;
}

bool scan_next(IndexScanDesc descriptor, ScanDirection direction)
{
    RoundScan *scan = descriptor->opaque;

    if (scan->stage == STAGE_NEW)
        start_scan(descriptor);
    while (scan->next == scan->count && scan->stage != STAGE_DONE)
        next_round(descriptor);
    if (scan->next == scan->count)
        return false;

    descriptor->xs_orderbynulls[0] = !scan->ranked;
    if (scan->ranked) {
        itemptr_decode(&descriptor->xs_heaptid, (int64) scan->ranked[scan->next].id);
        descriptor->xs_orderbyvals[0] = Float8GetDatum(scan->ranked[scan->next].distance);
    } else {
        descriptor->xs_heaptid = scan->unranked[scan->next];
    }
    scan->next++;
    scan->rows_returned++;
    return true;
}
