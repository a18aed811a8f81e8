/* What the codes of a segment tell about a query: bounds of differences, and the scan's filter. */
#ifndef SIMILARITY_CORE_COLUMNS_FILTER_H
#define SIMILARITY_CORE_COLUMNS_FILTER_H

#include "core/columns/columns.h"
#include "core/nmatch/match_levels.h"

/* Codes from `first` to before `first + width`, each byte repeated four times. */
typedef struct CodeRange {
    uint32_t first;
    uint32_t width;
} CodeRange;

/*
 * A row passes if at least n of its codes are in the `within` ranges, unless it could at best tie
 * (fewer than n are in the `below` ranges) and its sum is above `most_sum`.
 */
typedef struct CodeTest {
    int n;
    double threshold; /* that the ranges were made for */
    bool has_ties;
    int most_sum; /* 255 lets every tie pass */
    CodeRange *within;
    CodeRange *below;
} CodeTest;

#define MAX_CODE_TESTS 64

/* A row passes if it passes any test. They come by ascending n and threshold. */
typedef struct CodeFilter {
    int dimensions;
    int test_count;
    const char *ahead; /* to prefetch, or NULL */
    CodeTest tests[MAX_CODE_TESTS];
    uint8_t *tests_up_to; /* by count: how many tests have an n of at most that */
    uint8_t (*terms)[16]; /* of the sum, by dimension and the upper four bits of the code */
} CodeFilter;

/* How far the values of one dimension's cells can be from the query. */
typedef struct CellGaps {
    int cells;
    int shift;
    int nearest;   /* the least gaps fall up to this cell and rise after it */
    double *least; /* by cell, then infinity for a missing value */
    double *most;
} CellGaps;

typedef struct ColumnFilter {
    int dimensions;
    int unknown; /* dimensions that every row lacks, or the query does */
    CellGaps *gaps;
    uint8_t *nearest_codes; /* by dimension: that of the least gap */
    CodeFilter codes;
    int most_tests;
    CodeRange *ranges;
    Bytes values;         /* of the gaps */
    double sum_threshold; /* for which the terms were made */
} ColumnFilter;

void column_filter_init(ColumnFilter *filter, int dimensions, int levels);

/* Turns to another segment. */
void column_filter_load(ColumnFilter *filter, Stream *stream, const ColumnShape *shape,
                        const ColumnInfo *info, const NMatchQuery *query);

/* Makes the filter pass every row that could now enter a level. */
void column_filter_update(ColumnFilter *filter, const MatchLevels *levels);

/* Lower and upper bounds of the differences of a row of the block. */
void column_filter_bounds(const ColumnFilter *filter, const uint8_t *block, int row, double *least,
                          double *most);

#endif
