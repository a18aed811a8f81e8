#include "core/columns/filter.h"

#include "core/base/host.h"
#include "core/base/simd.h"

/* The terms are scaled so that the sum's threshold is at most this, leaving room to round up. */
#define FULL_SUM 250

void column_filter_init(ColumnFilter *filter, int dimensions, int levels)
{
    filter->most_tests = min_int(levels, MAX_CODE_TESTS);
    filter->codes.test_count = 0;
    filter->codes.tests_up_to = host_alloc(dimensions + 1);
    filter->dimensions = filter->codes.dimensions = dimensions;
    filter->gaps = host_alloc(sizeof(CellGaps) * dimensions);
    filter->nearest_codes = host_alloc(dimensions);
    filter->values = (Bytes){};
    filter->ranges = host_alloc(sizeof(CodeRange) * 2 * filter->most_tests * dimensions);
    filter->codes.terms = host_alloc(sizeof(filter->codes.terms[0]) * dimensions);
}

static int nearest_cell(const CellGaps *gaps)
{
    int cell = gaps->nearest;

    return cell - (cell > 0 && (cell == gaps->cells || gaps->least[cell - 1] < gaps->least[cell]));
}

void column_filter_load(ColumnFilter *filter, Stream *stream, const ColumnShape *shape,
                        const ColumnInfo *info, const NMatchQuery *query)
{
    int room = cell_room(shape);
    size_t slots = 0;

    for (int k = 0; k < filter->dimensions; k++)
        slots += info[k].cells + 1;
    bytes_reserve(&filter->values, sizeof(double) * 2 * slots);

    double *values = (double *) filter->values.data;

    filter->unknown = 0;
    filter->sum_threshold = NAN;
    for (int i = 0; i < filter->most_tests; i++)
        filter->codes.tests[i].threshold = NAN;
    for (int k = 0; k < filter->dimensions; k++) {
        double target = nmatch_target(query, shape->is_single)[k];
        const void *cells =
            stream_read_on(stream, cells_at(shape, k), value_size(shape) * 2 * room);
        CellGaps *gaps = &filter->gaps[k];
        int count = is_finite(target) ? info[k].cells : 0;

        *gaps = (CellGaps){.cells = count,
                           .shift = info[k].shift,
                           .nearest = 0,
                           .least = values,
                           .most = values + count + 1};
        gaps->least[count] = gaps->most[count] = INFINITY;
        values += 2 * (count + 1);
        filter->unknown += gaps->cells == 0;
        kernels.measure_cells(
            gaps, (Point){.dimensions = 2 * room, .is_single = shape->is_single, .values = cells},
            target, nmatch_scale(query, k));
        filter->nearest_codes[k] = nearest_cell(gaps) << gaps->shift;
    }
}

void column_filter_bounds(const ColumnFilter *filter, const uint8_t *block, int row, double *least,
                          double *most)
{
    for (int k = 0; k < filter->dimensions; k++) {
        const CellGaps *gaps = &filter->gaps[k];
        int code = block[(size_t) k * BLOCK_ROWS + row];
        int cell = min_int(code == MISSING_CODE ? code : code >> gaps->shift, gaps->cells);

        least[k] = gaps->least[cell];
        most[k] = gaps->most[cell];
    }
}

/*
 * Returns the codes whose cells come within the threshold. The binary searches for the two ends
 * share a loop, so that the processor can overlap their chains of dependent loads.
 */
static CodeRange range_within(const CellGaps *gaps, double threshold)
{
    int first = gaps->nearest;
    int end = gaps->nearest;

    for (int stride = 1 << (31 - __builtin_clz(gaps->cells | 1)); stride > 0; stride /= 2) {
        int down = max_int(first - stride, 0);
        int up = min_int(end + stride, gaps->cells);

        first = gaps->least[down] <= threshold ? down : first;
        end = gaps->least[max_int(up - 1, 0)] <= threshold ? up : end;
    }

    uint32_t width = first < end ? ((end - 1 - first) << gaps->shift) + 1 : 0;

    return (CodeRange){.first = (uint8_t) (first << gaps->shift) * 0x01010101U,
                       .width = width * 0x01010101U};
}

static void make_terms(ColumnFilter *filter, double sum_threshold)
{
    double per_unit = FULL_SUM / max_double(sum_threshold, DBL_MIN / DBL_EPSILON);

    filter->sum_threshold = sum_threshold;
    for (int k = 0; k < filter->dimensions; k++) {
        const CellGaps *gaps = &filter->gaps[k];

        for (int upper = 0; upper < 16; upper++) {
            int round_up = (1 << gaps->shift) - 1;
            int first = (16 * upper + round_up) >> gaps->shift;
            int end = min_int((16 * (upper + 1) + round_up) >> gaps->shift, gaps->cells);
            double gap = gaps->cells ? INFINITY : 0;

            /* The least gap of these cells is on one side or the other of `nearest`. */
            for (int cell = gaps->nearest - 1; first < end && cell <= gaps->nearest; cell++)
                gap = min_double(gap, gaps->least[max_int(first, min_int(cell, end - 1))]);
            filter->codes.terms[k][upper] = (uint8_t) min_double(gap * per_unit, UINT8_MAX);
        }
    }
}

