/* The k best rows seen so far. */
#ifndef SIMILARITY_CORE_BASE_RANKING_H
#define SIMILARITY_CORE_BASE_RANKING_H

#include "core/base/row_set.h"

/* Where a row stands in (tableoid, ctid) order, or in whatever order replaces that for a view. */
typedef struct RowPlace {
    uint64_t table;
    uint64_t row;
} RowPlace;

#define TIE_BREAKERS 2

/* Rows are compared field by field, except for `id`. Smaller is better. */
typedef struct Ranked {
    double distance;
    double tie_breakers[TIE_BREAKERS]; /* zeros, unless the measure has its own rule for ties */
    RowPlace place;
    uint64_t id; /* how the owner finds the row again */
} Ranked;

/* What happens to a row at the same distance as the k-th. */
typedef enum TieRule {
    TIES_BROKEN, /* the other fields decide whether it takes the k-th row's position */
    TIES_KEPT,   /* it is kept beside the k rows */
    TIES_DROPPED /* it is turned away, since any k of the tied rows will do */
} TieRule;

typedef struct Ranking {
    int64_t k;
    TieRule rule;
    double threshold; /* no row at a greater distance can enter */
    int64_t count;
    int64_t capacity;
    Ranked *rows; /* once there are k, a heap with the worst on top */
    RowSet ties;  /* for TIES_KEPT: the ids of the further rows at the worst distance */
} Ranking;

/* The ranking stays in the current memory context, even if it grows while another is current. */
void ranking_init(Ranking *ranking, int64_t k, double threshold, TieRule rule);

static inline int compare_ranked(const void *a, const void *b)
{
    const Ranked *x = a;
    const Ranked *y = b;

    if (x->distance != y->distance)
        return THREE_WAY(x->distance, y->distance);
    for (int i = 0; i < TIE_BREAKERS; i++)
        if (x->tie_breakers[i] != y->tie_breakers[i])
            return THREE_WAY(x->tie_breakers[i], y->tie_breakers[i]);
    if (x->place.table != y->place.table)
        return THREE_WAY(x->place.table, y->place.table);
    return THREE_WAY(x->place.row, y->place.row);
}

/* NULL until there are k rows. */
static inline const Ranked *ranking_worst(const Ranking *ranking)
{
    return ranking->count < ranking->k ? NULL : &ranking->rows[0];
}

/* The distance of the rows in `ties`, if there are any. */
static inline double ranking_tie_distance(const Ranking *ranking)
{
    return ranking->count < ranking->k ? 0 : ranking->rows[0].distance;
}

static inline bool ranking_admits(const Ranking *ranking, const Ranked *row)
{
    return row->distance <= ranking->threshold &&
           (ranking->count < ranking->k || ranking->rule == TIES_KEPT ||
            compare_ranked(row, &ranking->rows[0]) < 0);
}

/* The ranking must admit the row. */
void ranking_add(Ranking *ranking, const Ranked *row);

/* Adds the row if the ranking admits it, and returns whether it did. */
static inline bool ranking_offer(Ranking *ranking, const Ranked *row)
{
    bool is_admitted = ranking_admits(ranking, row);

    if (is_admitted)
        ranking_add(ranking, row);
    return is_admitted;
}

/* Lowers the threshold to one that is known from elsewhere, such as from another partition. */
static inline void ranking_tighten(Ranking *ranking, double threshold)
{
    ranking->threshold = min_double(ranking->threshold, threshold);
}

/* Adds the ids of all its rows, the kept ties included, to the set. */
void ranking_list_ids(const Ranking *ranking, RowSet *ids);

/* Puts the rows best first. No row may be added afterwards. */
void ranking_sort(Ranking *ranking);

#endif
