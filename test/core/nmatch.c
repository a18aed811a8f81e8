#include "harness.h"

#include <stdlib.h>

#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/nmatch/memory_lists.h"

#define MAX_WIDTH 150
#define MAX_ROWS 300

static double number_or_missing(int style)
{
    static const double missing[] = {NAN, INFINITY, -INFINITY};

    return random_below(12) ? random_number(style) * (1 + (style == 0) * 1e-9)
                            : missing[random_below(3)];
}

static void check_point(int dimensions, int style)
{
    double target[MAX_WIDTH];
    double scale[MAX_WIDTH];
    double doubles[MAX_WIDTH];
    float singles[MAX_WIDTH];
    double expected[MAX_WIDTH];
    bool is_single = random_below(2);
    bool scaled = random_below(2);
    Point point = {.dimensions = dimensions,
                   .is_single = is_single,
                   .values = is_single ? (void *) singles : (void *) doubles};
    NMatchQuery query;

    for (int i = 0; i < dimensions; i++) {
        target[i] = number_or_missing(style);
        doubles[i] = number_or_missing(style);
        singles[i] = (float) doubles[i];
        scale[i] = scaled ? 0.1 + random_unit() : 1;

        double gap = is_single ? (double) singles[i] - (float) target[i] : doubles[i] - target[i];

        expected[i] = isfinite(gap) ? fabs(gap) / scale[i] : INFINITY;
    }
    qsort(expected, dimensions, sizeof(double), compare_doubles);
    nmatch_query_init(
        &query, &(Point){.dimensions = dimensions, .is_single = false, .values = target},
        scaled ? &(Point){.dimensions = dimensions, .is_single = false, .values = scale} : NULL);
    for (int n = 1; n <= dimensions; n++) {
        CHECK(same_everywhere(nmatch_difference(&query, &point, n)) == expected[n - 1]);
        CHECK(nmatch_count(&query, &point, expected[n - 1]) >= n);
        CHECK(nmatch_count(&query, &point, next_below(expected[n - 1])) < n);
    }
    CHECK(nmatch_count(&query, &point, INFINITY) == dimensions);
    host_free(query.target);
}

void test_nmatch(void)
{
    for (int round = 0; round < 3000; round++)
        check_point(1 + random_below(round % 3 ? 20 : MAX_WIDTH), round % NUMBER_STYLES);
}

static void count_report(uint32_t row, void *reports)
{
    ((int *) reports)[row]++;
}

/* After each batch, exactly the attributes and the n-matches before the frontier have been seen. */
static void check_ad(int rows, int dimensions, int style)
{
    static double differences[MAX_ROWS * MAX_WIDTH];
    int stride = padded(dimensions);
    int n = 1 + random_below(dimensions);
    int reports[MAX_ROWS] = {};
    AdSearch search;

    for (int i = 0; i < rows * stride; i++)
        differences[i] = min_double(fabs(number_or_missing(style)), INFINITY);

    SortedLists *lists = memory_lists_create(differences, rows, dimensions);

    for (ad_begin(&search, lists, rows % 2); search.frontier < INFINITY;) {
        uint64_t before = search.attributes_read;
        uint64_t passed = 0;

        ad_advance(&search, n, random_below(2) ? INFINITY : search.frontier, count_report, reports);
        for (int row = 0; row < rows; row++) {
            int count = 0;

            for (int i = 0; i < dimensions; i++)
                count += differences[row * stride + i] < search.frontier;
            CHECK(reports[row] == (count >= n));
            passed += count;
        }
        CHECK(search.attributes_read == passed && passed > before);
    }
    ad_report_rest(&search, count_report, reports);
    for (int row = 0; row < rows; row++)
        CHECK(reports[row] == 1);
    ad_end(&search);
    memory_lists_free(lists);
}

void test_ad(void)
{
    for (int round = 0; round < 300; round++)
        check_ad(random_below(MAX_ROWS), 1 + round % 20, round % NUMBER_STYLES);
}
