#include "core/columns/speculation.h"

#include "core/base/host.h"

#define MOST_DEFERRED_BYTES ((size_t) 1 << 20)

/* Most rows that ever rank are among the first. A short ranking keeps them out. */
#define EARLY_SHARE (1.0 / 24)

typedef struct Deferred {
    int n0;
    int segment;
    uint32_t row;
    double least[];
} Deferred;

static size_t deferred_size(const Hopes *hopes)
{
    return sizeof(Deferred) + sizeof(double) * padded(hopes->levels.dimensions);
}

/* A few more than k, so that a few dead rows among the best do no harm. */
static int64_t full_length(const Hopes *hopes)
{
    int64_t k = hopes->truth->rankings[0].k;

    return k + k / 16 + 2;
}

void hopes_init(Hopes *hopes, const MatchLevels *truth, double total_rows, double first_rows)
{
    /* Within a segment the nearest rows come first, so the guess is about whole segments. */
    double share = max_double(first_rows / max_double(total_rows, 1), EARLY_SHARE);
    double expected = (double) truth->rankings[0].k * share;

    *hopes = (Hopes){truth, .early_rows = total_rows * EARLY_SHARE};

    /* In a table in no order, they hold this many answers once in a thousand times. */
    int64_t early_length =
        (int64_t) min_double(expected + 3.5 * sqrt(expected) + 2, (double) full_length(hopes));

    match_levels_init(&hopes->levels, truth->dimensions, truth->n0, truth->n1, early_length,
                      INFINITY, truth->rankings[0].rule);
    for (int n = truth->n0; n <= truth->n1; n++)
        level_ranking(&hopes->levels, n)->limit = level_ranking(truth, n)->limit;
}

void hopes_advance(Hopes *hopes, int rows)
{
    if (hopes->early_rows < 0 || (hopes->early_rows -= rows) >= 0 ||
        hopes->levels.rankings[0].k == full_length(hopes))
        return;
    for (int n = hopes->levels.n0; n <= hopes->levels.n1; n++) {
        Ranking *ranking = level_ranking(&hopes->levels, n);
        Ranking old = *ranking;

        ranking_init(ranking, full_length(hopes), old.limit, old.rule);
        /* Copies of the worst row fill the new places, so that the limit stays. */
        for (int64_t i = 0; i < (ranking_worst(&old) ? ranking->k : old.count); i++)
            ranking_add(ranking, &old.rows[i < old.k ? i : 0]);
        host_free(old.rows);
    }
}

bool hopes_defer(Hopes *hopes, int n0, int segment, uint32_t row, const double *least,
                 const double *most)
{
    MatchLevels levels = match_levels_from(&hopes->levels, n0);
    Deferred *deferred = bytes_extend(&hopes->deferred, deferred_size(hopes));
    Ranked ranked = {0};
    int highest = match_levels_highest(&levels, most, &ranked);

    *deferred = (Deferred){n0, segment, row};
    memcpy(deferred->least, least, deferred_size(hopes) - sizeof(Deferred));
    if (highest >= n0)
        match_levels_enter(&levels, most, ranked, highest);
    return hopes->deferred.size < MOST_DEFERRED_BYTES;
}

/* Whether the truth is at least as tight as a limit that rows were turned away by. */
static bool came_true(const Ranking *truth, const Ranked *hoped)
{
    if (!hoped)
        return true;
    return ranking_worst(truth) &&
           (!ranking_admits(truth, hoped) || compare_ranked(hoped, ranking_worst(truth)) >= 0);
}

bool hopes_settle(Hopes *hopes, RefineRow *refine, void *context)
{
    bool all_true = true;

    /* The rows that set the limits must pass them. */
    for (int n = hopes->levels.n0; n <= hopes->levels.n1; n++) {
        Ranking *ranking = level_ranking(&hopes->levels, n);

        ranking->rule = TIES_KEPT;
        if (ranking_worst(ranking))
            ranking->limit = ranking_worst(ranking)->distance;
    }
    /* The latest had to pass the lowest limits, so they are the likeliest answers. */
    while (hopes->deferred.size > 0) {
        hopes->deferred.size -= deferred_size(hopes);

        const Deferred *row = (const Deferred *) (hopes->deferred.data + hopes->deferred.size);
        MatchLevels hoped = match_levels_from(&hopes->levels, row->n0);
        MatchLevels truth = match_levels_from(hopes->truth, row->n0);

        if (match_levels_may_enter(&hoped, row->least) &&
            match_levels_may_enter(&truth, row->least))
            refine(row->segment, row->row, context);
    }
    for (int n = hopes->levels.n0; n <= hopes->levels.n1; n++)
        all_true &= came_true(level_ranking(hopes->truth, n),
                              ranking_worst(level_ranking(&hopes->levels, n)));
    return all_true;
}
