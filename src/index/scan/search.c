#include "index/scan/search.h"

#include "miscadmin.h"
#include "pgstat.h"
#include "storage/predicate.h"
#include "utils/acl.h"
#include "utils/memutils.h"
#include "utils/rls.h"

#include "core/base/host.h"
#include "index/scan/parallel.h"
#include "index/scan/pass.h"
#include "index/scan/round.h"
#include "types/last_search.h"

/* Each round ranks so many times the rows of the one before. */
#define GROWTH 8

/* Beyond this share of the table, sorting all rows is quicker than ranking some. */
#define MOST_RANKED_SHARE (1.0 / 32)
#define ALWAYS_RANKED_ROWS 256

#define ROWS_BETWEEN_POLLS 1024

typedef enum Stage {
    STAGE_ROUNDS, /* rows come from the latest round */
    STAGE_SORTED, /* from a sort of all that were left */
    STAGE_NULLS,  /* from a sweep over those that have no distance */
    STAGE_DONE
} Stage;

struct Output {
    RowContents contents;
    Stage stage;
    MemoryContext memory;
    MemoryContext round_memory;
    int64 round_rows; /* of the next round */
    bool has_more;    /* after the latest round's rows */

    /* The latest round's rows: first the ranked ones, then the ties with the last of them */
    const Ranked *ranked;
    const Ranked *ranked_end;
    RowWord *ties;
    RowWord *ties_end;
    double tie_distance;

    SortedRows *sorted;
    Sweep nulls;
};

bool may_read_all_rows(Relation table)
{
    return pg_class_aclcheck(RelationGetRelid(table), GetUserId(), ACL_SELECT) == ACLCHECK_OK &&
           check_enable_rls(RelationGetRelid(table), InvalidOid, true) != RLS_ENABLED;
}

void search_begin(Search *search, RowContents contents)
{
    Output *output = search->output = palloc0(sizeof(Output));

    if (!IsMVCCSnapshot(search->table->snapshot))
        elog(ERROR, "a similarity index needs an MVCC snapshot");
    search_state_init(search);
    filter_begin(search->filter);
    output->contents = contents;
    output->memory = CurrentMemoryContext;
    output->round_memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity round", ALLOCSET_DEFAULT_SIZES);
    output->round_rows = search->goal.k;
    output->has_more = search->query != NULL;
    if (search->group->searches_begun++ == 0 && search->group->max_workers > 0)
        INSTR_TIME_SET_CURRENT(search->group->started);
    if (search->index) {
        PredicateLockRelation(search->index, search->table->snapshot);
        pgstat_count_index_scan(search->index);
    }
}

/* The searches of later partitions start from the thresholds that this leaves. */
static void share_with_group(const Search *search)
{
    SearchGroup *group = search->group;
    const Collector *collector = search->collector;

    if (!group->best) {
        MemoryContext caller = MemoryContextSwitchTo(group->memory);
        /* Ties do not move the threshold, so they need not be kept here. */
        TieRule rule = search->goal.ties == TIES_KEPT ? TIES_BROKEN : search->goal.ties;

        group->best = palloc(sizeof(Ranking) * collector->count);
        for (int i = 0; i < collector->count; i++)
            ranking_init(&group->best[i], search->goal.k, INFINITY, rule);
        MemoryContextSwitchTo(caller);
    }
    for (int i = 0; i < collector->count; i++)
        for (int64 row = 0; row < collector->rankings[i].count; row++)
            ranking_offer(&group->best[i], &collector->rankings[i].rows[row]);
}

static int compare_ids(const void *a, const void *b)
{
    return THREE_WAY(((const Ranked *) a)->id, ((const Ranked *) b)->id);
}

static void take_results(Search *search)
{
    Output *output = search->output;
    Ranking *ranking = search->collector->rankings;
    RowSet unranked = ranking->ties;

    output->ranked = output->ranked_end = ranking->rows;
    output->tie_distance = ranking_tie_distance(ranking);
    if (search->collector->count > 1) {
        /* The rows of several rankings have no one order, so the caller has to rank them again. */
        row_set_init(&unranked);
        for (int i = 0; i < search->collector->count; i++)
            ranking_list_ids(&ranking[i], &unranked);
    } else {
        host_sort(ranking->rows, ranking->count, sizeof(Ranked),
                  search->is_ordered ? compare_ranked : compare_ids);
        output->ranked_end += ranking->count;
    }
    output->ties = row_set_words(&unranked);
    output->ties_end = output->ties + unranked.used;
}

static void exclude_returned_rows(Search *search)
{
    if (search->collector)
        ranking_list_ids(search->collector->rankings, &search->excluded);
    search->collector = NULL;
    search->visited = (RowSet){};
    MemoryContextReset(search->output->round_memory);
}

static int64 rows_in_work_mem(void)
{
    return (int64) work_mem * 1024 / (int64) sizeof(Ranked);
}

