/*
 * The AD algorithm (Zhang 2006): read the attributes in ascending difference from the query, and a
 * row that has appeared n times is an n-match. The talk draws one attribute at a time from a heap;
 * this reads the same sequence in batches, each about an eighth of all before it.
 */
#ifndef SIMILARITY_CORE_NMATCH_AD_H
#define SIMILARITY_CORE_NMATCH_AD_H

#include "core/nmatch/match_levels.h"

/*
 * Lists of (difference, row) in ascending difference, which between them hold each attribute that
 * is not missing once. A difference may be too small, never too large.
 */
typedef struct SortedLists SortedLists;
struct SortedLists {
    int count;
    uint32_t rows;
    /* The difference `ahead` entries after the next, or as far as is at hand; infinity at the end
     */
    double (*peek)(SortedLists *lists, int list, int ahead);
    /* Consumes some of the entries within the radius and returns how many; 0 if none is left. */
    int (*take)(SortedLists *lists, int list, double radius, const uint32_t **rows);
};

typedef void RowCallback(uint32_t row, void *context);

typedef struct AdSearch {
    SortedLists *lists;
    int16_t *appearances; /* negative once the row has been reported */
    double stride;        /* entries of the densest list in a batch */
    bool has_large_batches;
    double batch_radius;  /* below the frontier between batches */
    uint64_t batch_start; /* attributes read before it */
    uint64_t attributes_read;
    double frontier; /* no unread attribute is nearer, so no unreported row is either */
} AdSearch;

/* With `has_large_batches` batches start larger and double, for when a threshold will stop them in
 * time.
 */
void ad_begin(AdSearch *search, SortedLists *lists, bool has_large_batches);
void ad_end(AdSearch *search);

/*
 * Reads on to the end of a batch or to `most`, and reports, once each, the rows that have now
 * appeared n times. Between calls n may rise; the batches depend on neither. When the lists run out
 * the frontier is infinite.
 */
void ad_advance(AdSearch *search, int n, double most, RowCallback *report, void *context);

/* Reports the other rows: those with fewer than n values to compare. */
void ad_report_rest(AdSearch *search, RowCallback *report, void *context);

/*
 * Reports rows until the levels up to n1 are settled, which `report` brings about by entering them.
 * Returns the attributes read, no more than if n0 were n1. During a report, *batch_from is the
 * least that the row's difference can be at any level not yet settled.
 */
uint64_t ad_search(SortedLists *lists, const MatchLevels *levels, int n1, RowCallback *report,
                   void *context, double *batch_from);

#endif
