/*
 * Filtering the codes of a VA-file, with one row in each byte lane. A part is as many rows of a
 * block as fit in one register.
 */
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

/* This many parts go through the tests together, and share the loads of the ranges. */
#define PARTS_AT_ONCE 8

/* A filter with many tests usually runs about this many, so prefetching is spread over them. */
#define USUAL_TESTS 6

#define PARTS (BLOCK_ROWS / REGISTER_BYTES)

/* Returns the offset of a part's codes for the first dimension. */
ALWAYS_INLINE size_t part_at(size_t part, size_t dimensions)
{
    return part / PARTS * BLOCK_ROWS * dimensions + part % PARTS * REGISTER_BYTES;
}

/*
 * For each row of `width` parts, counts the codes in range in the dimensions [first, end). These
 * must be at most 255, since the counts are bytes.
 */
ALWAYS_INLINE void count_codes(const uint8_t *codes, int width, size_t dimensions,
                               const CodeRange *ranges, size_t first, size_t end, const char *ahead,
                               Octets *counts)
{
    UNROLLED
    for (int i = 0; i < width; i++)
        counts[i] = (Octets){};
    for (size_t k = first; k < end; k++) {
        Octets lowest = (Octets) repeat_int(&ranges[k].first);
        Octets span = (Octets) repeat_int(&ranges[k].width);

        ahead = prefetch_on(ahead, (size_t) width * REGISTER_BYTES);
        UNROLLED
        for (int i = 0; i < width; i++)
            counts[i] = count_less(
                counts[i],
                *(const StoredOctets *) (codes + part_at(i, dimensions) + k * BLOCK_ROWS) - lowest,
                span);
    }
}

/* Like rows_in_range(), for more than 255 dimensions. It also raises *most to the largest count. */
static uint64_t wide_rows_in_range(const uint8_t *codes, const CodeRange *ranges, int dimensions,
                                   int n, int *most)
{
    uint16_t totals[REGISTER_BYTES] = {};
    uint16_t greatest = 0;
    uint64_t rows = 0;

    for (int first = 0; first < dimensions; first += UINT8_MAX) {
        Octets count;

        count_codes(codes, 1, dimensions, ranges, first, min_int(first + UINT8_MAX, dimensions),
                    NULL, &count);
        for (int row = 0; row < REGISTER_BYTES; row++)
            totals[row] += count[row];
    }
    for (int row = 0; row < REGISTER_BYTES; row++)
        greatest = totals[row] > greatest ? totals[row] : greatest;
    for (int row = 0; greatest >= n && row < REGISTER_BYTES; row++)
        rows |= (uint64_t) (totals[row] >= n) << row;
    *most = max_int(*most, greatest);
    return rows;
}

/* Returns a bit for each row of a part that has at least n codes in range. */
static uint64_t rows_in_range(const uint8_t *codes, const CodeRange *ranges, int dimensions, int n)
{
    Octets count;

    if (dimensions > UINT8_MAX)
        return wide_rows_in_range(codes, ranges, dimensions, n, &(int){});
    count_codes(codes, 1, dimensions, ranges, 0, dimensions, NULL, &count);
    return octets_at_most_bits((uint8_t) n - (Octets){}, count);
}

ALWAYS_INLINE Octets sum_terms(const CodeFilter *filter, const uint8_t *codes)
{
    Octets sum = {};

    for (int k = 0; k < filter->dimensions; k++) {
        Octets upper = *(const StoredOctets *) (codes + (size_t) k * BLOCK_ROWS) >> 4;

        sum = octets_add_saturated(sum, look_up(load_table(filter->terms[k]), upper));
    }
    return sum;
}

/* The parts that are being tested together. */
typedef struct Parts {
    const CodeFilter *filter;
    int tests;
    const uint8_t *codes;
    uint64_t *passed;
    unsigned has_sums; /* one bit for each part whose `sums` are computed */
    Octets sums[PARTS_AT_ONCE];
} Parts;

