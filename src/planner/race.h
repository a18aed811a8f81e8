/*
 * Two plans for the first k rows of a join take turns, and the one that finishes first gives the
 * answer. So the join takes at most about twice as long as the better of them, whatever the
 * estimates. The fallback is what EXPLAIN calls the second plan.
 */
#ifndef SIMILARITY_PLANNER_RACE_H
#define SIMILARITY_PLANNER_RACE_H

#include "types/compat.h"

#include "executor/executor.h"
#include "utils/tuplesort.h"

#include "core/base/ranking.h"

/* The last column of a plan's rows is their distance, which this returns; NaN for a null. */
static inline double row_distance(TupleTableSlot *slot)
{
    bool is_null;
    Datum distance = slot_getattr(slot, slot->tts_tupleDescriptor->natts, &is_null);

    return is_null ? NAN : DatumGetFloat8(distance);
}

/* Counts rows that come by ascending distance, and tells where the wanted ones end. */
typedef struct RowLimit {
    int64 k;
    bool keeps_ties;
    int64 count;
    double last;
} RowLimit;

/* Whether no further row can be wanted, so that none has to be read. */
static inline bool limit_is_reached(const RowLimit *limit)
{
    return limit->count >= limit->k && !limit->keeps_ties;
}

static inline bool limit_takes(RowLimit *limit, TupleTableSlot *slot)
{
    double distance = row_distance(slot);

    if (limit->count >= limit->k && distance != limit->last &&
        !(isnan(distance) && isnan(limit->last)))
        return false;
    limit->count++;
    limit->last = distance;
    return true;
}

typedef struct Race {
    MemoryContext memory;
    instr_time started;
    Tuplesortstate *ordered_rows;

    PlanState *fallback;
    Tuplesortstate *fallback_rows;
    Ranking fallback_best; /* the distances of its best rows, to keep the others out of the sort */
    double fallback_seconds;
    bool fallback_is_done;
} Race;

/* Returns the winner's rows, sorted by distance. They begin with all that the limit takes. */
Tuplesortstate *race_run(Race *race, PlanState *ordered, PlanState *fallback, RowLimit limit);

/* The ordered plan's scans call this as they work. It returns false once that plan has lost. */
bool race_take_turn(Race *race);

#endif
