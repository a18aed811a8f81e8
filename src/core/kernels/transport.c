/*
 * The transportation problem, by successive shortest paths. Masses are integers: a row has its
 * supply times the number of columns, and a column takes the total supply. The prices are the dual
 * variables, as in assignment.c, and mass flows only between pairs whose reduced cost is zero.
 *
 * Lanes are only ever combined by a minimum, and ties go to the first column. So neither the
 * register width nor the cutoff can change the result.
 */
#include "core/base/host.h"
#include "core/kernels/kernels.h"
#include "core/kernels/lanes.h"

#define NONE (-1)

/* Prices can be as large as the whole cost, so their rounding needs a wider margin than usual. */
#define BOUND_SLACK (1 - 0x1p-20)

/* Mass that flows from a row into a column. The arcs of a column are linked, as are unused ones. */
typedef struct Arc {
    int row;
    int mass;
    int next;
} Arc;

typedef struct Transport {
    const Assignment *problem;
    Scratch *scratch;
    Arc *arcs;
    int arc_count;
    int arc_capacity;
    int unused_arc;

    /* By column */
    double *column_price; /* -infinity in the padding, which is thus never reached */
    double *distance;     /* NaN once the column is closed */
    double *closed_at;    /* the distance that it had then */
    double *reached_from;
    int *room;
    int *first_arc;
    int *closed; /* the closed columns, in order */

    /* By row */
    double *row_price;
    int *entered_by; /* the column through which the search came to it, or NONE if it has not */
    int *entry_arc;
    int *scanned; /* the other rows that the search has come to, then NONE */
} Transport;

static void transport_init(Transport *t, const Assignment *problem, int supply, Scratch *scratch)
{
    size_t stride = padded(problem->columns);
    size_t rows = problem->rows;

    *t = (Transport){.problem = problem,
                     .scratch = scratch,
                     .arc_capacity = 2 * (problem->rows + problem->columns),
                     .unused_arc = NONE,
                     .column_price = SCRATCH_ARRAY(scratch, double, 4 * stride + rows),
                     .room = SCRATCH_ARRAY(scratch, int, 3 * (stride + rows))};
    t->arcs = SCRATCH_ARRAY(scratch, Arc, t->arc_capacity);
    t->distance = t->column_price + stride;
    t->closed_at = t->distance + stride;
    t->reached_from = t->closed_at + stride;
    t->row_price = t->reached_from + stride;
    t->first_arc = t->room + stride;
    t->closed = t->first_arc + stride;
    t->entered_by = t->closed + stride;
    t->entry_arc = t->entered_by + rows;
    t->scanned = t->entry_arc + rows;
    for (size_t j = 0; j < stride; j++) {
        t->column_price[j] = INFINITY;
        t->reached_from[j] = 0;
        t->room[j] = supply;
        t->first_arc[j] = NONE;
    }
    for (size_t row = 0; row < rows; row++)
        t->entered_by[row] = NONE;
}

/* Row reduction and then column reduction. Returns the lower bound that these prices give. */
static double set_prices(Transport *t, int supply)
{
    int columns = t->problem->columns;
    double bound = 0;

    for (int row = 0; row < t->problem->rows; row++) {
        const double *cost = assignment_row(t->problem, row);
        Lanes least = lanes_of(INFINITY);

        for (int j = 0; j < columns; j += LANES)
            least = lanes_min(lanes_select(lanes_before(j, columns), lanes_load(cost + j), least),
                              least);
        least = lanes_least(least);
        for (int j = 0; j < columns; j += LANES)
            lanes_store(t->column_price + j,
                        lanes_min(lanes_load(cost + j) - least, lanes_load(t->column_price + j)));
        t->row_price[row] = least[0];
        bound += least[0] * t->problem->supply[row] * columns;
    }
    for (int j = 0; j < columns; j++)
        bound += t->column_price[j] * supply;
    for (int j = columns; j < padded(columns); j++)
        t->column_price[j] = -INFINITY;
    return bound;
}

ALWAYS_INLINE void relax(Transport *t, int row, double row_distance, bool is_first)
{
    const double *cost = assignment_row(t->problem, row);
    double offset = row_distance - t->row_price[row];

    for (int j = 0; j < t->problem->columns; j += LANES) {
        Lanes distance = lanes_load(cost + j) - lanes_load(t->column_price + j) + offset;
        Lanes old = is_first ? lanes_of(INFINITY) : lanes_load(t->distance + j);

        lanes_store(t->reached_from + j, lanes_select(lanes_less(distance, old), lanes_of(row),
                                                      lanes_load(t->reached_from + j)));
        lanes_store(t->distance + j, lanes_min(distance, old));
    }
}

