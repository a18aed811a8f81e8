#include "search/match_levels.h"

#include "core/host.h"
#include "core/simd.h"

void match_levels_init(MatchLevels *levels, int dimensions, int k, int n0, int n1)
{
    *levels = (MatchLevels){dimensions, n0, n1, palloc(sizeof(Ranking) * (n1 - n0 + 1)),
                            palloc(sizeof(double) * padded(dimensions))};
    for (int n = n0; n <= n1; n++)
        ranking_init(level_ranking(levels, n), k, INFINITY);
}

/* The greatest n for which the row may enter, or less than n0. Fills in its tie break if needed. */
static int highest_level(const MatchLevels *levels, const double *differences, Ranked *row)
{
    double counted_limit = NAN;
    int within = 0;
    int below = 0;
    int n = levels->n1;

    while (n >= levels->n0) {
        const Ranking *ranking = level_ranking(levels, n);

        if (ranking->limit != counted_limit) {
            within = kernels.count_within(differences, levels->dimensions, ranking->limit);
            /* The limits shrink with n, so no level above this count can take the row either. */
            if (within < n) {
                n = within;
                continue;
            }
            if (isnan(counted_limit))
                row->tie = nmatch_tie_break(differences, levels->dimensions);
            counted_limit = ranking->limit;
            below =
                kernels.count_within(differences, levels->dimensions, next_below(counted_limit));
        }
        row->distance = ranking->limit;
        if (below >= n || ranking_admits(ranking, row))
            break;
        n--;
    }
    return n;
}

static int compare_doubles(const void *a, const void *b)
{
    return THREE_WAY(*(const double *) a, *(const double *) b);
}

bool match_levels_offer(MatchLevels *levels, const double *differences, Ranked row, bool use_limits,
                        SearchWork *work)
{
    int highest = levels->n1;
    bool entered = false;

    if (use_limits)
        highest = highest_level(levels, differences, &row);
    else
        row.tie = nmatch_tie_break(differences, levels->dimensions);
    if (highest < levels->n0)
        return false;

    work->exact_distances++;
    memcpy(levels->sorted, differences, sizeof(double) * padded(levels->dimensions));
    if (highest > levels->n0)
        host_sort(levels->sorted, levels->dimensions, sizeof(double), compare_doubles);
    for (int n = levels->n0; n <= highest; n++) {
        row.distance = highest > levels->n0
                           ? levels->sorted[n - 1]
                           : kernels.nth_smallest(levels->sorted, levels->dimensions, n);
        if (ranking_admits(level_ranking(levels, n), &row)) {
            ranking_add(level_ranking(levels, n), &row);
            entered = true;
        }
    }
    return entered;
}

static int compare_stored(const void *a, const void *b)
{
    return THREE_WAY(((const Ranked *) a)->stored, ((const Ranked *) b)->stored);
}

Ranked *match_levels_most_frequent(MatchLevels *levels, int64 *count)
{
    int64 each = levels->rankings[0].count;
    Ranked *rows = host_alloc(sizeof(Ranked) * each * (levels->n1 - levels->n0 + 1));
    Ranked *end = rows;
    int64 distinct = 0;

    for (int n = levels->n0; n <= levels->n1; n++)
        end = ranking_drain(level_ranking(levels, n), end);
    host_sort(rows, end - rows, sizeof(Ranked), compare_stored);
    for (const Ranked *row = rows; row < end; row++) {
        if (distinct == 0 || rows[distinct - 1].stored != row->stored) {
            rows[distinct] = *row;
            rows[distinct++].distance = 0;
        }
        rows[distinct - 1].distance--;
    }
    host_sort(rows, distinct, sizeof(Ranked), compare_ranked);
    *count = each;
    return rows;
}
