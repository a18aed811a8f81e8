#include "core/columns/scan.h"

#include "core/base/host.h"
#include "core/base/simd.h"

/* This many of the blocks nearest to the query are read first, to lower the thresholds early. */
#define SEED_BLOCKS 6

/*
 * Each of several tests depends on the result of the one before. Testing a few blocks at once hides
 * that latency, which is worth copying up to this many bytes if they span pages.
 */
#define TESTED_TOGETHER_BYTES 32768

typedef struct Scan {
    ColumnSearch *search;
    int n0;
    int since_update; /* rows that have passed the filter since its last update */
    int blocks_read;
    uint64_t unread[MAX_BLOCKS / BLOCK_ROWS]; /* one bit for each block */
    uint8_t *best_rows; /* a block of best rows for each group; NULL without zones */
} Scan;

/* Returns the levels whose thresholds the scan uses: the speculative ones, or else the exact. */
static MatchLevels scanned_levels(const Scan *scan)
{
    const ColumnSearch *search = scan->search;

    return match_levels_from(search->is_speculative ? &search->speculation.levels : search->levels,
                             scan->n0);
}

/* Refines or defers a row that has passed the filter, unless its own bounds rule it out. */
static void consider(Scan *scan, uint32_t row)
{
    ColumnSearch *search = scan->search;
    MatchLevels levels = scanned_levels(scan);

    /*
     * A single level that is not yet full still has the threshold that the filter was made for, so
     * the row's bounds could not reject it.
     */
    bool has_passed =
        !search->is_speculative && levels.n0 == levels.n1 && !ranking_worst(levels.rankings);

    scan->since_update += !has_passed;
    search->passed_rows++;
    if (row >= search->shape.rows || search->has_failed ||
        !(has_passed || column_bounds_admit(search, &levels, row)))
        return;
    if (!search->is_speculative)
        column_refine(search, row);
    else if (!speculation_defer(&search->speculation, scan->n0, search->segment, row, search->least,
                                search->most))
        column_end_speculation(search);
}

static bool is_over(const Scan *scan)
{
    MatchLevels levels = scanned_levels(scan);

    return level_ranking(&levels, levels.n1)->threshold < 0 || scan->search->has_failed;
}

/* Updates the filter if enough rows have passed it to repay the cost. Returns whether it did. */
static bool update_filter(Scan *scan)
{
    ColumnFilter *filter = &scan->search->filter;
    MatchLevels levels = scanned_levels(scan);

    /* Updating one test costs about as much as eight rows that pass needlessly. */
    if (scan->since_update < 8 * filter->codes.test_count)
        return false;
    column_filter_update(filter, &levels);
    scan->since_update = 0;
    return true;
}

/*
 * Filters up to `count` blocks of one group. `reads_ahead` says that the blocks after them will
 * probably be needed too, and should be prefetched.
 */
static void read_blocks(Scan *scan, int first, int count, bool reads_ahead)
{
    ColumnSearch *search = scan->search;
    const ColumnShape *shape = &search->shape;
    uint64_t passed[BLOCK_ROWS];

    if (blocks_per_page(shape) > 0)
        count = min_int(count, (int) (blocks_per_page(shape) - first % blocks_per_page(shape)));
    /* Start with small batches, since the thresholds fall fastest at first. */
    count = min_int(count, 1 + scan->blocks_read / 2);

    Stream *stream = search->stream;
    const uint8_t *codes;

    search->filter.codes.ahead = NULL;
    if (search->filter.codes.test_count > 2 && blocks_per_page(shape) == 0) {
        count = max_int(1, min_int(count, (int) (TESTED_TOGETHER_BYTES / block_size(shape))));
        codes = stream->view(stream, block_at(shape, first), count * block_size(shape));
    } else {
        codes = stream->view_items(stream, block_at(shape, first), block_size(shape), &count);
        search->filter.codes.ahead = reads_ahead ? stream->ahead : NULL;
    }
    kernels.filter_codes(&search->filter.codes, search->filter.codes.test_count, codes, count,
                         passed);
    for (int block = first; block < first + count; block++) {
        scan->unread[block / BLOCK_ROWS] &= ~((uint64_t) 1 << block % BLOCK_ROWS);
        for (uint64_t rows = passed[block - first] & ~search->settled[block]; rows;
             rows &= rows - 1)
            consider(scan, block * BLOCK_ROWS + __builtin_ctzll(rows));
    }
    scan->blocks_read += count;
    search->work->attributes_read +=
        (int64_t) min_int(count * BLOCK_ROWS, (int) shape->rows - first * BLOCK_ROWS) *
        shape->dimensions;
}

