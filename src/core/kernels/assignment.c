/*
 * The exact assignment solver: shortest augmenting paths after a column reduction, as in Jonker
 * and Volgenant (1987), for rows that may take several columns.
 *
 * Every price stays within the optimum in size, so an outlier in the matrix costs no precision.
 * Lanes never mix except through a minimum, and ties go to a free column, then to the first one:
 * the register width cannot change the matching, and neither can the limit.
 */
#include "core/host.h"
#include "core/kernels/kernels.h"
#include "core/kernels/lanes.h"

#define WORD_BITS 64
#define FREE (-1)

typedef struct Solver {
    const double *cost;
    size_t stride;
    int rows;
    int columns;

    /* By column. Row numbers are doubles here, so that they line up with the costs. */
    double *column_price; /* -infinity in the padding, which is thus never reached */
    double *distance;     /* NaN once the column's owner has been scanned */
    double *reached_from;
    double *owner_lanes;
    int *owner;
    uint64_t *free_columns;

    /* By row */
    double *row_price;
    double *row_distance;
    int *entered_by;
    int *wanted; /* columns that the row has yet to take */
    int *scanned;
} Solver;

ALWAYS_INLINE void solver_init(Solver *s, Assignment *problem, Scratch *scratch)
{
    size_t stride = padded(problem->columns);
    size_t rows = padded(problem->rows);
    size_t words = (stride + WORD_BITS - 1) / WORD_BITS;

    s->cost = problem->cost;
    s->stride = stride;
    s->rows = problem->rows;
    s->columns = problem->columns;
    s->owner = problem->owner;

    s->column_price = SCRATCH_ARRAY(scratch, double, 4 * stride + 2 * rows);
    s->distance = s->column_price + stride;
    s->reached_from = s->distance + stride;
    s->owner_lanes = s->reached_from + stride;
    s->row_price = s->owner_lanes + stride;
    s->row_distance = s->row_price + rows;
    s->entered_by = SCRATCH_ARRAY(scratch, int, 3 * rows);
    s->wanted = s->entered_by + rows;
    s->scanned = s->wanted + rows;
    s->free_columns = SCRATCH_ARRAY(scratch, uint64_t, words);

    for (int row = 0; row < s->rows; row++) {
        s->row_price[row] = 0;
        s->wanted[row] = problem->supply[row];
    }
}

/* Prices each column at its cheapest cost, and notes that cost's row as its owner to be. */
ALWAYS_INLINE void reduce_columns(Solver *s)
{
    for (int j = 0; j < s->columns; j += LANES) {
        const double *cost = s->cost + j;
        Lanes least = lanes_load(cost);
        Lanes cheapest = lanes_of(0);
        Lanes number = lanes_of(0);

        for (int row = 1; row < s->rows; row++) {
            Lanes c = lanes_load(cost + row * s->stride);

            number += 1;
            cheapest = lanes_select(lanes_less(c, least), number, cheapest);
            least = lanes_min(c, least);
        }
        lanes_store(s->column_price + j,
                    lanes_select(lanes_before(j, s->columns), least, lanes_of(-INFINITY)));
        lanes_store_ints(s->owner + j, cheapest);
    }
}

/* Gives the blank, all at once, the columns that lose least by being left over. */
ALWAYS_INLINE void price_blank(Solver *s)
{
    int blank = s->rows - 1;
    int leftovers = s->wanted[blank];
    const double *cost = s->cost + blank * s->stride;
    double *loss = s->distance;

    for (int j = 0; j < s->columns; j += LANES)
        lanes_store(loss + j, lanes_load(cost + j) - lanes_load(s->column_price + j));
    double price = KERNEL(nth_smallest)(loss, s->columns, leftovers);

    for (int j = 0; j < s->columns; j += LANES) {
        Lanes c = lanes_load(cost + j);
        Lanes old = lanes_load(s->column_price + j);
        LaneMask taken = lanes_at_most(c - old, lanes_of(price));

        lanes_store(s->column_price + j, lanes_select(taken, c - price, old));
        lanes_store_ints(s->owner + j,
                         lanes_select(taken, lanes_of(blank), lanes_load_ints(s->owner + j)));
    }
    s->row_price[blank] = price;
}

