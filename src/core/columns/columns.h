/*
 * The summary of a segment of feature vectors. It holds the vectors in two forms.
 *
 * The first is a VA-file (vector approximation file). Each dimension is cut at its quantiles into
 * ranges called cells, and a value's one-byte code names its cell. A block is the codes of
 * BLOCK_ROWS rows. Its zone is its least and greatest code in each dimension, as in a BRIN index;
 * large segments cluster similar rows to keep the zones narrow. A group is BLOCK_ROWS blocks, whose
 * zones are stored together.
 *
 * The second is the sorted lists of the AD algorithm (core/nmatch/ad.h): each dimension's values in
 * ascending order, with their row numbers. A list is compressed in runs of RUN_LENGTH entries. The
 * lists are lossless, so the vectors can be read back from them. A summary may lack them.
 *
 * The stored order is a ColumnInfo for each dimension, the cells, the zones, the codes, the lists.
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
#define MIN_ZONED_BLOCKS 16 /* a segment with fewer blocks stores no zones */

static_assert(MAX_COLUMN_ROWS - 1 <= UINT16_MAX, "a run stores row numbers as uint16");
static_assert(MAX_CELLS - 1 < MISSING_CODE, "no cell may have the code of a missing value");

typedef struct ColumnInfo {
    uint32_t present; /* the number of values that are not missing */
    uint32_t list_at; /* the offset of a Run for each run, an end marker and the data; or 0 */
    uint16_t cells;
    uint16_t shift; /* code = cell << shift, which spreads a few cells over the upper four bits */
} ColumnInfo;

static_assert(sizeof(ColumnInfo) == 12, "ColumnInfo is stored");

/*
 * The directory entry of a run. The data at offset `at` is the row numbers as uint16, then each key
 * (core/base/radix.h) minus `first_key`. These deltas take as many bytes as the largest needs, and
 * are stored as all lowest bytes, then all second bytes, and so on. Bits that the row numbers leave
 * free hold the deltas' highest bits, which may save a byte.
 *
 * If it saves bytes, the deltas are taken from the previous key instead, and the zero bits in which
 * the keys of integers end are left out. One more byte at the end of the data marks this form,
 * and gives the number of those bits.
 */
typedef struct __attribute__((packed)) Run {
    uint64_t first_key;
    uint32_t at;
} Run;

static_assert(sizeof(Run) == 12, "Run is stored");

typedef struct ColumnShape {
    uint32_t rows;
    int dimensions;
    bool is_single; /* the values are floats, not doubles */
} ColumnShape;

static inline size_t value_size(const ColumnShape *shape)
{
    return shape->is_single ? sizeof(float) : sizeof(double);
}

/* Each dimension has room for this many cells, stored as their minima and then their maxima. */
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

/* A group's zones are laid out like two blocks of codes: the least codes, then the greatest. */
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

/* Large segments keep each block within a page. Returns 0 if the blocks are simply contiguous. */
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

static inline Point record_point(const Record *record, const ColumnShape *shape)
{
    return (Point) {
        .dimensions = shape->dimensions, .is_single = shape->is_single, .values = record->data};
}

static inline void store_value(void *values, size_t index, double value, bool is_single)
{
    if (is_single)
        ((float *) values)[index] = (float) value;
    else
        ((double *) values)[index] = value;
}

/* Writes the summary to the empty `out`, and may reorder the records. They may be packed. */
void columns_encode(Bytes *out, Record *records, const ColumnShape *shape, bool has_lists);

/* Reads the vectors back into the records, with NaN where missing. Skips those with NULL data. */
void columns_decode(Stream *stream, const ColumnShape *shape, const Record *records);

/* Reads run `index` of a dimension's list, and returns its length. */
int columns_read_run(Stream *stream, const ColumnShape *shape, const ColumnInfo *info, int index,
                     double *values, uint32_t *rows);

#endif
