/*
 * The conditions of a query beside its distance. If other indexes serve some of them, their bitmap
 * can rule rows out without reading the table.
 */
#ifndef SIMILARITY_INDEX_SCAN_ROW_FILTER_H
#define SIMILARITY_INDEX_SCAN_ROW_FILTER_H

#include "index/table_reader.h"

#include "core/base/row_set.h"

/* A set of rows with a bit for every offset of every page, which is tested without a branch. */
typedef struct DenseRows {
    uint64 *bits;
    uint64 stride; /* the bits of one page */
    uint64 end;    /* the number of a clear bit after those of the last page */
} DenseRows;

static inline bool dense_rows_have(const DenseRows *rows, uint64 id)
{
    uint64 bit =
        Min((id >> 16) * rows->stride + Min(id & PG_UINT16_MAX, rows->stride - 1), rows->end);

    return rows->bits[bit / 64] >> bit % 64 & 1;
}

/* All zeros is the filter of a query without conditions. */
typedef struct RowFilter {
    /* Set by the caller */
    double cost; /* of testing a row, in nanoseconds */
    bool is_volatile;
    PlanState *bitmap_plan;      /* or NULL */
    ExprState *bitmap_condition; /* what that plan's indexes test */
    MemoryContext bitmap_memory;

    /* These last until the bitmap plan's parameters change */
    bool has_bitmap;
    RowSet bitmap;      /* a superset of the rows that pass */
    DenseRows dense;    /* the same, once filter_dense_rows() has made it */
    double bitmap_cost; /* the estimated nanoseconds to build it; 0 until they are needed */

    /* These last for one search */
    int64 rows_tested;
    int64 rows_passed;
    RowSet passed; /* only kept if the filter is volatile */
} RowFilter;

/* Starts a search, in the current memory context. */
void filter_begin(RowFilter *filter);

void filter_forget_bitmap(RowFilter *filter);

static inline bool filter_allows(const RowFilter *filter, uint64 id)
{
    return !filter->has_bitmap || row_set_has(&filter->bitmap, id);
}

/* Tests the table's current row. A volatile filter that has passed it is not run again. */
static inline bool filter_test(RowFilter *filter, TableReader *table, uint64 id)
{
    if (row_set_has(&filter->passed, id))
        return true;
    filter->rows_tested++;
    if (!ExecQual(table->filter, table->context))
        return false;
    filter->rows_passed++;
    if (filter->is_volatile)
        row_set_add(&filter->passed, id);
    return true;
}

/* Returns the bitmap in its dense form, which is quicker for testing every row of an index. */
DenseRows filter_dense_rows(RowFilter *filter);

/* Whether there is a bitmap that has not been built. */
static inline bool filter_may_build_bitmap(const RowFilter *filter)
{
    return filter->bitmap_plan && !filter->has_bitmap;
}

/*
 * Builds the bitmap if, going by a sample of the table, that costs little in itself, or little
 * beside the `spent` nanoseconds that have gone into testing rows. Returns whether it did.
 */
bool filter_consider_bitmap(RowFilter *filter, TableReader *table, double table_rows, double spent);

#endif
