/* The k best rows so far. It holds their keys; a RowStore holds the rows. */
#ifndef SIMILARITY_SEARCH_RANKING_H
#define SIMILARITY_SEARCH_RANKING_H

#include "search/rows.h"

#include "lib/pairingheap.h"

#include "core/nmatch.h"

/* Compared field by field, except for `stored`. Smaller is better. */
typedef struct Ranked {
    double distance;
    TieBreak tie;
    RowPlace place;
    int64 stored; /* the row's number in the store */
} Ranked;

typedef struct Ranking {
    int64 k;
    int64 count;
    double limit; /* no row beyond it can enter */
    pairingheap *worst_first;
    MemoryContext memory;
} Ranking;

void ranking_init(Ranking *ranking, int64 k, double limit);

int compare_ranked(const void *a, const void *b);

/* NULL until there are k rows. */
const Ranked *ranking_worst(const Ranking *ranking);

bool ranking_admits(const Ranking *ranking, const Ranked *row);
void ranking_add(Ranking *ranking, const Ranked *row);

/* Empties the ranking into `rows`, best first, and returns the end of them. */
Ranked *ranking_drain(Ranking *ranking, Ranked *rows);

#endif