ALWAYS_INLINE int nearest_column(const Transport *t)
{
    Lanes least = lanes_of(INFINITY);

    for (int j = 0; j < t->problem->columns; j += LANES)
        least = lanes_min(lanes_load(t->distance + j), least);
    least = lanes_least(least);
    for (int j = 0;; j += LANES) {
        unsigned found = mask_bits(lanes_equal(lanes_load(t->distance + j), least));

        if (found)
            return j + __builtin_ctz(found);
    }
}

/* Dijkstra's search from a row to the nearest column with room, which it returns. */
static int find_path(Transport *t, int start)
{
    int rows = 0;
    int columns = 0;
    int column;

    relax(t, start, 0, true);
    while (t->room[column = nearest_column(t)] == 0) {
        t->closed[columns++] = column;
        t->closed_at[column] = t->distance[column];
        t->distance[column] = NAN;
        for (int arc = t->first_arc[column]; arc != NONE; arc = t->arcs[arc].next) {
            int row = t->arcs[arc].row;

            if (row == start || t->entered_by[row] != NONE)
                continue;
            t->scanned[rows++] = row;
            t->entered_by[row] = column;
            t->entry_arc[row] = arc;
            relax(t, row, t->closed_at[column], false);
        }
    }

    /* The new prices make the reduced costs along the path zero. */
    double length = t->distance[column];

    t->row_price[start] += length;
    for (int i = 0; i < rows; i++)
        t->row_price[t->scanned[i]] += length - t->closed_at[t->entered_by[t->scanned[i]]];
    for (int i = 0; i < columns; i++)
        t->column_price[t->closed[i]] -= length - t->closed_at[t->closed[i]];
    t->scanned[rows] = NONE;
    return column;
}

static int new_arc(Transport *t)
{
    int arc = t->unused_arc;

    if (arc != NONE) {
        t->unused_arc = t->arcs[arc].next;
        return arc;
    }
    if (t->arc_count == t->arc_capacity) {
        t->arc_capacity *= 2;
        t->arcs = memcpy(SCRATCH_ARRAY(t->scratch, Arc, t->arc_capacity), t->arcs,
                         sizeof(Arc) * t->arc_count);
    }
    return t->arc_count++;
}

/* `mass` may be negative. An arc that has none left is removed. */
static void add_flow(Transport *t, int row, int column, int mass)
{
    for (int *link = &t->first_arc[column]; *link != NONE; link = &t->arcs[*link].next) {
        int arc = *link;

        if (t->arcs[arc].row != row)
            continue;
        t->arcs[arc].mass += mass;
        if (t->arcs[arc].mass == 0) {
            *link = t->arcs[arc].next;
            t->arcs[arc].next = t->unused_arc;
            t->unused_arc = arc;
        }
        return;
    }

    int arc = new_arc(t);

    t->arcs[arc] = (Arc){.row = row, .mass = mass, .next = t->first_arc[column]};
    t->first_arc[column] = arc;
}

/* Sends up to `mass` along the path that ends in the column, and returns how much it sent. */
static int augment(Transport *t, int start, int end, int mass)
{
    mass = min_int(mass, t->room[end]);
    for (int row = (int) t->reached_from[end]; row != start;
         row = (int) t->reached_from[t->entered_by[row]])
        mass = min_int(mass, t->arcs[t->entry_arc[row]].mass);
    t->room[end] -= mass;
    for (int column = end;;) {
        int row = (int) t->reached_from[column];

        add_flow(t, row, column, mass);
        if (row == start)
            break;
        column = t->entered_by[row];
        add_flow(t, row, column, -mass);
    }
    for (const int *row = t->scanned; *row != NONE; row++)
        t->entered_by[*row] = NONE;
    return mass;
}

double KERNEL(solve_transport)(const Assignment *problem, double cutoff, Scratch *scratch)
{
    int supply = assignment_total_supply(problem);
    double all_mass = (double) supply * problem->columns;
    double total = 0;
    Transport t;

    transport_init(&t, problem, supply, scratch);

    double bound = set_prices(&t, supply);

    for (int row = 0; row < problem->rows; row++) {
        for (int left = problem->supply[row] * problem->columns; left > 0;) {
            if (bound / all_mass * BOUND_SLACK > cutoff)
                return bound / all_mass * BOUND_SLACK;

            int column = find_path(&t, row);

            bound += t.distance[column] * left;
            left -= augment(&t, row, column, left);
            host_check_interrupts();
        }
    }
    for (int j = 0; j < problem->columns; j++)
        for (int arc = t.first_arc[j]; arc != NONE; arc = t.arcs[arc].next)
            total += assignment_row(problem, t.arcs[arc].row)[j] * t.arcs[arc].mass;
    return total / all_mass;
}
