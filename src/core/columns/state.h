/* The state of a k-n-match search over segments, and the steps that AD and the scan share. */
#ifndef SIMILARITY_CORE_COLUMNS_STATE_H
#define SIMILARITY_CORE_COLUMNS_STATE_H

#include "core/base/work.h"
#include "core/columns/filter.h"
#include "core/columns/speculation.h"
#include "core/nmatch/ad.h"

typedef enum MatchMethod {
    MATCH_AUTO,
    MATCH_AD,
    MATCH_SCAN
} MatchMethod;

typedef struct ColumnSearch {
    /* Set by the caller */
    const NMatchQuery *query;
    MatchLevels *levels;
    MatchMethod method;
    double total_rows;
    SearchWork *work;
    RefineRow *refine; /* may use the stream, but must leave it on the current segment */
    /* For a segment without lists. It leaves the stream there too. */
    Record (*read_record)(int segment, uint32_t row, void *context);
    void *context;
    bool is_speculative; /* whether the scan may use `speculation` */

    /* The segment being searched */
    int segment;
    Stream *stream;
    ColumnShape shape;
    ColumnInfo *info;
    bool has_filter;
    uint64_t *settled; /* a bit for each row that is refined already, or is to be skipped */
    int64_t reported;  /* rows that AD has reported in this segment */
    double batch_from; /* a lower bound of the difference of the rows that AD is reporting */

    ColumnFilter filter;
    double *least; /* bounds of a row's differences */
    double *most;
    double *quantiles; /* by dimension: the query's relative position in the last segment */
    Speculation speculation;
    double tied; /* how many of a row's values equal the query's, on average; NaN until known */
    double in_radius;    /* how many are within the initial threshold, on average */
    bool has_failed;     /* a speculative threshold failed verification */
    int64_t passed_rows; /* counts the rows that pass the filter; the caller may reset it */
    bool used_ad;
    bool used_scan;
} ColumnSearch;

static inline bool column_has_lists(const ColumnSearch *search)
{
    return search->info[0].list_at != 0;
}

/* Returns whether a row's bounds let it enter a level, and leaves them in `least` and `most`. */
bool column_bounds_admit(ColumnSearch *search, const MatchLevels *levels, uint32_t row);

void column_load_filter(ColumnSearch *search);
void column_refine(ColumnSearch *search, uint32_t row);

/* Refines the deferred rows and sets `has_failed`. The search goes on with exact thresholds. */
void column_end_speculation(ColumnSearch *search);

#endif
