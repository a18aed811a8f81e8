/*
 * What a segment's codes tell about a query: bounds of a row's differences, and the filter with
 * which the scan rejects rows. columns.h defines cells, codes and blocks.
 */
#ifndef SIMILARITY_CORE_COLUMNS_FILTER_H
#define SIMILARITY_CORE_COLUMNS_FILTER_H

#include "core/columns/columns.h"
#include "core/nmatch/match_levels.h"

/* The codes in [first, first + width). Each is a byte, repeated four times for broadcasting. */
typedef struct CodeRange {
    uint32_t first;
    uint32_t width;
} CodeRange;

/*
 * The test for one or more levels. A row passes if at least n of its codes are in the `within`
 * ranges, whose cells come within the threshold of the query. If fewer than n are in the `below`
 * ranges, whose cells come strictly closer, the row can at best tie. It then also needs a sum of
 * terms of at most `most_sum`, since the sum of differences breaks ties.
 */
typedef struct CodeTest {
    int n;
    double threshold;  /* the threshold that the ranges were made for */
    bool has_ties;     /* some cell is exactly at the threshold */
    int most_sum;      /* 255 lets every tie pass */
    CodeRange *within; /* by dimension */
    CodeRange *below;  /* by dimension; NULL unless the threshold is positive */
} CodeTest;

#define MAX_CODE_TESTS 64

/* A row passes the filter if it passes any test. The tests ascend in n and in threshold. */
typedef struct CodeFilter {
    int dimensions;
    int test_count;
    const char *ahead; /* the address to prefetch, or NULL */
    CodeTest tests[MAX_CODE_TESTS];
    uint8_t *tests_up_to; /* by count: how many tests have an n of at most that */
    /* Scaled lower bounds of a difference, by dimension and by the upper four bits of the code. */
    uint8_t (*terms)[16];
} CodeFilter;

/* For each cell of one dimension, the least and the greatest difference (gap) from the query. */
typedef struct CellGaps {
    int cells;
    int shift;
    int nearest;   /* the first cell that is not wholly below the query */
    double *least; /* by cell, followed by infinity for a missing value */
    double *most;
} CellGaps;

typedef struct ColumnFilter {
    int dimensions;
    int unknown; /* dimensions that every row lacks, or the query does */
    CellGaps *gaps;
    uint8_t *nearest_codes; /* by dimension: the code of the cell with the least gap */
    CodeFilter codes;
    int most_tests;
    CodeRange *ranges;
    Bytes values;         /* the memory of the gaps' arrays */
    double sum_threshold; /* the sum that the terms were scaled for */
} ColumnFilter;

void column_filter_init(ColumnFilter *filter, int dimensions, int levels);

/* Computes the gaps for a new segment, which invalidates the tests. */
void column_filter_load(ColumnFilter *filter, Stream *stream, const ColumnShape *shape,
                        const ColumnInfo *info, const NMatchQuery *query);

/* Rebuilds the tests from the current thresholds, to pass every row that could enter a level. */
void column_filter_update(ColumnFilter *filter, const MatchLevels *levels);

/*
 * Returns the largest sum of differences that could win a tie, or infinity if any could. Every row
 * lacks a difference in `unknown` dimensions.
 */
double tie_sum_threshold(const Ranking *ranking, int unknown);

/* Fills lower and upper bounds of the differences of one row of the block. */
void column_filter_bounds(const ColumnFilter *filter, const uint8_t *block, int row, double *least,
                          double *most);

#endif
