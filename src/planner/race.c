#include "planner/race.h"

#include "index/workers.h"
#include "types/sort.h"

/* The ordered plan first runs alone for so many seconds, within which most searches end. */
#define HEAD_START 1e-3

/*
 * The head start is at least a small share of the second plan's estimated time, and at least its
 * estimated time to the first row, during which it cannot be interrupted.
 */
#define SECONDS_PER_COST 2e-6
#define HEAD_START_SHARE (1.0 / 16)

static Tuplesortstate *begin_sort(PlanState *plan)
{
    TupleDesc columns = ExecGetResultType(plan);

    return begin_float8_sort(columns, (AttrNumber) columns->natts);
}

static void read_fallback_row(Race *race)
{
    TupleTableSlot *slot = ExecProcNode(race->fallback);

    race->fallback_is_done = TupIsNull(slot);
    if (race->fallback_is_done)
        return;

    Ranked row = {.distance = row_distance(slot)};
    Ranking *best = &race->fallback_best;

    if (isnan(row.distance) ? !ranking_worst(best) : row.distance <= best->threshold)
        tuplesort_puttupleslot(race->fallback_rows, slot);
    ranking_offer(best, &row);
}

bool race_take_turn(Race *race)
{
    const Plan *plan = race->fallback->plan;
    double ordered_seconds = seconds_since(race->started) - race->fallback_seconds;
    double head_start =
        Max(HEAD_START,
            SECONDS_PER_COST * Max(plan->startup_cost, HEAD_START_SHARE * plan->total_cost));

    if (ordered_seconds < head_start)
        return true;

    /* The caller's memory may be gone before the plan's next turn. */
    MemoryContext caller = MemoryContextSwitchTo(race->fallback->state->es_query_cxt);

    while (!race->fallback_is_done && race->fallback_seconds < ordered_seconds) {
        read_fallback_row(race);
        race->fallback_seconds = seconds_since(race->started) - ordered_seconds;
    }
    MemoryContextSwitchTo(caller);
    return !race->fallback_is_done;
}

Tuplesortstate *race_run(Race *race, PlanState *ordered, PlanState *fallback, RowLimit limit)
{
    MemoryContext caller = MemoryContextSwitchTo(race->memory);

    *race = (Race){.memory = race->memory,
                   .ordered_rows = begin_sort(ordered),
                   .fallback = fallback,
                   .fallback_rows = begin_sort(fallback)};
    ranking_init(&race->fallback_best, limit.k, INFINITY,
                 limit.keeps_ties ? TIES_BROKEN : TIES_DROPPED);
    MemoryContextSwitchTo(caller);
    INSTR_TIME_SET_CURRENT(race->started);
    while (!limit_is_reached(&limit) && !race->fallback_is_done) {
        TupleTableSlot *slot = ExecProcNode(ordered);

        if (TupIsNull(slot) || !limit_takes(&limit, slot))
            break;
        tuplesort_puttupleslot(race->ordered_rows, slot);
    }

    Tuplesortstate *winner = race->fallback_is_done ? race->fallback_rows : race->ordered_rows;

    tuplesort_end(race->fallback_is_done ? race->ordered_rows : race->fallback_rows);
    tuplesort_performsort(winner);
    return winner;
}
