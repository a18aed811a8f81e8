/* Writing the summary of a segment of feature vectors, and reading its lists back. */
#include "core/columns/columns.h"

#include "core/base/host.h"
#include "core/base/radix.h"
#include "core/base/simd.h"
#include "core/base/split.h"
#include "core/columns/packed.h"

/* A smaller segment is not worth clustering: it is quick to scan, and will be merged anyway. */
#define MIN_CLUSTERED_ROWS 16384

#define ROWS_AHEAD 16

/* Reading a record misses the cache, so this many of its values are read together. */
#define COLUMNS_AT_ONCE 8

static uint32_t end_of_ties(const KeyedRow *sorted, uint32_t first, uint32_t count)
{
    uint32_t end = first + 1;

    while (end < count && sorted[end].key == sorted[first].key)
        end++;
    return end;
}

/*
 * Cuts the sorted values into at most `room` cells, fills where each ends, and returns their
 * number. Equal values stay together. A frequent value gets a cell to itself, so that the code
 * alone shows an exact match with it.
 */
static int cut_cells(const KeyedRow *sorted, uint32_t count, int room, uint32_t *ends)
{
    uint32_t distinct = count > 0;
    int cells = 0;

    for (uint32_t i = 1; i < count; i++)
        distinct += sorted[i].key != sorted[i - 1].key;
    for (uint32_t end = 0; end < count; ends[cells++] = end) {
        uint32_t first = end;
        uint32_t cells_left = max_int(room - cells, 1);
        uint32_t share = distinct <= cells_left ? 1 : (count - first + cells_left - 1) / cells_left;

        do {
            uint32_t next = end_of_ties(sorted, end, count);

            if (end > first && next - end >= share && cells_left > 1)
                break;
            end = next;
            distinct--;
        } while (end < count && end - first < share);
    }
    assert(cells <= room);
    return cells;
}

static void write_codes(Bytes *out, const ColumnShape *shape, int dimension, const KeyedRow *sorted,
                        ColumnInfo *info)
{
    int room = cell_room(shape);
    uint32_t ends[MAX_CELLS];
    void *cells = out->data + cells_at(shape, dimension);
    /* The rows come in no order, so their codes are collected where the cache holds them all. */
    uint8_t codes[MAX_COLUMN_ROWS];

    memset(codes, MISSING_CODE, align_up(shape->rows, BLOCK_ROWS));
    info->cells = cut_cells(sorted, info->present, room, ends);
    while (info->shift < 7 && info->cells << (info->shift + 1) <= 256)
        info->shift++;
    for (uint32_t cell = 0, i = 0; cell < info->cells; cell++) {
        store_value(cells, cell, value_of_key(sorted[i].key, shape->is_single), shape->is_single);
        store_value(cells, room + cell, value_of_key(sorted[ends[cell] - 1].key, shape->is_single),
                    shape->is_single);
        for (uint32_t code = cell << info->shift, end = ends[cell]; i < end; i++)
            codes[sorted[i].row] = code;
    }
    for (size_t block = 0; block < block_count(shape); block++)
        memcpy(out->data + block_at(shape, block) + (size_t) dimension * BLOCK_ROWS,
               codes + block * BLOCK_ROWS, BLOCK_ROWS);
}

/* The bytes that each delta needs, beside the free bits of its row number. */
static int delta_width(uint64_t largest, int row_bits)
{
    return (max_int(bits_of(largest) - (16 - row_bits), 0) + 7) / 8;
}

