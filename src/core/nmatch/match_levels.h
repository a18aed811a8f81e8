/* The k-n-match answers for every n of a range, collected in one pass over the rows. */
#ifndef SIMILARITY_CORE_NMATCH_MATCH_LEVELS_H
#define SIMILARITY_CORE_NMATCH_MATCH_LEVELS_H

#include "core/base/ranking.h"
#include "core/nmatch/nmatch.h"

typedef struct MatchLevels {
    int dimensions;
    int n0;
    int n1;
    Ranking *rankings; /* by n - n0 */
    double *sorted;    /* working space */
} MatchLevels;

void match_levels_init(MatchLevels *levels, int dimensions, int n0, int n1, int64_t k,
                       double threshold, TieRule rule);

static inline Ranking *level_ranking(const MatchLevels *levels, int n)
{
    return &levels->rankings[n - levels->n0];
}

/*
 * The greatest n at which a row with these differences would enter; less than n0 if none. It only
 * counts differences. Given lower bounds of them, it errs upwards. Fills in the row's tie break.
 */
int match_levels_highest(const MatchLevels *levels, const double *differences, Ranked *row);

static inline bool match_levels_may_enter(const MatchLevels *levels, const double *differences)
{
    return match_levels_highest(levels, differences, &(Ranked){0}) >= levels->n0;
}

/* The same rankings, without those below n0. */
static inline MatchLevels match_levels_from(const MatchLevels *levels, int n0)
{
    return (MatchLevels){.dimensions = levels->dimensions,
                         .n0 = n0,
                         .n1 = levels->n1,
                         .rankings = level_ranking(levels, n0),
                         .sorted = levels->sorted};
}

/* Enters the row wherever it ranks up to level `highest`; false if nowhere. */
bool match_levels_enter(MatchLevels *levels, const double *differences, Ranked row, int highest);

typedef struct FrequentRow {
    Ranked row; /* with distance 0 */
    int frequency;
} FrequentRow;

/* Returns each row of the rankings once, the most frequent first. */
FrequentRow *match_levels_by_frequency(const MatchLevels *levels, int64_t *count);

#endif
