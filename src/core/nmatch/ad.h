/*
 * The AD (ascending difference) algorithm of Zhang 2006. It reads the attributes, which are the
 * single values of all rows, in ascending order of their difference from the query. A row that has
 * appeared n times has then reached its n-match difference.
 *
 * The original draws one attribute at a time from a heap. This code reads the same attributes in
 * batches, each about an eighth as large as all earlier ones together.
 */
#ifndef SIMILARITY_CORE_NMATCH_AD_H
#define SIMILARITY_CORE_NMATCH_AD_H

#include "core/nmatch/match_levels.h"

/*
 * Lists of (difference, row) by ascending difference. Every attribute that is not missing is in
 * exactly one of them. A difference may be underestimated, but never overestimated.
 */
typedef struct SortedLists SortedLists;
struct SortedLists {
    int count;
    uint32_t rows;
    /*
     * Returns the difference of the entry `ahead` places after the next, or infinity if the list is
     * exhausted. The result may be an estimate unless `ahead` is 0.
     */
    double (*peek)(SortedLists *lists, int list, int ahead);
    /* Consumes some of the entries within the radius, and returns how many: 0 if none is left. */
    int (*take)(SortedLists *lists, int list, double radius, const uint32_t **rows);
};

typedef void RowCallback(uint32_t row, void *context);

typedef struct AdSearch {
    SortedLists *lists;
    int16_t *appearances; /* by row; negative once the row has been reported */
    double stride;        /* how many entries a batch takes from the densest list */
    bool has_large_batches;
    double batch_radius; /* the largest difference in the batch; below `frontier` once it is read */
    uint64_t batch_start; /* `attributes_read` when the batch began */
    uint64_t attributes_read;
    double frontier; /* the least unread difference, and so a lower bound for unreported rows */
} AdSearch;

/*
 * With `has_large_batches`, batches start larger and grow faster. That suits a search with a finite
 * threshold, which stops a batch before it reads too far.
 */
void ad_begin(AdSearch *search, SortedLists *lists, bool has_large_batches);
void ad_end(AdSearch *search);

/*
 * Reads to the end of a batch, or up to the difference `most` if that comes first. Reports each row
 * once, when it has appeared n times. n may rise between calls, and the batch boundaries depend on
 * neither n nor `most`. When the lists are exhausted, the frontier is infinite.
 */
void ad_advance(AdSearch *search, int n, double most, RowCallback *report, void *context);

/* Reports the rows that remain when the lists are exhausted: those with fewer than n values. */
void ad_report_rest(AdSearch *search, RowCallback *report, void *context);

/*
 * Reports rows until the levels up to n1 are final, that is, until their thresholds are below the
 * frontier. `report` lowers the thresholds by entering rows. During a report, *batch_from is a
 * lower bound of the row's difference at every level that is not yet final.
 *
 * Returns the number of attributes read, which is no more than level n1 alone would need.
 */
uint64_t ad_search(SortedLists *lists, const MatchLevels *levels, int n1, RowCallback *report,
                   void *context, double *batch_from);

#endif
