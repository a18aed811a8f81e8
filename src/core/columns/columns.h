/*
 * The summary of a segment of feature vectors, in two forms.
 *
 * The VA-file: each dimension is cut into cells at its quantiles, and a value's code is its cell.
 * The sorted lists of the AD algorithm: each dimension's values in order, with their rows. The
 * lists lose nothing, so the vectors can be read back from them.
 *
 * Like rows share a block of codes, whose zone is the least and the greatest code in each
 * dimension.
 *
 * Stored in this order: a ColumnInfo for each dimension, the cells, the zones, the codes, the
 * lists.
 */
#ifndef SIMILARITY_CORE_COLUMNS_COLUMNS_H
#define SIMILARITY_CORE_COLUMNS_COLUMNS_H

#include "core/base/bytes.h"
#include "core/base/record.h"
#include "core/base/stream.h"
#include "core/nmatch/nmatch.h"

#define BLOCK_ROWS 64 /* the codes are [block][dimension][row] */
#define MISSING_CODE 255
#define MAX_CELLS 255
#define RUN_LENGTH 64
#define MAX_COLUMN_ROWS 65536
#define MAX_BLOCKS (MAX_COLUMN_ROWS / BLOCK_ROWS)
#define MIN_ZONED_BLOCKS 16 /* a segment with fewer blocks has none */

typedef struct ColumnInfo {
    uint32_t present; /* values that are not missing */
    uint32_t list_at; /* a Run for every RUN_LENGTH of them and one to end, then the runs */
    uint16_t cells;
    uint16_t shift; /* code = cell << shift, so that few cells differ in the upper four bits */
} ColumnInfo;

/* A run holds its rows as uint16, then each key's excess over the first, in equally few bytes. */
typedef struct __attribute__((packed)) Run {
    uint64_t first_key;
    uint32_t at;
} Run;

typedef struct ColumnShape {
    uint32_t rows;
    int dimensions;
    bool is_single;
} ColumnShape;

static inline size_t value_size(const ColumnShape *shape)
{
    return shape->is_single ? sizeof(float) : sizeof(double);
}

/* Each dimension has room for this many cells: first their least values, then their greatest. */
static inline int cell_room(const ColumnShape *shape)
{
    return max_int(16, min_int((int) shape->rows / 16, MAX_CELLS));
}

static inline size_t cells_at(const ColumnShape *shape, int dimension)
{
    return align_up(sizeof(ColumnInfo) * shape->dimensions, sizeof(double)) +
           value_size(shape) * 2 * cell_room(shape) * dimension;
}

static inline uint32_t block_count(const ColumnShape *shape)
{
    return (shape->rows + BLOCK_ROWS - 1) / BLOCK_ROWS;
}

static inline size_t block_size(const ColumnShape *shape)
{
    return (size_t) BLOCK_ROWS * shape->dimensions;
}

/* The zones of BLOCK_ROWS blocks are laid out as two blocks: the least codes, then the greatest. */
static inline uint32_t zone_groups(const ColumnShape *shape)
{
    return block_count(shape) < MIN_ZONED_BLOCKS
               ? 0
               : (block_count(shape) + BLOCK_ROWS - 1) / BLOCK_ROWS;
}

static inline size_t zones_at(const ColumnShape *shape, uint32_t group)
{
    return align_up(cells_at(shape, shape->dimensions), CACHE_LINE) + 2 * block_size(shape) * group;
}

/* 0 if the blocks take no notice of pages. */
static inline uint32_t blocks_per_page(const ColumnShape *shape)
{
    return zone_groups(shape) > 1 ? items_per_page(block_size(shape)) : 0;
}

static inline size_t block_at(const ColumnShape *shape, uint32_t block)
{
    size_t start = zones_at(shape, zone_groups(shape));
    uint32_t per_page = blocks_per_page(shape);

    if (per_page == 0)
        return start + block_size(shape) * block;
    return ((start - 1) / USUAL_PAGE_BYTES + 1 + block / per_page) * USUAL_PAGE_BYTES +
           block_size(shape) * (block % per_page);
}

static inline void store_value(void *values, size_t index, double value, bool is_single)
{
    if (is_single)
        ((float *) values)[index] = (float) value;
    else
        ((double *) values)[index] = value;
}

/* A record is the bare values. Reorders the records. */
void columns_encode(Bytes *out, Record *records, const ColumnShape *shape);

/* Fills the values of the records, with NaN where missing. A record without data is left out. */
void columns_decode(Stream *stream, const ColumnShape *shape, const Record *records);

/* Reads run `index` of a dimension's list, and returns its length. */
int columns_read_run(Stream *stream, const ColumnShape *shape, const ColumnInfo *info, int index,
                     double *values, uint32_t *rows);

#endif