/* Sets the first prices, and returns their sum: a lower bound of every assignment. */
ALWAYS_INLINE double set_prices(Solver *s, bool has_blank)
{
    double sum = 0;

    reduce_columns(s);
    if (has_blank) {
        price_blank(s);
        sum = s->row_price[s->rows - 1] * s->wanted[s->rows - 1];
    }
    for (int j = 0; j < s->columns; j++)
        sum += s->column_price[j];
    return sum;
}

/* The least that the row pays above the prices for any column. */
ALWAYS_INLINE double row_surcharge(const Solver *s, int row)
{
    const double *cost = s->cost + row * s->stride;
    Lanes least = lanes_of(INFINITY);

    for (int j = 0; j < s->columns; j += LANES)
        least = lanes_min(lanes_load(cost + j) - lanes_load(s->column_price + j), least);
    return max_double(lanes_least(least)[0] - s->row_price[row], 0);
}

/* Lets each row keep as many of the columns it is cheapest for as it may take. */
ALWAYS_INLINE void assign_cheapest(Solver *s)
{
    for (int first = 0; first < s->columns; first += WORD_BITS) {
        int end = min_int(first + WORD_BITS, s->columns);
        uint64_t free_columns = 0;

        for (int j = first; j < end; j++) {
            int row = s->owner[j];
            int taken = s->wanted[row] > 0;

            s->wanted[row] -= taken;
            s->owner[j] = row | (taken - 1); /* FREE unless taken */
            free_columns |= (uint64_t) !taken << (j - first);
        }
        s->free_columns[first / WORD_BITS] = free_columns;
    }
    for (int j = 0; j < s->columns; j += LANES)
        lanes_store(s->owner_lanes + j,
                    lanes_select(lanes_before(j, s->columns), lanes_load_ints(s->owner + j),
                                 lanes_of(FREE)));
}

/* Shortens the distances through one row and closes its columns. Returns the least still open. */
ALWAYS_INLINE Lanes scan_row(Solver *s, int row, Lanes row_distance, bool is_first)
{
    const double *cost = s->cost + row * s->stride;
    Lanes offset = row_distance - s->row_price[row];
    Lanes number = lanes_of(row);
    Lanes least = lanes_of(INFINITY);

    for (int j = 0; j < s->columns; j += LANES) {
        Lanes distance = lanes_load(cost + j) - lanes_load(s->column_price + j) + offset;
        LaneMask owned = lanes_equal(lanes_load(s->owner_lanes + j), number);
        Lanes old = lanes_select(owned, lanes_of(NAN),
                                 is_first ? lanes_of(INFINITY) : lanes_load(s->distance + j));
        Lanes from = is_first ? number
                              : lanes_select(lanes_less(distance, old), number,
                                             lanes_load(s->reached_from + j));

        distance = lanes_min(distance, old);
        lanes_store(s->reached_from + j, from);
        lanes_store(s->distance + j, distance);
        least = lanes_min(distance, least);
    }
    return lanes_least(least);
}

ALWAYS_INLINE uint64_t columns_at_distance(const Solver *s, int first, Lanes distance)
{
    int count = min_int(s->columns - first, WORD_BITS);
    uint64_t found = 0;

    for (int j = 0; j < count; j += LANES)
        found |= (uint64_t) mask_bits(lanes_equal(lanes_load(s->distance + first + j), distance))
                 << j;
    return found;
}

/* A free column at that distance if there is one, since it ends the search; else the first. */
ALWAYS_INLINE int next_column(const Solver *s, Lanes distance, bool *is_free)
{
    int column = 0;

    for (int first = (s->columns - 1) & -WORD_BITS; first >= 0; first -= WORD_BITS) {
        uint64_t found = columns_at_distance(s, first, distance);
        uint64_t found_free = found & s->free_columns[first / WORD_BITS];

        if (found_free) {
            *is_free = true;
            return first + __builtin_ctzll(found_free);
        }
        column = found ? first + __builtin_ctzll(found) : column;
    }
    *is_free = false;
    return column;
}

