/*
 * A reference solver that shares no method with the core's: dynamic programming over subsets for
 * small problems, and cancelling negative cycles for larger ones.
 */
#include "harness.h"

#define MAX_BY_SUBSETS 10

static double by_subsets(int size, double cost[MAX_REFERENCE][MAX_REFERENCE])
{
    double best[1 << MAX_BY_SUBSETS] = {};

    assert(size >= 0 && size <= MAX_BY_SUBSETS);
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
    long double reach[MAX_REFERENCE] = {};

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

static double reference_overlap(int rows, int columns, double cost[MAX_REFERENCE][MAX_REFERENCE],
                                double cap)
{
    static double lost[MAX_REFERENCE][MAX_REFERENCE];
    int size = max_int(rows, columns);

    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++)
            lost[i][j] = i < rows && j < columns ? fmin(cost[i][j] / cap, 1) : 1;
    return size - reference_assignment(size, lost);
}

/* With each element repeated until both sides are equally long, a transport is a matching. */
static double reference_transport(int rows, int columns, double cost[MAX_REFERENCE][MAX_REFERENCE])
{
    static double repeated[MAX_REFERENCE][MAX_REFERENCE];
    int size = rows;
    double largest = 0;

    while (size % columns != 0)
        size += rows;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            largest = fmax(largest, cost[i][j]);
    if (size > MAX_REFERENCE || (size > MAX_BY_SUBSETS && !(largest > 0.1 && largest < 200)))
        return NAN;
    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++)
            repeated[i][j] = cost[i % rows][j % columns];
    return reference_assignment(size, repeated) / size;
}

static double reference_nearest(int count, int others, double cost[MAX_REFERENCE][MAX_REFERENCE],
                                bool of_rows, bool takes_maximum)
{
    double total = 0;

    for (int i = 0; i < count; i++) {
        double least = INFINITY;

        for (int j = 0; j < others; j++)
            least = fmin(least, of_rows ? cost[i][j] : cost[j][i]);
        total = takes_maximum ? fmax(total, least) : total + least;
    }
    return total;
}

double reference_measure(CappedMeasure capped, int rows, int columns,
                         double cost[MAX_REFERENCE][MAX_REFERENCE])
{
    const ElementMeasure *measure = capped.measure;

    if (rows == 0 && (columns == 0 || !measure->is_symmetric))
        return 0;
    if (measure == &jaccard_measure || measure == &containment_measure) {
        double overlap = reference_overlap(rows, columns, cost, capped.cap);

        return 1 - overlap / (measure == &jaccard_measure ? rows + columns - overlap : rows);
    }
    if (measure == &earth_mover_measure)
        return rows == 0 || columns == 0 ? INFINITY : reference_transport(rows, columns, cost);
    if (measure == &hausdorff_measure)
        return fmax(reference_nearest(rows, columns, cost, true, true),
                    reference_nearest(columns, rows, cost, false, true));
    return reference_nearest(rows, columns, cost, true, false) /
           (measure == &chamfer_measure ? rows : 1);
}

CappedMeasure random_measure(double cost, bool allows_products)
{
    const ElementMeasure *measure = element_measures[random_below(allows_products ? 6 : 5)];
    double caps[] = {cost * 2 * random_unit(), cost, 1, 2.5, 5, 1e-300, 1e300};

    return (CappedMeasure){.measure = measure,
                           .cap =
                               measure->partners == ONE_PARTNER
                                   ? fmax(caps[random_below(2) ? random_below(7) : 0], DBL_TRUE_MIN)
                                   : INFINITY};
}