static void run_round(Search *search)
{
    Output *output = search->output;
    int64 most_unordered = Max(rows_in_work_mem(), ALWAYS_RANKED_ROWS);
    int64 rows = search->is_ordered ? output->round_rows : Min(output->round_rows, most_unordered);

    MemoryContextSwitchTo(output->round_memory);
    output->has_more = round_run(search, rows) && !search->is_limited;
    output->round_rows = Min(rows, ALL_ROWS / GROWTH) * GROWTH;
    if (search->is_limited && search->group->searches > 1)
        share_with_group(search);
    if (!search->group->list_later)
        parallel_finish(search->group);
    take_results(search);
}

/* Sorts all rows that have not been returned, which takes one sweep however many are read. */
static void sort_remaining_rows(Search *search)
{
    Output *output = search->output;
    Datum value;
    Sweep sweep;

    search_consider_bitmap_for_sweep(search);
    output->sorted = sorted_rows_begin(search->table, output->contents.columns);
    search_begin_sweep(search, &sweep);
    for (uint64 id, count = 1;
         sweep_next(&sweep, &id) && (count % ROWS_BETWEEN_POLLS || search_goes_on(search));
         count++) {
        if (!search_take_row(search, id, &value))
            continue;

        FoundRow row = {
            .id = id, .is_null = !value, .distance = value ? search_distance(search, value) : 0};

        search->work->rows_filtered += value && !(search->sources & READ_INDEX);
        if (value ? row.distance <= search->goal.radius : search->returns_nulls)
            sorted_rows_add(output->sorted, row);
    }
    sweep_end(&sweep);
    sorted_rows_sort(output->sorted);
    output->stage = STAGE_SORTED;
}

static bool sorting_is_quicker(const Search *search)
{
    const Output *output = search->output;

    if (!search->is_ordered || search->goal.method != 0)
        return false;
    /* Each further round would sweep the table again. */
    if (search->prefers_sweep)
        return true;
    return (double) output->round_rows >
               Max(search->table_rows * MOST_RANKED_SHARE, ALWAYS_RANKED_ROWS) &&
           (!search->is_limited || output->round_rows > rows_in_work_mem());
}

static void begin_nulls(Search *search, bool was_full)
{
    Output *output = search->output;
    const Ranking *best = search->group->best;
    RowSet rows;

    output->stage = STAGE_DONE;
    if (!search->returns_nulls || was_full || (best && ranking_worst(best)))
        return;
    output->stage = STAGE_NULLS;
    if (!search->query) {
        search_begin_sweep(search, &output->nulls);
        return;
    }
    row_set_init(&rows);
    list_index_rows(search->index, true, &rows);
    sweep_begin(&output->nulls, search->table, &rows);
}

/* Starts the next round or stage, once the latest round's rows have all been returned. */
static void advance(Search *search)
{
    Output *output = search->output;
    MemoryContext caller = MemoryContextSwitchTo(output->memory);

    if (!output->has_more) {
        begin_nulls(search, search->collector && collector_is_full(search->collector));
    } else {
        exclude_returned_rows(search);
        if (sorting_is_quicker(search))
            sort_remaining_rows(search);
        else
            run_round(search);
        /* A sweep counts only the rows that pass the filter, and an index counts them all. */
        if (search->sources & READ_INDEX)
            search->work->counts_hidden_rows |= !may_read_all_rows(search->table->relation);
        record_search(search->work);
    }
    if (search->is_cancelled)
        output->stage = STAGE_DONE;
    MemoryContextSwitchTo(caller);
}

static bool next_of_round(Output *output, FoundRow *row)
{
    if (output->ranked < output->ranked_end) {
        *row = (FoundRow){.id = output->ranked->id, .distance = output->ranked->distance};
        output->ranked++;
        return true;
    }
    if (output->ties == output->ties_end)
        return false;
    *row = (FoundRow){.id = row_word_take(output->ties), .distance = output->tie_distance};
    output->ties += output->ties->members == 0;
    return true;
}

static bool next_null(Search *search, FoundRow *row)
{
    *row = (FoundRow){.is_null = true};
    while (sweep_next(&search->output->nulls, &row->id))
        if (!search_skips(search, row->id) && search_test_row(search, row->id))
            return true;
    return false;
}

/* The row was visible when it was ranked, and the snapshot keeps it so. */
static void fetch_again(Search *search, uint64 id)
{
    if (!table_reader_fetch(search->table, id))
        elog(ERROR, "a ranked row of \"%s\" is no longer visible",
             RelationGetRelationName(search->table->relation));
}

bool search_next(Search *search, FoundRow *row)
{
    Output *output = search->output;

    while (output->stage == STAGE_ROUNDS && !next_of_round(output, row))
        advance(search);
    switch (output->stage) {
    case STAGE_ROUNDS:
        if (output->contents.is_wanted)
            fetch_again(search, row->id);
        return true;
    case STAGE_SORTED:
        if (!sorted_rows_next(output->sorted, row))
            break;
        if (output->contents.needs_header)
            fetch_again(search, row->id);
        return true;
    case STAGE_NULLS:
        if (next_null(search, row))
            return true;
        break;
    case STAGE_DONE:
        break;
    }
    output->stage = STAGE_DONE;
    return false;
}

void search_end(Search *search)
{
    Output *output = search->output;

    if (!output)
        return;
    if (output->sorted)
        sorted_rows_end(output->sorted);
    sweep_end(&output->nulls);
    table_reader_release(search->table);
    search->output = NULL;
}
