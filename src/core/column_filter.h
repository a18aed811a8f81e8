/* What the codes of a segment tell about a query: bounds of differences, and the scan's filter. */
#ifndef SIMILARITY_CORE_COLUMN_FILTER_H
#define SIMILARITY_CORE_COLUMN_FILTER_H

#include "core/columns.h"
#include "core/match_levels.h"

typedef struct CellGaps {
    int cells;
    int shift;
    int nearest;     /* the gaps fall up to this cell and rise after it */
    double *of_cell; /* the least difference of a value in it */
} CellGaps;

typedef struct ColumnFilter {
    int dimensions;
    int unknown; /* dimensions that every row lacks, or the query does */
    CellGaps *gaps;
    CodeFilter codes;
    CodeRange *ranges;
    double *values;
    double sum_limit; /* for which the terms were made */
} ColumnFilter;

void column_filter_init(ColumnFilter *filter, int dimensions);

/* Turns to another segment. */
void column_filter_load(ColumnFilter *filter, Stream *stream, const ColumnShape *shape,
                        const ColumnInfo *info, const NMatchQuery *query);

/* Makes the filter pass every row that could now enter one of the levels from n0 on. */
void column_filter_update(ColumnFilter *filter, const MatchLevels *levels, int n0);

/* Lower bounds of the differences of a row of the block. */
void column_filter_bounds(const ColumnFilter *filter, const uint8_t *block, int row,
                          double *differences);

#endif
