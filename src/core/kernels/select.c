/* Selecting the n-th smallest of an array of doubles, and sorting a short one. */
#include "core/base/host.h"
#include "core/base/radix.h"
#include "core/kernels/kernels.h"
#include "core/kernels/lanes.h"

/* Up to this count, comparing all pairs beats quickselect, which mispredicts its branches. */
#define MAX_RANKED (8 * LANES)

/* Returns, for each candidate, how many of the values are at or below it. */
ALWAYS_INLINE LaneBits ranks_of(Lanes candidates, const double *values, int count)
{
    LaneBits rank = {};

    for (int i = 0; i < count; i++)
        rank -= (LaneBits) (values[i] <= candidates);
    return rank;
}

/* The least value that has at least n values at or below it. */
static double select_by_rank(const double *values, int count, int n)
{
    Lanes least = lanes_of(INFINITY);

    for (int j = 0; j < count; j += LANES) {
        Lanes candidates = lanes_load(values + j);

        /* All bits set is a NaN, which the minimum ignores. */
        least = lanes_min(
            (Lanes) ((LaneBits) candidates | (LaneBits) (ranks_of(candidates, values, count) < n)),
            least);
    }
    return lanes_least(least)[0];
}

/* Moves the values below the pivot, or at it too, to the front, and returns how many they are. */
ALWAYS_INLINE int partition(double *values, int count, double pivot, bool or_equal)
{
    int front = 0;

    for (int i = 0; i < count; i++) {
        double value = values[i];

        values[i] = values[front];
        values[front] = value;
        front += or_equal ? value <= pivot : value < pivot;
    }
    return front;
}

static double quickselect(double *values, int count, int n)
{
    for (;;) {
        double a = values[count / 4];
        double b = values[count / 2];
        double c = values[count * 3 / 4];
        double pivot = max_double(min_double(a, b), min_double(max_double(a, b), c));
        int below = partition(values, count, pivot, false);

        if (n <= below) {
            count = below;
            continue;
        }
        below += partition(values + below, count - below, pivot, true);
        if (n <= below)
            return pivot;
        values += below;
        count -= below;
        n -= below;
    }
}

double KERNEL(nth_smallest)(double *values, int count, int n)
{
    assert(n >= 1 && n <= count);
    return count <= MAX_RANKED ? select_by_rank(values, count, n) : quickselect(values, count, n);
}

void KERNEL(sort_doubles)(const double *values, int count, double *sorted)
{
    if (count > 2 * MAX_RANKED) {
        KeyedRow *space = host_alloc(sizeof(KeyedRow) * 2 * count);
        const KeyedRow *keys = sort_values(values, count, space);

        for (int i = 0; i < count; i++)
            sorted[i] = value_of_key(keys[i].key, false);
        host_free(space);
        return;
    }
    for (int i = 0; i < count; i++)
        sorted[i] = INFINITY;
    for (int j = 0; j < count; j += LANES) {
        LaneBits rank = ranks_of(lanes_load(values + j), values, count);

        for (int lane = 0; lane < min_int(LANES, count - j); lane++)
            sorted[rank[lane] - 1] = values[j + lane];
    }
    /* Equal values all went to the last of their positions, so fill the gaps before them. */
    for (int i = count - 1; i > 0; i--)
        sorted[i - 1] = min_double(sorted[i - 1], sorted[i]);
}
