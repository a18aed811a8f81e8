/*
 * The leader's side of a parallel search. How long a search takes depends on the query and the data
 * far more than a planner can know, so workers are launched in the middle of it, once it is slow.
 */
#ifndef SIMILARITY_INDEX_SCAN_PARALLEL_H
#define SIMILARITY_INDEX_SCAN_PARALLEL_H

#include "index/scan/job.h"
#include "index/workers.h"

static inline bool may_launch_workers(const Search *search)
{
    return search->spec && search->group->max_workers > 0 && !search->group->team &&
           workers_are_available();
}

/*
 * Whether the rest of the search is long enough to gain from workers. It must be called before each
 * item, because it measures their pace.
 */
bool workers_would_pay(const Search *search, Progress *progress, int64 items_left);

/*
 * The number of the next item of the phase that this backend is to do, or `end` if there is none.
 * In the leader it launches workers once they would pay.
 */
int64 next_item(Search *search, Phase phase, Progress *progress, int64 end);

/* Launches workers for the rest of the current round, and for the group's later searches. */
void parallel_launch(Search *search);

/* If workers were launched during an earlier search of the group, joins them at this one. */
void parallel_join(Search *search);

/* Merges the workers' rows into the search's. Returns false if part of the pass is left undone. */
bool parallel_collect(Search *search);

/* Waits for the group's workers to exit, if it has any. */
void parallel_finish(SearchGroup *group);

#endif