static void write_run(Bytes *out, const KeyedRow *restrict sorted, int length, int row_bits)
{
    uint64_t deltas[RUN_LENGTH] = {};
    uint64_t used_bits = 0;

    for (int i = 1; i < length; i++) {
        deltas[i] = sorted[i].key - sorted[i - 1].key;
        used_bits |= deltas[i];
    }

    int zeros = used_bits ? __builtin_ctzll(used_bits) : 0;
    int width = delta_width(used_bits >> zeros, row_bits);
    bool is_from_previous = width < delta_width(sorted[length - 1].key - sorted[0].key, row_bits);
    uint8_t *next = bytes_add(out, (size_t) length * (sizeof(uint16_t) + width) + is_from_previous);

    for (int i = 0; i < length; i++) {
        deltas[i] = is_from_previous ? deltas[i] >> zeros : sorted[i].key - sorted[0].key;

        uint64_t word = sorted[i].row | (width < 8 ? deltas[i] >> 8 * width : 0) << row_bits;

        *next++ = (uint8_t) word;
        *next++ = (uint8_t) (word >> 8);
    }
    for (int byte = 0; byte < width; byte++)
        for (int i = 0; i < length; i++)
            *next++ = (uint8_t) (deltas[i] >> 8 * byte);
    if (is_from_previous)
        *next = (uint8_t) zeros;
}

static void write_list(Bytes *out, const ColumnShape *shape, const KeyedRow *sorted,
                       ColumnInfo *info)
{
    uint32_t runs = (info->present + RUN_LENGTH - 1) / RUN_LENGTH;

    bytes_align(out, sizeof(uint32_t));
    info->list_at = out->size;
    bytes_extend(out, sizeof(Run) * (runs + 1));
    for (uint32_t run = 0; run < runs; run++, sorted += RUN_LENGTH) {
        ((Run *) (out->data + info->list_at))[run] =
            (Run){.first_key = sorted[0].key, .at = out->size};
        write_run(out, sorted, min_int((int) (info->present - run * RUN_LENGTH), RUN_LENGTH),
                  bits_of(shape->rows - 1));
    }
    ((Run *) (out->data + info->list_at))[runs] = (Run){.first_key = UINT64_MAX, .at = out->size};
}

/* Missing values do not widen a zone. If all are missing, the least code is MISSING_CODE. */
static void write_zones(Bytes *out, const ColumnShape *shape)
{
    for (uint32_t block = 0; block < block_count(shape); block++) {
        const uint8_t *codes = (const uint8_t *) out->data + block_at(shape, block);
        uint8_t *zone =
            (uint8_t *) out->data + zones_at(shape, block / BLOCK_ROWS) + block % BLOCK_ROWS;

        for (int k = 0; k < shape->dimensions; k++, codes += BLOCK_ROWS, zone += BLOCK_ROWS) {
            uint8_t least = MISSING_CODE;
            uint8_t above = 0;

            for (int row = 0; row < BLOCK_ROWS; row++) {
                uint8_t next = codes[row] + 1;

                least = codes[row] < least ? codes[row] : least;
                above = next > above ? next : above;
            }
            zone[0] = least;
            zone[block_size(shape)] = above - 1;
        }
    }
}

static double single_at(const Splitter *splitter, const Record *record, int dimension)
{
    return record_value(record, dimension, true);
}

static double double_at(const Splitter *splitter, const Record *record, int dimension)
{
    return record_value(record, dimension, false);
}

static void cluster_rows(Record *records, const ColumnShape *shape)
{
    Splitter splitter = {.coordinate = shape->is_single ? single_at : double_at,
                         .dimensions = shape->dimensions,
                         .unit = BLOCK_ROWS,
                         .most_rows = BLOCK_ROWS};
    Bytes sizes = {};

    split_records(&splitter, records, shape->rows, &sizes);
    bytes_free(&sizes);
}

/* Copies the values from dimension `first` on, as [dimension][row]. */
static void read_columns(const Record *records, const ColumnShape *shape, int first, void *columns)
{
    size_t place = (size_t) records->size * first / shape->dimensions;
    size_t count = min_int(shape->dimensions - first, COLUMNS_AT_ONCE);
    size_t rows = shape->rows;
    bool is_single = shape->is_single;

    for (size_t row = 0; row < rows; row++) {
        const Record record = records[row];

        /* After clustering, the records lie in no order. */
        if (row + ROWS_AHEAD < rows)
            prefetch_on((const char *) records[row + ROWS_AHEAD].data + place, 2 * CACHE_LINE);
        for (size_t k = 0; k < count; k++)
            store_value(columns, k * rows + row, record_value(&record, first + (int) k, is_single),
                        is_single);
    }
}

