/*
 * The k-n-match answers for every n from n0 to n1, collected in one pass over the rows. Level n is
 * the ranking of the k rows with the least n-match difference.
 */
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
    assert(n >= levels->n0 && n <= levels->n1);
    return &levels->rankings[n - levels->n0];
}

/*
 * Returns the highest level that a row with these differences would enter, or less than n0 if there
 * is none. It counts the differences within each threshold, which is cheaper than sorting them.
 * Given lower bounds of the differences, the result is never too low. If it finds a level, it has
 * filled the row's tie breakers.
 */
int match_levels_highest(const MatchLevels *levels, const double *differences, Ranked *row);

static inline bool match_levels_may_enter(const MatchLevels *levels, const double *differences)
{
    return match_levels_highest(levels, differences, &(Ranked) {}) >= levels->n0;
}

/* Returns a view of the levels from n0 up, which shares their rankings. */
static inline MatchLevels match_levels_from(const MatchLevels *levels, int n0)
{
    return (MatchLevels) {.dimensions = levels->dimensions,
                          .n0 = n0,
                          .n1 = levels->n1,
                          .rankings = level_ranking(levels, n0),
                          .sorted = levels->sorted};
}

/* Offers the row to each level up to `highest`, and returns whether any level took it. */
bool match_levels_enter(MatchLevels *levels, const double *differences, Ranked row, int highest);

typedef struct FrequentRow {
    Ranked row; /* with distance 0 */
    int frequency;
} FrequentRow;

/* Returns each ranked row once, ordered by the number of levels that hold it, descending. */
FrequentRow *match_levels_by_frequency(const MatchLevels *levels, int64_t *count);

#endif
