#include "index/scan/round.h"

#include "index/scan/parallel.h"
#include "index/scan/pass.h"

/* What a pass spends on each row that it returns, with the candidates that lose to it. */
#define RESULT_COST 1000.0

/* A large k is no reason to sweep unless a pass would cost more than this, in nanoseconds. */
#define SMALL_SWEEP_COST 1e6

void search_begin_sweep(Search *search, Sweep *sweep)
{
    const RowSet *rows = search_sweep_rows(search);
    RowSet indexed;

    search->sources |= rows ? READ_BITMAP : READ_TABLE;
    if (!search->work->method)
        search->work->method = "filter";
    if (!rows && !is_heap(search->table->relation)) {
        Assert(search->index);
        row_set_init(&indexed);
        list_index_rows(search->index, false, &indexed);
        rows = &indexed;
    }
    sweep_begin(sweep, search->table, rows);
}

static void rank_item(Search *search, Sweep *sweep)
{
    /* A pass has counted all rows already. */
    bool counts_rows = !(search->sources & READ_INDEX);
    Datum value;

    for (uint64 id; sweep_next(sweep, &id);) {
        if (search_take_row(search, id, &value) && value) {
            search->work->rows_filtered += counts_rows;
            search_rank_row(search, id, value, SCORE_WITH_BOUND, true);
        }
    }
}

/* An unordered sweep may stop between items, and goes on from there in the next round. */
static void sweep_table(Search *search)
{
    Progress progress = {};
    Sweep sweep;

    search_begin_sweep(search, &sweep);
    search->sweep_items = sweep.items;
    for (int64 item;
         !search_has_enough(search) && search_goes_on(search) &&
         (item = next_item(search, PHASE_SWEEP, &progress, sweep.items)) < sweep.items;) {
        if (search->job)
            job_synchronize(search);
        sweep_seek(&sweep, item);
        rank_item(search, &sweep);
    }
    sweep_end(&sweep);
}

/* Returns whether the pass was complete. If it was abandoned, the search now prefers a sweep. */
static bool pass_over_index(Search *search)
{
    PassResult result = pass_run(search);
    Job *job = search->job;

    /* If the leader may still build a bitmap, only the leader can decide on a sweep. */
    if (result == PASS_ABANDONED && (!search->is_worker || job->shares_sweep))
        search->prefers_sweep = true;
    if (result != PASS_COMPLETE && job)
        pg_atomic_fetch_or_u32(&job->flags, search->prefers_sweep && job->shares_sweep
                                                ? JOB_SWEEPING
                                                : JOB_INCOMPLETE);
    return result == PASS_COMPLETE;
}

static void start_sweeping(Search *search)
{
    /* A sweep that has begun cannot change its set of rows, so this is the last chance. */
    if (search->claims[PHASE_SWEEP] == 0 && !search->is_worker)
        search_consider_bitmap_for_sweep(search);
    if (search->job && !search->is_worker)
        pg_atomic_fetch_or_u32(&search->job->flags,
                               search->job->shares_sweep ? JOB_SWEEPING : JOB_INCOMPLETE);
    search_prepare_repeat(search);
    sweep_table(search);
}

static void begin_round(Search *search, int64 rows)
{
    SearchGoal goal = search->goal;
    const Ranking *best = search->group->best;

    goal.k = search->is_ordered ? rows : ALL_ROWS;
    search->most_rows = search->is_ordered ? ALL_ROWS : rows;
    search->collector = collector_create(search->query, &goal, search->work);
    for (int i = 0; best && i < goal.rankings; i++)
        ranking_tighten(&search->collector->rankings[i], best[i].threshold);
    search->is_repeating = false;
    row_set_init(&search->visited);
    search_reset_claims(search);
    if (search->is_ordered)
        search->claims[PHASE_SWEEP] = 0;
}

static bool sweep_is_quicker(Search *search, int64 rows)
{
    if (!search->index)
        return true;
    search_consider_bitmap(search, search->overhead);
    if (search->goal.method != 0)
        return false;
    return sweep_beats_masked_pass(search) ||
           (search->is_ordered &&
            RESULT_COST * (double) rows > Max(search_sweep_cost(search), SMALL_SWEEP_COST));
}

/* Returns whether every row has been looked at, as far as this backend can tell. */
static bool search_rows(Search *search)
{
    if (!search->prefers_sweep && pass_over_index(search))
        return true;
    if (search->prefers_sweep)
        start_sweeping(search);
    return search->prefers_sweep;
}

bool round_run(Search *search, int64 rows)
{
    begin_round(search, rows);
    parallel_join(search);
    search->prefers_sweep = search->prefers_sweep || sweep_is_quicker(search, rows);

    bool is_complete = search_rows(search);

    while (search->job) {
        /* A worker may give the index up after the leader has done its own part of the pass. */
        bool was_sweeping = search->prefers_sweep;
        Job *job = search->job;

        is_complete = parallel_collect(search) || was_sweeping;
        search->prefers_sweep |= job_is_sweeping(job);
        if (!is_complete && !search_has_enough(search)) {
            search_prepare_repeat(search);
            is_complete = search_rows(search);
        }
    }
    if (search->is_ordered)
        return collector_is_full(search->collector);
    return search->prefers_sweep ? search->claims[PHASE_SWEEP] < search->sweep_items : !is_complete;
}

void round_help(Search *search)
{
    Bytes candidates = search->shared_candidates;

    begin_round(search, search->is_ordered ? search->goal.k : search->job->most_rows);
    search->shared_candidates = candidates;
    search->prefers_sweep = !search->index || job_is_sweeping(search->job);
    search_rows(search);
}
