/* The k best rows so far. */
#ifndef SIMILARITY_CORE_BASE_RANKING_H
#define SIMILARITY_CORE_BASE_RANKING_H

#include "core/nmatch/nmatch.h"

/* Where a row stands in (tableoid, ctid) order, or whatever stands in for that. */
typedef struct RowPlace {
    uint64_t table;
    uint64_t row;
} RowPlace;

/* Compared field by field, except for `id`. Smaller is better. */
typedef struct Ranked {
    double distance;
    TieBreak tie;
    RowPlace place;
    uint64_t id; /* how the owner finds the row again */
} Ranked;

/* What happens to a row that is level with the k-th. */
typedef enum TieRule {
    TIES_SETTLED, /* the places differ, so there is none */
    TIES_KEPT,    /* it stays beside the k */
    TIES_DROPPED  /* an equal distance is not worth entering */
} TieRule;

typedef struct Ranking {
    int64_t k;
    TieRule rule;
    double threshold; /* no row beyond it can enter */
    int64_t count;
    int64_t capacity;
    Ranked *rows; /* a heap of the first k with the worst on top, then the kept ties */
} Ranking;

void ranking_init(Ranking *ranking, int64_t k, double threshold, TieRule rule);

static inline int compare_ranked(const void *a, const void *b)
{
    const Ranked *x = a;
    const Ranked *y = b;

    if (x->distance != y->distance)
        return THREE_WAY(x->distance, y->distance);
    if (x->tie.missing != y->tie.missing)
        return THREE_WAY(x->tie.missing, y->tie.missing);
    if (x->tie.sum != y->tie.sum)
        return THREE_WAY(x->tie.sum, y->tie.sum);
    if (x->place.table != y->place.table)
        return THREE_WAY(x->place.table, y->place.table);
    return THREE_WAY(x->place.row, y->place.row);
}

/* NULL until there are k rows. */
static inline const Ranked *ranking_worst(const Ranking *ranking)
{
    return ranking->count < ranking->k ? NULL : &ranking->rows[0];
}

static inline bool ranking_admits(const Ranking *ranking, const Ranked *row)
{
    return row->distance <= ranking->threshold &&
           (ranking->count < ranking->k ||
            compare_ranked(row, &ranking->rows[0]) < (ranking->rule == TIES_KEPT));
}

/* Only for a row that it admits. */
void ranking_add(Ranking *ranking, const Ranked *row);

/* Puts the rows best first, which ends the ranking. */
void ranking_sort(Ranking *ranking);

#endif
