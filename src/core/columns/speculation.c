#include "core/columns/speculation.h"

#include "core/base/host.h"

#define MAX_DEFERRED_BYTES ((size_t) 1 << 20)

/*
 * Most rows that ever enter a ranking do so early, while its threshold is loose. To keep them out,
 * the speculative rankings are short for this share of the table.
 */
#define EARLY_SHARE (1.0 / 24)

typedef struct Deferred {
    int n0;
    int segment;
    uint32_t row;
    double least[];
} Deferred;

static size_t deferred_size(const Speculation *speculation)
{
    return sizeof(Deferred) + sizeof(double) * padded(speculation->levels.dimensions);
}

/* The full length is a little over k, so that a few dead rows do not fail the verification. */
static int64_t full_length(const Speculation *speculation)
{
    int64_t k = speculation->exact->rankings[0].k;

    return k + k / 16 + 2;
}

void speculation_begin(Speculation *speculation, const MatchLevels *exact, double total_rows,
                       double first_rows)
{
    /* A segment's nearest rows are read first, so the whole first segment counts as early. */
    double share = max_double(first_rows / max_double(total_rows, 1), EARLY_SHARE);
    double expected = (double) exact->rankings[0].k * share;

    *speculation = (Speculation){.exact = exact, .early_rows = total_rows * EARLY_SHARE};

    /*
     * If the table is in random order, the early rows hold more answers than this about once in a
     * thousand searches.
     */
    int64_t early_length = (int64_t) min_double(expected + 3.5 * sqrt(expected) + 2,
                                                (double) full_length(speculation));

    match_levels_init(&speculation->levels, exact->dimensions, exact->n0, exact->n1, early_length,
                      INFINITY, exact->rankings[0].rule);
    for (int n = exact->n0; n <= exact->n1; n++)
        level_ranking(&speculation->levels, n)->threshold = level_ranking(exact, n)->threshold;
}

void speculation_advance(Speculation *speculation, int rows)
{
    if (speculation->early_rows < 0)
        return;
    speculation->early_rows -= rows;
    if (speculation->early_rows >= 0 ||
        speculation->levels.rankings[0].k == full_length(speculation))
        return;
    for (int n = speculation->levels.n0; n <= speculation->levels.n1; n++) {
        Ranking *ranking = level_ranking(&speculation->levels, n);
        Ranking old = *ranking;

        ranking_init(ranking, full_length(speculation), INFINITY, old.rule);
        /* Copies of the worst row fill the new places, so that the threshold stays. */
        for (int64_t i = 0; i < (ranking_worst(&old) ? ranking->k : old.count); i++)
            ranking_add(ranking, &old.rows[i < old.k ? i : 0]);
        ranking_tighten(ranking, old.threshold);
        host_free(old.rows);
    }
}

bool speculation_defer(Speculation *speculation, int n0, int segment, uint32_t row,
                       const double *least, const double *most)
{
    MatchLevels levels = match_levels_from(&speculation->levels, n0);
    Deferred *deferred = bytes_extend(&speculation->deferred, deferred_size(speculation));
    /* The row's RowPlace is not known yet, so give it one that loses every tie. */
    Ranked ranked = {.place = {.table = UINT64_MAX, .row = UINT64_MAX}};
    int highest = match_levels_highest(&levels, most, &ranked);

    *deferred = (Deferred){.n0 = n0, .segment = segment, .row = row};
    memcpy(deferred->least, least, deferred_size(speculation) - sizeof(Deferred));
    if (highest >= n0)
        match_levels_enter(&levels, most, ranked, highest);
    return speculation->deferred.size < MAX_DEFERRED_BYTES;
}

/*
 * Returns whether the exact ranking is at least as tight as the speculative one. `speculative` is
 * the worst row of the latter, or NULL if it never filled and so rejected nothing.
 */
static bool is_verified(const Ranking *exact, const Ranked *speculative)
{
    if (!speculative)
        return true;
    if (!ranking_worst(exact))
        return false;
    return exact->rule == TIES_BROKEN ? compare_ranked(ranking_worst(exact), speculative) <= 0
                                      : ranking_worst(exact)->distance <= speculative->distance;
}

bool speculation_verify(Speculation *speculation, RefineRow *refine, void *context)
{
    bool all_verified = true;

    /* TIES_DROPPED puts a threshold just below the worst row, but that row must be refined too. */
    for (int n = speculation->levels.n0; n <= speculation->levels.n1; n++) {
        Ranking *ranking = level_ranking(&speculation->levels, n);

        if (ranking_worst(ranking))
            ranking->threshold = ranking_worst(ranking)->distance;
    }
    /*
     * Refine the latest rows first: they passed the lowest thresholds, so they are the likeliest
     * answers.
     */
    while (speculation->deferred.size > 0) {
        speculation->deferred.size -= deferred_size(speculation);

        const Deferred *row =
            (const Deferred *) (speculation->deferred.data + speculation->deferred.size);
        MatchLevels speculative = match_levels_from(&speculation->levels, row->n0);
        MatchLevels exact = match_levels_from(speculation->exact, row->n0);

        if (match_levels_may_enter(&speculative, row->least) &&
            match_levels_may_enter(&exact, row->least))
            refine(row->segment, row->row, context);
    }
    for (int n = speculation->levels.n0; n <= speculation->levels.n1; n++)
        all_verified &= is_verified(level_ranking(speculation->exact, n),
                                    ranking_worst(level_ranking(&speculation->levels, n)));
    return all_verified;
}
