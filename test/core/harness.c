#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/host.h"
#include "core/base/simd.h"

#define MAX_REPORTED 10

static uint64_t random_state;
static uint64_t digest;
static int failures;

void *host_alloc(size_t size)
{
    void *memory = malloc(size ? size : 1);

    if (!memory)
        abort();
    /* Poison the memory, so that a read of uninitialised bytes changes the results. */
    return memset(memory, 0xff, size);
}

void *host_realloc(void *memory, size_t size)
{
    void *moved = realloc(memory, size);

    if (!moved)
        abort();
    return moved;
}

void host_free(void *memory)
{
    free(memory);
}

void host_check_interrupts(void)
{
}

void host_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    qsort(items, count, size, compare);
}

void check(bool passed, const char *condition, const char *file, int line)
{
    if (!passed && ++failures <= MAX_REPORTED)
        printf("%s:%d: failed: %s\n", file, line, condition);
}

static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 29) * 0xD6E8FEB86659FD93;
    return bits ^ bits >> 32;
}

double same_everywhere(double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof(bits));
    digest = mix(digest + bits + 1);
    return value;
}

bool close_to(double a, double b)
{
    return fabs(a - b) <= 1e-13 * fmax(fabs(a), fabs(b));
}

double random_unit(void)
{
    return (double) (mix(++random_state) >> 11) * 0x1p-53;
}

int random_below(int end)
{
    return (int) (random_unit() * end);
}

float random_number(int style)
{
    double unit = random_unit();

    switch (style) {
    case 0:
        return (float) (2 * unit - 1);
    case 1: /* ties and duplicates */
        return (float) (int) (3 * unit);
    case 2:
        return (float) (1e7 + 8 * unit);
    case 3:
        return (float) (1e-30 * unit);
    case 4: /* outliers that may cancel */
        return random_below(6) ? (float) unit : 1e30F;
    case 5: /* every magnitude, from the subnormal ones up */
        return (float) ldexp(unit - 0.5, random_below(270) - 145);
    default:
        return (float) (0.1 * (int) (5 * unit));
    }
}

void check_abandoning(DistanceWithCutoff *compute, const void *pair, double distance)
{
    double cutoffs[] = {distance * random_unit(), nextafter(distance, -1), 0, -1};

    CHECK(compute(pair, distance) == distance);
    CHECK(compute(pair, 2 * distance) == distance);
    for (size_t i = 0; i < sizeof(cutoffs) / sizeof(cutoffs[0]); i++) {
        double result = compute(pair, cutoffs[i]);

        CHECK(result <= distance && (result > cutoffs[i] || result == distance));
    }
}

static const struct {
    const char *name;
    void (*run)(void);
} tests[] = {
    {.name = "sets", .run = test_sets},
    {.name = "large sets", .run = test_large_sets},
    {.name = "summaries", .run = test_summaries},
    {.name = "graphs", .run = test_graphs},
    {.name = "large graphs", .run = test_large_graphs},
    {.name = "n-match", .run = test_nmatch},
    {.name = "AD", .run = test_ad},
    {.name = "edit distance", .run = test_edit_distance},
    {.name = "covers", .run = test_covers},
    {.name = "orientations", .run = test_orientations},
    {.name = "next below", .run = test_next_below},
    {.name = "row set", .run = test_row_set},
    {.name = "ranking", .run = test_ranking},
    {.name = "radix sort", .run = test_radix_sort},
    {.name = "set measures", .run = test_set_measures},
    {.name = "graph measures", .run = test_graph_measures},
    {.name = "wide summaries", .run = test_wide_summaries},
    {.name = "sum codes", .run = test_sum_codes},
    {.name = "repeated vectors", .run = test_repeated_vectors},
    {.name = "vector summaries", .run = test_vector_summaries},
    {.name = "code sums", .run = test_greatest_code_sums},
    {.name = "shared bases", .run = test_shared_bases},
    {.name = "views", .run = test_views},
    {.name = "sparse matching", .run = test_sparse_matching},
    {.name = "graph summaries", .run = test_graph_summaries},
    {.name = "worst rounding", .run = test_worst_rounding},
    {.name = "edge boxes", .run = test_edge_boxes},
    {.name = "long arrays", .run = test_long_arrays},
};

int main(void)
{
    static const char *const level_names[] = {"auto", "baseline", "avx2", "avx512"};
    int counts[3] = {}; /* passed, failed, skipped */

    for (size_t i = 0; i < sizeof(tests) / sizeof(tests[0]); i++) {
        uint64_t baseline_digest = 0;

        for (SimdLevel level = SIMD_BASELINE; level <= SIMD_AVX512; level++) {
            if (!simd_supported(level)) {
                counts[2]++;
                continue;
            }
            simd_select(level);
            random_state = i << 48;
            digest = failures = 0;
            tests[i].run();
            baseline_digest = level == SIMD_BASELINE ? digest : baseline_digest;
            CHECK(digest == baseline_digest);
            printf("%-6s %-16s %-8s %016llx\n", failures ? "FAILED" : "ok", tests[i].name,
                   level_names[level], (unsigned long long) digest);
            counts[failures > 0]++;
        }
    }
    printf("%d passed, %d failed, %d skipped\n", counts[0], counts[1], counts[2]);
    return counts[1] > 0;
}
