/* The scan of the VA-file: one row a byte lane. */
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

ALWAYS_INLINE Octets count_dimensions(const uint8_t *codes, const CodeRange *ranges, int first,
                                      int end)
{
    Octets count = {0};

    UNROLLED
    for (int k = first; k < end; k++) {
        Octets offset = *(const StoredOctets *) (codes + (size_t) k * BLOCK_ROWS) -
                        (Octets) repeat_int(&ranges[k].first);

        count = count_less(count, offset, (Octets) repeat_int(&ranges[k].width));
    }
    return count;
}

/* As below, for more dimensions than a byte can count. */
static uint64_t count_wide(const uint8_t *codes, const CodeRange *ranges, int dimensions, int n,
                           int *most)
{
    uint16_t totals[REGISTER_BYTES] = {0};
    uint16_t greatest = 0;
    uint64_t rows = 0;

    for (int first = 0; first < dimensions; first += UINT8_MAX) {
        Octets count =
            count_dimensions(codes, ranges, first, min_int(first + UINT8_MAX, dimensions));

        for (int row = 0; row < REGISTER_BYTES; row++)
            totals[row] += count[row];
    }
    for (int row = 0; row < REGISTER_BYTES; row++)
        greatest = totals[row] > greatest ? totals[row] : greatest;
    for (int row = 0; greatest >= n && row < REGISTER_BYTES; row++)
        rows |= (uint64_t) (totals[row] >= n) << row;
    if (most)
        *most = greatest;
    return rows;
}

/* The rows of which at least n codes are in range. `most`, if given, gets the largest count. */
ALWAYS_INLINE uint64_t count_in_range(const uint8_t *codes, const CodeRange *ranges, int dimensions,
                                      int n, int *most)
{
    if (dimensions > UINT8_MAX)
        return count_wide(codes, ranges, dimensions, n, most);

    Octets count = count_dimensions(codes, ranges, 0, dimensions);

    if (most)
        *most = octets_greatest(count);
    return octets_at_most_bits((uint8_t) n - (Octets){0}, count);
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

#define PARTS (BLOCK_ROWS / REGISTER_BYTES)

/* A part is one register of rows. */
typedef struct Sums {
    Octets of_part[MAX_FILTERED_BLOCKS * PARTS];
    bool is_known[MAX_FILTERED_BLOCKS * PARTS];
} Sums;

/* Applies a test to a part, and returns the next that may still pass one of its rows, or -1. */
ALWAYS_INLINE int test_part(const CodeFilter *filter, const uint8_t *blocks, unsigned part,
                            int index, Sums *sums, uint64_t *passed)
{
    int block = part / PARTS;
    int row = part % PARTS * REGISTER_BYTES;
    const uint8_t *codes = blocks + (size_t) block * BLOCK_ROWS * filter->dimensions + row;
    const CodeTest *test = &filter->tests[index];
    int most = 0;
    uint64_t rows = count_in_range(codes, test->within, filter->dimensions, test->n,
                                   filter->test_count > 1 ? &most : NULL);

    if (test->most_sum < UINT8_MAX && rows) {
        if (!sums->is_known[part])
            sums->of_part[part] = sum_terms(filter, codes);
        sums->is_known[part] = true;
        rows &= octets_at_most_bits(sums->of_part[part], (uint8_t) test->most_sum - (Octets){0}) |
                (test->below ? count_in_range(codes, test->below, filter->dimensions, test->n, NULL)
                             : 0);
    }
    passed[block] |= rows << row;
    /* The earlier tests have narrower ranges, so no row will count more in them. */
    return min_int(index, filter->tests_up_to[most]) - 1;
}

/* The parts take turns, since each test of a part has to wait for the one before. */
void KERNEL(filter_codes)(const CodeFilter *filter, const uint8_t *blocks, int count,
                          uint64_t *passed)
{
    const char *ahead = filter->ahead;
    int parts[MAX_FILTERED_BLOCKS * PARTS];
    int tests[MAX_FILTERED_BLOCKS * PARTS];
    Sums sums;

    for (int part = 0; part < count * PARTS; part++) {
        if (part % PARTS == 0) {
            passed[part / PARTS] = 0;
            ahead = prefetch_on(ahead, (size_t) BLOCK_ROWS * filter->dimensions);
        }
        sums.is_known[part] = false;
        parts[part] = part;
        tests[part] = test_part(filter, blocks, part, filter->test_count - 1, &sums, passed);
    }
    for (int waiting = count * PARTS; waiting > 0;) {
        int turns = waiting;

        waiting = 0;
        for (int i = 0; i < turns; i++) {
            parts[waiting] = parts[i];
            waiting += tests[parts[i]] >= 0;
        }
        for (int i = 0; i < waiting; i++)
            tests[parts[i]] = test_part(filter, blocks, parts[i], tests[parts[i]], &sums, passed);
    }
}

void KERNEL(best_in_zones)(const uint8_t *zones, const uint8_t *codes, int dimensions,
                           uint8_t *rows, uint8_t *remoteness)
{
    size_t size = (size_t) BLOCK_ROWS * dimensions;

    for (int row = 0; row < BLOCK_ROWS; row += REGISTER_BYTES) {
        Octets sum = {0};

        for (size_t at = row; at < size; at += BLOCK_ROWS) {
            Octets code = codes[at / BLOCK_ROWS] - (Octets){0};
            Octets up = octets_excess(*(const StoredOctets *) (zones + at), code);
            Octets down = octets_excess(code, *(const StoredOctets *) (zones + size + at));

            *(StoredOctets *) (rows + at) = code + up - down;
            sum = octets_add_saturated(sum, (up | down) >> 2);
        }
        *(StoredOctets *) (remoteness + row) = sum;
    }
}

ALWAYS_INLINE void measure(CellGaps *gaps, const Point *edges, double target, double scale,
                           bool is_scaled)
{
    double *restrict least = gaps->least;
    double *restrict most = gaps->most;
    int room = edges->dimensions / 2;
    int nearest = 0;

    for (int cell = 0, cells = gaps->cells; cell < cells; cell++) {
        double above = point_value(edges, cell) - target;
        double below = target - point_value(edges, room + cell);

        least[cell] = max_double(max_double(above, below), 0) / (is_scaled ? scale : 1);
        most[cell] = max_double(fabs(above), fabs(below)) / (is_scaled ? scale : 1);
        nearest += below > 0;
    }
    gaps->nearest = nearest;
}

void KERNEL(measure_cells)(CellGaps *gaps, Point edges, double target, double scale)
{
    if (scale == 1)
        measure(gaps, &edges, target, 1, false);
    else
        measure(gaps, &edges, target, scale, true);
}
