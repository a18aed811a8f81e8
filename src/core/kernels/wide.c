/* The codes of long feature vectors (core/columns/wide.h), with one dimension in each lane. */
#include "core/columns/wide.h"

#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

/* The counts are bytes, so they are added to the total after this many registers. */
#define COUNTED_AT_ONCE 128

ALWAYS_INLINE uint8_t even_cell(double value, double start, double per_unit)
{
    double place = (value - start) * per_unit;
    double usual = min_double(max_double(place, 0), USUAL_CELLS);

    place = TAIL_CELLS + usual + (place - usual) * (1.0 / TAIL_CELL_WIDTH);
    place = min_double(max_double(place, 0), MAX_CELLS - 1);
    return (uint8_t) (int) (fabs(value) <= DBL_MAX ? place : MISSING_CODE);
}

void KERNEL(even_cells)(const Point *point, const double *restrict starts,
                        const double *restrict per_unit, uint8_t *restrict codes)
{
    const PackedFloat *singles = point->values;
    const PackedDouble *doubles = point->values;
    int count = point->dimensions;

    if (point->is_single)
        for (int k = 0; k < count; k++)
            codes[k] = even_cell(singles[k], starts[k], per_unit[k]);
    else
        for (int k = 0; k < count; k++)
            codes[k] = even_cell(doubles[k], starts[k], per_unit[k]);
}

int KERNEL(count_in_ranges)(const uint8_t *codes, const uint8_t *first, const uint8_t *width,
                            size_t size)
{
    LaneBits total = {};
    int64_t sum = 0;

    for (size_t at = 0; at < size;) {
        Octets counts = {};

        for (int i = 0; i < COUNTED_AT_ONCE && at < size; i++, at += REGISTER_BYTES)
            counts = count_less(
                counts, *(const StoredOctets *) (codes + at) - *(const StoredOctets *) (first + at),
                *(const StoredOctets *) (width + at));
        total += word_differences(counts, (Octets){});
    }
    for (int lane = 0; lane < LANES; lane++)
        sum += total[lane];
    return (int) sum;
}

double KERNEL(cell_distance)(const uint8_t *a, const uint8_t *b, const float *weights, size_t size)
{
    Singles sums[2] = {};
    double total = 0;

    for (size_t at = 0; at < size; at += 2 * INT_LANES) {
        UNROLLED
        for (size_t i = 0; i < 2; i++) {
            size_t k = at + i * INT_LANES;
            Singles apart =
                singles_abs(ints_to_singles(octets_to_ints(a + k) - octets_to_ints(b + k)));

            sums[i] = add_product(sums[i], singles_max(apart - 1, (Singles){}),
                                  load_singles(weights + k));
        }
    }
    for (int lane = 0; lane < INT_LANES; lane++)
        total += sums[0][lane] + sums[1][lane];
    return total;
}
