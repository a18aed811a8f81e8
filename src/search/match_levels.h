/* The k-n-match answers for every n of a range, collected in one pass over the rows. */
#ifndef SIMILARITY_SEARCH_MATCH_LEVELS_H
#define SIMILARITY_SEARCH_MATCH_LEVELS_H

#include "search/ranking.h"

typedef struct MatchLevels {
    int dimensions;
    int n0;
    int n1;
    Ranking *rankings; /* by n - n0 */
    double *sorted;    /* working space */
} MatchLevels;

void match_levels_init(MatchLevels *levels, int dimensions, int k, int n0, int n1);

static inline Ranking *level_ranking(const MatchLevels *levels, int n)
{
    return &levels->rankings[n - levels->n0];
}

/*
 * Enters a row, of which `row` has the place and number, wherever it ranks; false if nowhere.
 * With `use_limits` it sorts the differences only if counting them cannot rule the row out.
 */
bool match_levels_offer(MatchLevels *levels, const double *differences, Ranked row, bool use_limits,
                        SearchWork *work);

/* The k rows that are in most answers, best first, each with minus its frequency as distance. */
Ranked *match_levels_most_frequent(MatchLevels *levels, int64 *count);

#endif
