#include "core/nmatch/match_levels.h"

#include "core/base/host.h"
#include "core/base/simd.h"

void match_levels_init(MatchLevels *levels, int dimensions, int n0, int n1, int64_t k,
                       double threshold, TieRule rule)
{
    assert(1 <= n0 && n0 <= n1 && n1 <= dimensions);
    *levels = (MatchLevels){.dimensions = dimensions,
                            .n0 = n0,
                            .n1 = n1,
                            .rankings = host_alloc(sizeof(Ranking) * (n1 - n0 + 1)),
                            .sorted = host_alloc(sizeof(double) * padded(dimensions))};
    for (int n = n0; n <= n1; n++)
        ranking_init(level_ranking(levels, n), k, threshold, rule);
}

int match_levels_highest(const MatchLevels *levels, const double *differences, Ranked *row)
{
    double counted_threshold = NAN;
    int within = 0;
    int below = 0;
    int n = levels->n1;

    while (n >= levels->n0) {
        const Ranking *ranking = level_ranking(levels, n);

        if (ranking->threshold != counted_threshold) {
            within = kernels.count_within(differences, levels->dimensions, ranking->threshold);
            /*
             * Lower levels have thresholds that are no larger, so the row cannot enter any level
             * above `within` either.
             */
            if (within < n) {
                n = within;
                continue;
            }
            if (isnan(counted_threshold))
                nmatch_tie_breakers(differences, levels->dimensions, row->tie_breakers);
            counted_threshold = ranking->threshold;
            below = kernels.count_within(differences, levels->dimensions,
                                         next_below(counted_threshold));
        }
        row->distance = ranking->threshold;
        if (below >= n || ranking_admits(ranking, row))
            break;
        /* Below a level with threshold zero all are zero, and ties are no easier to win. */
        n = ranking->threshold == 0 ? 0 : n - 1;
    }
    return n;
}

/* With boolean features most differences are zero, so only the positive ones are sorted. */
static void sort_differences(MatchLevels *levels, const double *differences)
{
    double positive[MAX_DIMENSIONS + MAX_LANES];
    int count = 0;

    for (int k = 0; k < levels->dimensions; k++) {
        positive[count] = differences[k];
        count += differences[k] > 0;
    }
    for (int k = count; k < padded(count); k++)
        positive[k] = INFINITY;
    memset(levels->sorted, 0, sizeof(double) * (levels->dimensions - count));
    kernels.sort_doubles(positive, count, levels->sorted + levels->dimensions - count);
}

bool match_levels_enter(MatchLevels *levels, const double *differences, Ranked row, int highest)
{
    int dimensions = levels->dimensions;
    bool entered = false;

    assert(highest >= levels->n0 && highest <= levels->n1);
    if (highest > levels->n0) {
        sort_differences(levels, differences);
    } else {
        memcpy(levels->sorted, differences, sizeof(double) * padded(dimensions));
        levels->sorted[highest - 1] = kernels.nth_smallest(levels->sorted, dimensions, highest);
    }
    for (int n = highest; n >= levels->n0; n--) {
        Ranking *ranking = level_ranking(levels, n);

        row.distance = levels->sorted[n - 1];
        if (ranking_offer(ranking, &row)) {
            entered = true;
        } else if (row.distance == 0 && ranking->threshold == 0) {
            /* The row lost a tie at zero, and would lose to the same rows at every lower level. */
            break;
        }
    }
    return entered;
}

static int compare_ids(const void *a, const void *b)
{
    return THREE_WAY(((const FrequentRow *) a)->row.id, ((const FrequentRow *) b)->row.id);
}

static int compare_frequencies(const void *a, const void *b)
{
    const FrequentRow *x = a;
    const FrequentRow *y = b;

    return x->frequency != y->frequency ? THREE_WAY(y->frequency, x->frequency)
                                        : compare_ranked(&x->row, &y->row);
}

FrequentRow *match_levels_by_frequency(const MatchLevels *levels, int64_t *count)
{
    int64_t total = 0;
    int64_t distinct = 0;

    for (int n = levels->n0; n <= levels->n1; n++)
        total += level_ranking(levels, n)->count;

    FrequentRow *rows = host_alloc(sizeof(FrequentRow) * total);
    FrequentRow *end = rows;

    for (int n = levels->n0; n <= levels->n1; n++) {
        for (int64_t i = 0; i < level_ranking(levels, n)->count; i++, end++) {
            *end = (FrequentRow){.row = level_ranking(levels, n)->rows[i]};
            end->row.distance = 0;
        }
    }
    host_sort(rows, total, sizeof(FrequentRow), compare_ids);
    for (const FrequentRow *next = rows; next < end; next++) {
        if (distinct == 0 || rows[distinct - 1].row.id != next->row.id)
            rows[distinct++] = *next;
        rows[distinct - 1].frequency++;
    }
    host_sort(rows, distinct, sizeof(FrequentRow), compare_frequencies);
    *count = distinct;
    return rows;
}