/* Moves the prices so that the path just found costs nothing above them. */
ALWAYS_INLINE void update_prices(Solver *s, int scanned, double length)
{
    for (int i = 0; i < scanned; i++) {
        int row = s->scanned[i];

        s->row_price[row] += length - s->row_distance[row];
    }
    for (int first = 0; first < s->columns; first += WORD_BITS) {
        int count = min_int(s->columns - first, WORD_BITS);
        uint64_t closed = 0;

        for (int j = 0; j < count; j += LANES) {
            Lanes distance = lanes_load(s->distance + first + j);

            closed |= (uint64_t) (mask_bits(lanes_equal(distance, distance)) ^ ((1 << LANES) - 1))
                      << j;
        }
        for (; closed; closed &= closed - 1) {
            int j = first + __builtin_ctzll(closed);

            s->column_price[j] -= length - s->row_distance[s->owner[j]];
        }
    }
}

ALWAYS_INLINE void flip_path(Solver *s, int start, int column)
{
    s->free_columns[column / WORD_BITS] &= ~((uint64_t) 1 << (column % WORD_BITS));
    for (;;) {
        int row = (int) s->reached_from[column];

        s->owner[column] = row;
        s->owner_lanes[column] = row;
        if (row == start)
            return;
        column = s->entered_by[row];
    }
}

/* Gives row `start` one more column by Dijkstra's search, and returns the path's length. */
ALWAYS_INLINE double augment(Solver *s, int start)
{
    Lanes length = scan_row(s, start, lanes_of(0), true);
    int scanned = 1;
    int column;

    s->scanned[0] = start;
    s->row_distance[start] = 0;
    for (;;) {
        bool is_free;

        column = next_column(s, length, &is_free);
        if (is_free)
            break;

        int row = s->owner[column];

        s->scanned[scanned++] = row;
        s->row_distance[row] = length[0];
        s->entered_by[row] = column;
        length = scan_row(s, row, length, false);
    }
    update_prices(s, scanned, length[0]);
    flip_path(s, start, column);
    return length[0];
}

double KERNEL(solve_assignment)(Assignment *problem, double limit, Scratch *scratch)
{
    Solver s;

    if (problem->columns == 0)
        return 0;
    solver_init(&s, problem, scratch);

    double bound = set_prices(&s, problem->has_blank);
    if (safely_below(bound) > limit)
        return safely_below(bound);
    assign_cheapest(&s);

    int *waiting = SCRATCH_ARRAY(scratch, int, s.rows + 1);
    double *surcharge = SCRATCH_ARRAY(scratch, double, s.rows);
    int count = 0;

    for (int row = 0; row < s.rows; row++) {
        waiting[count] = row;
        count += s.wanted[row] > 0;
    }
    /* Counting the surcharges in advance only serves to give up sooner. */
    for (int i = 0; i < count; i++) {
        surcharge[i] = limit < INFINITY ? row_surcharge(&s, waiting[i]) : 0;
        bound += surcharge[i] * s.wanted[waiting[i]];
    }

    for (int i = 0; i < count; i++) {
        int row = waiting[i];

        for (; s.wanted[row] > 0; s.wanted[row]--) {
            if (safely_below(bound) > limit)
                return safely_below(bound);
            if (s.columns > WORD_BITS)
                host_check_interrupts();
            bound += (augment(&s, row) - surcharge[i]) * s.wanted[row];
            surcharge[i] = 0;
        }
    }

    double total = 0;
    for (int j = 0; j < s.columns; j++)
        total += s.cost[s.owner[j] * s.stride + j];
    return total;
}

double KERNEL(assignment_bound)(Assignment *problem, Scratch *scratch)
{
    Solver s;

    if (problem->columns == 0)
        return 0;
    solver_init(&s, problem, scratch);

    double bound = set_prices(&s, problem->has_blank);
    for (int row = 0; row < s.rows; row++)
        bound += row_surcharge(&s, row) * s.wanted[row];
    return round_down(bound, bound, 4.0 * s.columns);
}