/* Lists the rows of a column that have a value, and returns their number. */
static uint32_t key_column(const void *column, const ColumnShape *shape, KeyedRow *rows)
{
    const Point values = {
        .dimensions = (int) shape->rows, .is_single = shape->is_single, .values = column};
    uint32_t present = 0;

    for (int row = 0; row < values.dimensions; row++) {
        double value = point_value(&values, row);

        rows[present] = (KeyedRow){.key = key_of_value(value, values.is_single), .row = row};
        present += is_finite(value);
    }
    return present;
}

void columns_encode(Bytes *out, Record *records, const ColumnShape *shape, bool has_lists)
{
    assert(out->size == 0);
    assert(shape->rows <= MAX_COLUMN_ROWS);
    if (shape->rows >= MIN_CLUSTERED_ROWS)
        cluster_rows(records, shape);

    KeyedRow *rows = host_alloc(sizeof(KeyedRow) * 2 * shape->rows);
    size_t column_size = value_size(shape) * shape->rows;
    char *columns = host_alloc(column_size * min_int(shape->dimensions, COLUMNS_AT_ONCE));
    size_t lists_at = block_at(shape, block_count(shape));

    if (has_lists)
        bytes_reserve(out, lists_at +
                               (size_t) shape->rows * shape->dimensions * (value_size(shape) + 2));
    bytes_extend(out, lists_at);
    for (int dimension = 0; dimension < shape->dimensions; dimension++) {
        if (dimension % COLUMNS_AT_ONCE == 0)
            read_columns(records, shape, dimension, columns);

        const char *column = columns + column_size * (dimension % COLUMNS_AT_ONCE);
        ColumnInfo info = {.present = key_column(column, shape, rows)};
        const KeyedRow *sorted = radix_sort(rows, rows + shape->rows, info.present);

        write_codes(out, shape, dimension, sorted, &info);
        if (has_lists)
            write_list(out, shape, sorted, &info);
        ((ColumnInfo *) out->data)[dimension] = info;
        host_check_interrupts();
    }
    if (zone_groups(shape) > 0)
        write_zones(out, shape);
    host_free(columns);
    host_free(rows);
}

int columns_read_run(Stream *stream, const ColumnShape *shape, const ColumnInfo *info, int index,
                     double *values, uint32_t *rows)
{
    const Run *runs = stream->view(stream, info->list_at + sizeof(Run) * index, 2 * sizeof(Run));
    int length = min_int((int) info->present - index * RUN_LENGTH, RUN_LENGTH);
    uint32_t size = runs[1].at - runs[0].at;
    Run run = runs[0];

    assert(index >= 0 && length > 0);
    kernels.unpack_run(stream->view(stream, run.at, size), size, length, bits_of(shape->rows - 1),
                       run.first_key, shape->is_single, values, rows);
    return length;
}

void columns_decode(Stream *stream, const ColumnShape *shape, const Record *records)
{
    for (uint32_t row = 0; row < shape->rows; row++)
        for (int dimension = 0; records[row].data && dimension < shape->dimensions; dimension++)
            store_value((void *) records[row].data, dimension, NAN, shape->is_single);
    for (int dimension = 0; dimension < shape->dimensions; dimension++) {
        ColumnInfo info =
            *(const ColumnInfo *) stream->view(stream, sizeof(info) * dimension, sizeof(info));

        for (uint32_t run = 0; run * RUN_LENGTH < info.present; run++) {
            double values[RUN_LENGTH];
            uint32_t rows[RUN_LENGTH];
            int length = columns_read_run(stream, shape, &info, (int) run, values, rows);

            for (int i = 0; i < length; i++)
                if (records[rows[i]].data)
                    store_value((void *) records[rows[i]].data, dimension, values[i],
                                shape->is_single);
        }
    }
}
