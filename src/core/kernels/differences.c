/* The per-dimension differences of n-match. */
#include "core/kernels/kernels.h"
#include "core/kernels/lanes.h"

ALWAYS_INLINE Lanes load_values(const Point *point, int first)
{
    return point->is_single ? lanes_load_floats((const PackedFloat *) point->values + first)
                            : lanes_load((const PackedDouble *) point->values + first);
}

ALWAYS_INLINE void store_differences(const NMatchQuery *query, Lanes values, int first,
                                     bool is_single, double *differences)
{
    Lanes delta = lanes_abs(values - lanes_load(nmatch_target(query, is_single) + first));

    if (query->scale)
        delta /= lanes_load(query->scale + first);
    /* A missing value on either side has given NaN or infinity, and both become infinity. */
    lanes_store(differences + first, lanes_min(delta, lanes_of(INFINITY)));
}

void KERNEL(differences)(const NMatchQuery *query, const Point *point, double *differences)
{
    int count = query->dimensions;
    int first = 0;

    for (; first + LANES <= count; first += LANES)
        store_differences(query, load_values(point, first), first, point->is_single, differences);
    if (first == count)
        return;

    /* To avoid reading past the point, the last register overlaps the one before, if any. */
    lanes_store(differences + first, lanes_of(INFINITY));
    if (first > 0) {
        first = count - LANES;
        store_differences(query, load_values(point, first), first, point->is_single, differences);
    } else {
        double values[LANES] = {};

        for (int i = 0; i < count; i++)
            values[i] = point_value(point, i);
        store_differences(query, lanes_load(values), 0, point->is_single, differences);
    }
}

int KERNEL(count_within)(const double *values, int count, double tolerance)
{
    int within = 0;

    for (int j = 0; j < count; j += LANES)
        within += mask_count(lanes_at_most(lanes_load(values + j), lanes_of(tolerance)));
    /* An infinite tolerance also counts the padding. */
    return min_int(within, count);
}
