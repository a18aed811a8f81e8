/* k-n-match over the segments of an index: by AD, by the VA-file, or by whichever is cheaper. */
#ifndef SIMILARITY_CORE_COLUMN_SEARCH_H
#define SIMILARITY_CORE_COLUMN_SEARCH_H

#include "core/ad.h"
#include "core/column_filter.h"
#include "core/work.h"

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
    RowCallback *refine; /* enters the row's true differences; it may use the stream */
    void *context;

    /* The segment being searched */
    Stream *stream;
    ColumnShape shape;
    ColumnInfo *info;
    bool has_filter;
    uint64_t *refined; /* a bit a row */
    int64_t reported;
    double batch_from; /* what AD reports now has at least this difference */

    ColumnFilter filter;
    double *bounds;
    double tied; /* how many of a row's values equal the query's, on average; NaN until known */
    bool used_ad;
    bool used_scan;
} ColumnSearch;

void column_search_begin(ColumnSearch *search);

/* Refines, once each, every row of the segment that may enter a level. */
void column_search_segment(ColumnSearch *search, Stream *stream, const ColumnShape *shape);

#endif
