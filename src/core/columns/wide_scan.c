/* Scanning the summary of a segment of long feature vectors. */
#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/columns/wide.h"

/* Adjacent levels share a test if there are more of them. */
#define MOST_TESTS 32

/* Making one test's ranges costs about as much as refining this many rows. */
#define ROWS_PER_UPDATE 2

/* A row passes if at least n of its codes are in their ranges. */
typedef struct WideTest {
    int n;
    double threshold;     /* that the ranges were made for */
    double sum_threshold; /* the largest sum of differences that could win a tie at zero */
    uint8_t *first;
    uint8_t *width;
} WideTest;

struct WideScan {
    ColumnSearch *search;
    size_t size; /* of a row's codes */
    int test_count;
    WideTest tests[MOST_TESTS];
    double *ends; /* working space */
    /* These describe the current segment. */
    double *cells;
    int unknown;      /* dimensions that the query lacks */
    uint8_t *nearest; /* the query's codes */
    float *weights;   /* the difference that a whole cell makes; made when first needed */
    bool has_weights;
};

WideScan *wide_scan_create(ColumnSearch *search)
{
    WideScan *scan = host_alloc(sizeof(WideScan));
    size_t size = wide_row_size(search->query->dimensions);
    int tests = min_int(search->levels->n1 - search->levels->n0 + 1, MOST_TESTS);
    uint8_t *bytes = memset(host_alloc(size * (2 * tests + 1)), 0, size * (2 * tests + 1));

    *scan = (WideScan){.search = search,
                       .size = size,
                       .test_count = tests,
                       .ends = host_alloc(sizeof(double) * size),
                       .cells = host_alloc(wide_codes_at(search->query->dimensions)),
                       .nearest = bytes + size * 2 * tests,
                       .weights = host_alloc(sizeof(float) * size)};
    for (int i = 0; i < tests; i++, bytes += 2 * size)
        scan->tests[i] = (WideTest){.first = bytes, .width = bytes + size};
    return scan;
}

static void find_codes(const WideScan *scan, const double *values, uint8_t *codes)
{
    kernels.even_cells(&(Point){.dimensions = scan->search->query->dimensions, .values = values},
                       scan->cells, scan->cells + scan->size, codes);
}

/* Fills the codes of the query moved by `distance`, which may be negative, in every dimension. */
static void find_ends(const WideScan *scan, double distance, uint8_t *codes)
{
    const NMatchQuery *query = scan->search->query;
    const double *restrict target = nmatch_target(query, scan->search->shape.is_single);
    double *restrict ends = scan->ends;

    for (int k = 0; k < query->dimensions; k++) {
        double end = target[k] + distance * nmatch_scale(query, k);

        /* An end that has overflowed would look like a missing value. */
        ends[k] = max_double(min_double(end, DBL_MAX), -DBL_MAX);
    }
    find_codes(scan, ends, codes);
}

/* Codes are monotonic in the value, so only the rounding of a difference needs a margin. */
static void make_ranges(const WideScan *scan, WideTest *test, double threshold)
{
    double reach = threshold * (1 + 4 * DBL_EPSILON) + 0x1p-900;
    uint8_t *restrict first = test->first;
    uint8_t *restrict width = test->width;
    const uint8_t *nearest = scan->nearest;

    test->threshold = threshold;
    find_ends(scan, -reach, first);
    find_ends(scan, reach, width);
    for (int k = 0, end = scan->search->query->dimensions; k < end; k++)
        width[k] = nearest[k] == MISSING_CODE ? 0 : width[k] - first[k] + 1;
}

static void update_tests(WideScan *scan)
{
    const MatchLevels *levels = scan->search->levels;
    int count = levels->n1 - levels->n0 + 1;

    for (int i = 0; i < scan->test_count; i++) {
        WideTest *test = &scan->tests[i];
        int low = levels->n0 + i * count / scan->test_count;
        int high = levels->n0 + (i + 1) * count / scan->test_count - 1;
        double threshold = level_ranking(levels, high)->threshold;

        /* While the threshold is infinite, even a row whose values are all missing enters. */
        test->n = threshold < INFINITY ? low : 0;
        if (test->threshold != threshold)
            make_ranges(scan, test, threshold);
        test->sum_threshold = threshold == 0 ? 0 : INFINITY;
        for (int n = low; n <= high && threshold == 0; n++)
            test->sum_threshold = max_double(
                test->sum_threshold, tie_sum_threshold(level_ranking(levels, n), scan->unknown));
    }
}

/*
 * Returns a lower bound of the row's sum of differences. It may be too high for a row that lacks a
 * value which the query has, but such a row loses the tie anyway.
 */
static double least_sum(WideScan *scan, const uint8_t *codes)
{
    const NMatchQuery *query = scan->search->query;

    for (int k = 0; k < (int) scan->size && !scan->has_weights; k++) {
        double weight = k < query->dimensions && scan->nearest[k] != MISSING_CODE
                            ? 1 / scan->cells[scan->size + k] / nmatch_scale(query, k)
                            : 0;

        scan->weights[k] = weight > 0x1p-100 ? (float) min_double(weight, 0x1p100) : 0;
    }
    scan->has_weights = true;
    return kernels.cell_distance(codes, scan->nearest, scan->weights, scan->size) * BLOCK_SLACK;
}

static bool passes(WideScan *scan, const uint8_t *codes)
{
    double sum = NAN;

    /* Earlier tests have narrower ranges, so no row can reach a higher count in them. */
    for (int i = scan->test_count - 1, count = INT32_MAX; i >= 0; i--) {
        const WideTest *test = &scan->tests[i];

        if (count < test->n)
            continue;
        count = kernels.count_in_ranges(codes, test->first, test->width, scan->size);
        if (count < test->n)
            continue;
        if (test->sum_threshold < INFINITY && isnan(sum))
            sum = least_sum(scan, codes);
        if (!(sum > test->sum_threshold))
            return true;
    }
    return false;
}

static void open_segment(WideScan *scan, Stream *stream)
{
    const NMatchQuery *query = scan->search->query;

    for (int done = 0, count, end = 2 * (int) scan->size; done < end; done += count) {
        count = end - done;

        const double *cells =
            stream->view_items(stream, sizeof(double) * done, sizeof(double), &count);

        memcpy(scan->cells + done, cells, sizeof(double) * count);
    }
    find_codes(scan, nmatch_target(query, scan->search->shape.is_single), scan->nearest);
    scan->unknown = 0;
    for (int k = 0; k < query->dimensions; k++)
        scan->unknown += scan->nearest[k] == MISSING_CODE;
    scan->has_weights = false;
    for (int i = 0; i < scan->test_count; i++)
        scan->tests[i].threshold = NAN;
    update_tests(scan);
}

void wide_scan_segment(WideScan *scan, int segment, Stream *stream, const ColumnShape *shape,
                       const uint64_t *skipped)
{
    ColumnSearch *search = scan->search;
    size_t first_at = wide_codes_at(shape->dimensions);
    int refined = 0;

    search->segment = segment;
    search->shape = *shape;
    search->work->method = "scan";
    open_segment(scan, stream);
    for (uint32_t row = 0; row < shape->rows; row++) {
        if (skipped && skipped[row / 64] >> row % 64 & 1)
            continue;
        search->work->attributes_read += shape->dimensions;
        if (!passes(scan, stream_read_on(stream, first_at + scan->size * row, scan->size)))
            continue;
        search->refine(segment, row, search->context);
        if (++refined >= ROWS_PER_UPDATE * scan->test_count) {
            update_tests(scan);
            refined = 0;
        }
    }
}
