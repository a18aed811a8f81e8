/*
 * A reference solver that shares no method with the core's: dynamic programming over subsets for
 * small problems, and cancelling negative cycles for larger ones.
 */
#include "harness.h"

#define MAX_BY_SUBSETS 10

static double by_subsets(int size, double cost[MAX_REFERENCE][MAX_REFERENCE])
{
    double best[1 << MAX_BY_SUBSETS] = {0};

    for (unsigned used = 1; used < 1U << size; used++) {
        int row = __builtin_popcount(used) - 1;

        best[used] = INFINITY;
        for (int j = 0; j < size; j++)
            if (used >> j & 1)
                best[used] = fmin(best[used], best[used ^ 1U << j] + cost[row][j]);
    }
    return best[(1U << size) - 1];
}

/*
 * Uses Bellman-Ford to find a cycle of rows that gain by passing their columns round. Returns a row
 * of the cycle, or -1 if there is none.
 */
static int find_cycle(int size, double cost[MAX_REFERENCE][MAX_REFERENCE], const int *column,
                      int *from)
{
    long double reach[MAX_REFERENCE] = {0};

    for (int i = 0; i < size; i++)
        from[i] = -1;
    for (;;) {
        int changed = -1;

        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                long double via = reach[i] + cost[i][column[j]] - cost[i][column[i]];

                if (via < reach[j] - 1e-14L) {
                    reach[j] = via;
                    from[j] = i;
                    changed = j;
                }
            }
        }
        if (changed < 0)
            return -1;
        for (int step = 0; step < size && changed >= 0; step++)
            changed = from[changed];
        if (changed >= 0)
            return changed;
    }
}

/* Only for costs of moderate size, since a gain below 1e-14 does not count. */
static double by_cycles(int size, double cost[MAX_REFERENCE][MAX_REFERENCE])
{
    int column[MAX_REFERENCE];
    int from[MAX_REFERENCE];
    double total = 0;

    for (int i = 0; i < size; i++)
        column[i] = i;
    for (int start; (start = find_cycle(size, cost, column, from)) >= 0;) {
        int passed = column[start];
        int row = start;

        do {
            row = from[row];

            int held = column[row];

            column[row] = passed;
            passed = held;
        } while (row != start);
    }
    for (int i = 0; i < size; i++)
        total += cost[i][column[i]];
    return total;
}

double reference_assignment(int size, double cost[MAX_REFERENCE][MAX_REFERENCE])
{
    return size <= MAX_BY_SUBSETS ? by_subsets(size, cost) : by_cycles(size, cost);
}