double tie_sum_threshold(const Ranking *ranking, int unknown)
{
    const Ranked *worst = ranking_worst(ranking);

    /* The sum only matters if the ranking breaks ties and its k-th row is at the threshold. */
    if (!worst || ranking->rule != TIES_BROKEN || worst->distance != ranking->threshold)
        return INFINITY;
    /* The number of missing values breaks a tie before the sum does, and the terms ignore it. */
    return worst->tie_breakers[TIE_MISSING] > unknown ? INFINITY : worst->tie_breakers[TIE_SUM];
}

static void make_ranges(ColumnFilter *filter, CodeTest *test, double threshold)
{
    test->threshold = threshold;
    test->has_ties = false;
    test->within = filter->ranges + 2 * (test - filter->codes.tests) * filter->dimensions;
    test->below = threshold > 0 ? test->within + filter->dimensions : NULL;
    for (int k = 0; k < filter->dimensions; k++) {
        const CellGaps *gaps = &filter->gaps[k];
        CodeRange range = range_within(gaps, threshold);
        int first = (uint8_t) range.first >> gaps->shift;
        int last = first + (((uint8_t) range.width - 1) >> gaps->shift);
        bool ties =
            range.width && (gaps->least[first] == threshold || gaps->least[last] == threshold);

        test->within[k] = range;
        if (test->below)
            test->below[k] = ties ? range_within(gaps, next_below(threshold)) : range;
        test->has_ties |= ties;
    }
}

/* Makes one test for the levels from `low` to `high`, and returns its threshold for the sum. */
static double make_test(ColumnFilter *filter, CodeTest *test, const MatchLevels *levels, int low,
                        int high)
{
    double threshold = level_ranking(levels, high)->threshold;
    double sum_threshold = 0;

    /* While the threshold is infinite, even a row whose values are all missing enters. */
    test->n = threshold < INFINITY ? low : 0;
    if (test->threshold != threshold)
        make_ranges(filter, test, threshold);
    /* A lower level with a smaller threshold needs no sum: its rows pass by the `below` ranges. */
    for (int n = high; n >= low && level_ranking(levels, n)->threshold == threshold; n--)
        sum_threshold =
            max_double(sum_threshold, tie_sum_threshold(level_ranking(levels, n), filter->unknown));
    return test->has_ties && threshold < INFINITY ? sum_threshold : INFINITY;
}

void column_filter_update(ColumnFilter *filter, const MatchLevels *levels)
{
    int n0 = levels->n0;
    CodeFilter *codes = &filter->codes;
    double sum_thresholds[MAX_CODE_TESTS] = {};
    double largest = 0;
    int thresholds = 1;

    for (int n = n0; n < levels->n1; n++)
        thresholds +=
            level_ranking(levels, n)->threshold != level_ranking(levels, n + 1)->threshold;

    /* Levels with equal thresholds share a test, as do adjacent ones if the tests run out. */
    int per_test = (thresholds + filter->most_tests - 1) / filter->most_tests;

    codes->test_count = 0;
    for (int low = n0, high = n0, seen = 0; high <= levels->n1; high++) {
        if (high < levels->n1 &&
            (level_ranking(levels, high)->threshold == level_ranking(levels, high + 1)->threshold ||
             ++seen % per_test))
            continue;

        double sum_threshold =
            make_test(filter, &codes->tests[codes->test_count], levels, low, high);

        largest = sum_threshold < INFINITY ? max_double(largest, sum_threshold) : largest;
        sum_thresholds[codes->test_count++] = sum_threshold;
        low = high + 1;
    }

    /*
     * A test with an infinite threshold has n = 0, which is out of order. That does no harm, since
     * it is the last test, and the kernel never skips the last.
     */
    for (int count = 0, tests = 0; count <= filter->dimensions; count++) {
        while (tests < codes->test_count && codes->tests[tests].n <= count)
            tests++;
        codes->tests_up_to[count] = tests;
    }
    for (int i = 0; i < codes->test_count; i++) {
        codes->tests[i].most_sum = UINT8_MAX;
        if (sum_thresholds[i] == INFINITY)
            continue;
        if (!(largest <= filter->sum_threshold && largest >= filter->sum_threshold / 2))
            make_terms(filter, largest);
        codes->tests[i].most_sum =
            1 + (int) (FULL_SUM * (sum_thresholds[i] /
                                   max_double(filter->sum_threshold, DBL_MIN / DBL_EPSILON)));
    }
}