/* Passes `rows`, which have enough codes in the `within` ranges, except those that lose a tie. */
static void pass_rows(Parts *parts, unsigned part, const CodeTest *test, uint64_t rows)
{
    int dimensions = parts->filter->dimensions;
    const uint8_t *codes = parts->codes + part_at(part, dimensions);

    if (test->most_sum < UINT8_MAX) {
        if (!(parts->has_sums >> part & 1))
            parts->sums[part] = sum_terms(parts->filter, codes);
        parts->has_sums |= 1U << part;
        rows &= octets_at_most_bits(parts->sums[part], (uint8_t) test->most_sum - (Octets){}) |
                (test->below ? rows_in_range(codes, test->below, dimensions, test->n) : 0);
    }
    parts->passed[part / PARTS] |= rows << part % PARTS * REGISTER_BYTES;
}

/* Applies one test. Returns the largest count of any row, or 0 for the filter's first test. */
ALWAYS_INLINE int apply_test(Parts *parts, int width, const CodeTest *test, const char *ahead)
{
    int dimensions = parts->filter->dimensions;
    Octets needed = (uint8_t) test->n - (Octets){};
    Octets counts[PARTS_AT_ONCE];
    Octets greatest = {};

    count_codes(parts->codes, width, dimensions, test->within, 0, dimensions, ahead, counts);
    UNROLLED
    for (int i = 0; i < width; i++)
        greatest += octets_excess(counts[i], greatest);
    if (octets_at_most_bits(needed, greatest)) {
        UNROLLED
        for (int i = 0; i < width; i++)
            if (octets_at_most_bits(needed, counts[i]))
                pass_rows(parts, i, test, octets_at_most_bits(needed, counts[i]));
    }
    return test > parts->filter->tests ? octets_greatest(greatest) : 0;
}

/* Like apply_test(), for more than 255 dimensions. */
static int apply_wide_test(Parts *parts, int width, const CodeTest *test)
{
    int dimensions = parts->filter->dimensions;
    int most = 0;

    for (int i = 0; i < width; i++) {
        uint64_t rows = wide_rows_in_range(parts->codes + part_at(i, dimensions), test->within,
                                           dimensions, test->n, &most);

        if (rows)
            pass_rows(parts, i, test, rows);
    }
    return most;
}

/*
 * Applies the tests from last to first, skipping those that no row can pass. It prefetches as many
 * bytes as it tests, a share with each test, so that memory stays busy.
 */
ALWAYS_INLINE void apply_tests(Parts *parts, int width, const char *ahead)
{
    const CodeFilter *filter = parts->filter;
    int unfetched = width * REGISTER_BYTES * filter->dimensions;
    int share = (int) align_up(unfetched / min_int(parts->tests, USUAL_TESTS), CACHE_LINE);

    if (parts->tests == 1 && filter->dimensions <= UINT8_MAX && ahead) {
        apply_test(parts, width, filter->tests, ahead);
        return;
    }
    for (int index = parts->tests - 1; index >= 0; unfetched = max_int(unfetched - share, 0)) {
        const CodeTest *test = &filter->tests[index];

        ahead = prefetch_on(ahead, min_int(unfetched, share));

        int most = filter->dimensions > UINT8_MAX ? apply_wide_test(parts, width, test)
                                                  : apply_test(parts, width, test, NULL);

        /* Earlier tests have narrower ranges, so no row can reach a higher count in them. */
        index = min_int(index, filter->tests_up_to[most]) - 1;
    }
    prefetch_on(ahead, unfetched);
}

void KERNEL(filter_codes)(const CodeFilter *filter, int tests, const uint8_t *blocks, int count,
                          uint64_t *passed)
{
    size_t size = (size_t) BLOCK_ROWS * filter->dimensions;
    const char *ahead = filter->ahead;
    Parts parts;

    parts.filter = filter;
    parts.tests = tests;
    for (int first = 0; first < count; first += PARTS_AT_ONCE / PARTS) {
        int together = min_int(count - first, PARTS_AT_ONCE / PARTS);

        parts.codes = blocks + first * size;
        parts.passed = passed + first;
        parts.has_sums = 0;
        for (int i = 0; i < together; i++)
            parts.passed[i] = 0;
#define WIDTH(width)                                                                               \
    case width:                                                                                    \
        apply_tests(&parts, width, ahead ? ahead + first *size : NULL);                            \
        break;
        switch (together * PARTS) {
            WIDTH(1) WIDTH(2) WIDTH(3) WIDTH(4) WIDTH(5) WIDTH(6) WIDTH(7) WIDTH(8)
        }
    }
}
