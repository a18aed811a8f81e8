/* The executor's side of a scan: the rows of one round after another. */
#include "index/scan/listing.h"

#include "access/relscan.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "core/base/host.h"
#include "types/last_search.h"

#define DEFAULT_ROUND_ROWS 16

/* A round costs its pass until it ranks about this share of the rows, and then its ranking. */
#define COSTLY_SHARE 0.001
#define CHEAP_GROWTH 8
#define COSTLY_GROWTH 3

/* A round may rank this share of the table, which is 4 bytes a row, if work_mem holds less. */
#define MOST_RANKED_SHARE (4.0 / sizeof(Ranked))

typedef enum Stage {
    STAGE_NEW,
    STAGE_RANKING,
    STAGE_LISTING,
    STAGE_DONE
} Stage;

typedef struct RoundScan {
    MemoryContext memory; /* of one scan, until it is restarted */
    MemoryContext round_memory;
    Round round;
    Stage stage;
    RowClass listed; /* next */
    SearchWork work;
    int64 k;
    int64 rows_returned;
    double expected_rows;

    /* The rows of the last round: ranked ones, or else bare TIDs */
    Returned returned;
    const Ranked *ranked;
    const ItemPointerData *unranked;
    int64 count;
    int64 next;
    Ranked *worst; /* by level: of infinite place, or absent with a NaN distance */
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
    if (!scan->round.question.guide && scan->rows_returned > 0)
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

/*
 * The error for a query of another shape would tell of hidden rows. So those rows are only listed,
 * and the executor raises it at the first that the caller may see.
 */
static bool query_fits(Relation index, const Question *question)
{
    uint32 shape = meta_read(index).tail.shape;

    return shapes_agree(query_shape(index_cache(index)->kind, question->query), shape) &&
           (question->strategy != STRATEGY_ORIENTED || shapes_agree(COVER_DIMENSIONS, shape));
}

static void start_scan(IndexScanDesc descriptor)
{
    RoundScan *scan = descriptor->opaque;
    Round *round = &scan->round;
    MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(scan));

    if (!round->table)
        round->table = table_rows_open(descriptor);

    MemoryContextSwitchTo(scan->memory);

    bool has_rows = question_read(&round->question, descriptor);
    bool hides_rows = !may_read_all_rows(descriptor->indexRelation);
    const SearchGuide *guide = round->question.guide;

    if (!has_rows)
        scan->stage = STAGE_DONE;
    else if (!round->question.query ||
             (hides_rows && !query_fits(descriptor->indexRelation, &round->question)))
        scan->stage = STAGE_LISTING;
    else
        scan->stage = STAGE_RANKING;
    descriptor->xs_recheck = round->question.needs_recheck || scan->stage == STAGE_LISTING;
    scan->returned.floor = -INFINITY;
    bytes_reserve(&scan->returned.ids, 256);
    round->returned = &scan->returned;
    round->work = guide ? guide->work : &scan->work;
    round->work->counts_hidden_rows |= hides_rows;
    if (guide)
        scan->k = guide->levels->rankings[0].k;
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
    const SearchGuide *guide = round->question.guide;
    double most =
        Max(work_mem * 1024.0 / sizeof(Ranked), layout_rows(&round->layout) * MOST_RANKED_SHARE);

    /* Frequent k-n-match must rank that many anyway. */
    if (!guide || guide->levels->n0 == guide->levels->n1 || scan->rows_returned > 0)
        scan->k = Min(scan->k, (int64) most);
    round_init_levels(round, scan->k);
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
    const SearchGuide *guide = scan->round.question.guide;

    for (int n = levels->n0; n <= levels->n1; n++) {
        const Ranked *worst = &scan->worst[n - levels->n0];

        if (!isnan(worst->distance) &&
            (!guide || ranking_admits(level_ranking(guide->levels, n), worst)))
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
    Bytes tids = list_rows(round, scan->listed);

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
            scan->k *= (double) scan->k < COSTLY_SHARE * layout_rows(&scan->round.layout)
                           ? CHEAP_GROWTH
                           : COSTLY_GROWTH;
        } else {
            /* Nulls come last, but neither dwithin() nor a search function has a use for them. */
            scan->stage = scan->round.question.guide || descriptor->numberOfKeys > 0
                              ? STAGE_DONE
                              : STAGE_LISTING;
            scan->listed = ROWS_NULL;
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
    if (scan->stage == STAGE_RANKING && !scan->round.question.guide)
        last_search = scan->work;
    if (scan->stage == STAGE_LISTING && scan->listed++ == ROWS_NULL)
        scan->stage = STAGE_DONE;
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