/* Returns a bit for each block of the group whose best row passes the filter. */
static uint64_t candidate_blocks(Scan *scan, int group)
{
    CodeFilter *filter = &scan->search->filter.codes;
    uint64_t blocks;

    if (!scan->best_rows)
        return UINT64_MAX;

    const uint8_t *rows = scan->best_rows + group * block_size(&scan->search->shape);

    /* The first test alone often passes every block, which makes the others unnecessary. */
    filter->ahead = NULL;
    kernels.filter_codes(filter, 1, rows, 1, &blocks);
    if (filter->test_count > 1 && scan->unread[group] & ~blocks)
        kernels.filter_codes(filter, filter->test_count, rows, 1, &blocks);
    return blocks;
}

static void read_group(Scan *scan, int group)
{
    uint64_t wanted = candidate_blocks(scan, group);

    while (!is_over(scan)) {
        if (update_filter(scan))
            wanted = candidate_blocks(scan, group);
        wanted &= scan->unread[group];
        if (!wanted)
            return;

        int first = __builtin_ctzll(wanted);
        int length = ~(wanted >> first) ? __builtin_ctzll(~(wanted >> first)) : BLOCK_ROWS;

        read_blocks(scan, group * BLOCK_ROWS + first, length,
                    2 * __builtin_popcountll(wanted) > BLOCK_ROWS - first);
    }
}

/* Makes the best row of each block, and fills its rough distance from the query. */
static void read_zones(Scan *scan, uint8_t *zone_distances)
{
    ColumnSearch *search = scan->search;
    const ColumnShape *shape = &search->shape;
    size_t size = block_size(shape);

    scan->best_rows = host_alloc(size * zone_groups(shape));
    for (uint32_t group = 0; group < zone_groups(shape); group++)
        kernels.best_in_zones(stream_read_on(search->stream, zones_at(shape, group), 2 * size),
                              search->filter.nearest_codes, shape->dimensions,
                              scan->best_rows + group * size, zone_distances + group * BLOCK_ROWS);
}

static void read_seeds(Scan *scan, uint8_t *zone_distances)
{
    uint32_t blocks = block_count(&scan->search->shape);

    for (int seed = 0; seed < SEED_BLOCKS && !is_over(scan); seed++) {
        uint8_t least = UINT8_MAX;

        for (uint32_t block = 0; block < blocks; block++)
            least = zone_distances[block] < least ? zone_distances[block] : least;
        if (least == UINT8_MAX)
            return;

        uint8_t *nearest = memchr(zone_distances, least, blocks);

        *nearest = UINT8_MAX;
        update_filter(scan);
        read_blocks(scan, (int) (nearest - zone_distances), 1, false);
    }
}

void column_scan(ColumnSearch *search, int n0)
{
    int blocks = (int) block_count(&search->shape);
    Scan scan = {.search = search, .n0 = n0, .since_update = INT32_MAX};

    assert(search->has_filter);
    for (int first = 0; first < blocks; first += BLOCK_ROWS)
        scan.unread[first / BLOCK_ROWS] = UINT64_MAX >> max_int(first + BLOCK_ROWS - blocks, 0);
    update_filter(&scan);
    if (zone_groups(&search->shape) > 0) {
        uint8_t zone_distances[MAX_BLOCKS];

        read_zones(&scan, zone_distances);
        read_seeds(&scan, zone_distances);
    }
    for (int first = 0; first < blocks; first += BLOCK_ROWS)
        read_group(&scan, first / BLOCK_ROWS);
    if (scan.best_rows)
        host_free(scan.best_rows);
}
