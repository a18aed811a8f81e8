/* The scan of the VA-file: one row a byte lane. */
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

/* The rows of which at least n codes are in range. */
ALWAYS_INLINE uint64_t count_in_range(const uint8_t *codes, const CodeRange *ranges, int dimensions,
                                      int n)
{
    uint16_t totals[REGISTER_BYTES] = {0};
    uint64_t rows = 0;

    for (int first = 0; first < dimensions; first += UINT8_MAX) {
        int end = min_int(first + UINT8_MAX, dimensions);
        Octets count = {0};

        for (int k = first; k < end; k++) {
            Octets offset = *(const StoredOctets *) (codes + (size_t) k * BLOCK_ROWS) -
                            (Octets) repeat_int(&ranges[k].first);

            count = count_less(count, offset, (Octets) repeat_int(&ranges[k].width));
        }
        if (dimensions <= UINT8_MAX)
            return octets_at_most_bits((uint8_t) n - (Octets){0}, count);
        for (int row = 0; row < REGISTER_BYTES; row++)
            totals[row] += count[row];
    }
    for (int row = 0; row < REGISTER_BYTES; row++)
        rows |= (uint64_t) (totals[row] >= n) << row;
    return rows;
}

ALWAYS_INLINE Octets sum_terms(const CodeFilter *filter, const uint8_t *codes)
{
    Octets sum = {0};

    for (int k = 0; k < filter->dimensions; k++) {
        Octets upper = *(const StoredOctets *) (codes + (size_t) k * BLOCK_ROWS) >> 4;

        sum = octets_add_saturated(sum, look_up(load_table(filter->terms[k]), upper));
    }
    return sum;
}

ALWAYS_INLINE uint64_t filter_rows(const CodeFilter *filter, const uint8_t *codes)
{
    uint64_t passed = 0;
    bool has_sum = false;
    Octets sum = {0};

    for (const CodeTest *test = filter->tests; test < filter->tests + filter->test_count; test++) {
        uint64_t rows = count_in_range(codes, test->within, filter->dimensions, test->n) & ~passed;

        if (rows && test->most_sum < UINT8_MAX) {
            sum = has_sum ? sum : sum_terms(filter, codes);
            has_sum = true;
            rows &=
                octets_at_most_bits(sum, (uint8_t) test->most_sum - (Octets){0}) |
                (test->below ? count_in_range(codes, test->below, filter->dimensions, test->n) : 0);
        }
        passed |= rows;
    }
    return passed;
}

void KERNEL(filter_codes)(const CodeFilter *filter, const uint8_t *blocks, int count,
                          uint64_t *passed)
{
    for (int block = 0; block < count;
         block++, blocks += (size_t) BLOCK_ROWS * filter->dimensions) {
        uint64_t rows = 0;

        for (int row = 0; row < BLOCK_ROWS; row += REGISTER_BYTES)
            rows |= filter_rows(filter, blocks + row) << row;
        passed[block] = rows;
    }
}
