/*
 * The exact assignment solver: shortest augmenting paths after a column reduction, as in Jonker and
 * Volgenant (1987), extended to rows that take several columns. The prices are the dual variables,
 * a reduced cost is a cost minus the prices of its row and column, and a column's owner is the row
 * that it is assigned to.
 *
 * Every price stays within a small multiple of the optimum, so an outlier in the matrix costs no
 * precision. Lanes are only ever combined by a minimum, and ties go to a free column, then by tag.
 * So neither the register width nor the cutoff can change the matching.
 */
#include "core/base/host.h"
#include "core/kernels/kernels.h"
#include "core/kernels/lanes.h"

#define WORD_BITS 64
#define FREE (-1)

/*
 * A column's tag has its owner + 1 in the upper bits and its own number in the lower ones. It can
 * replace the last bits of a double's mantissa, so that one minimum finds both the least distance
 * and its column.
 */
#define COLUMN_BITS 13
#define TAG_MASK ((1 << (2 * COLUMN_BITS + 1)) - 1)
static_assert(MAX_ELEMENTS <= 1 << COLUMN_BITS, "a tag is too short");

/* From this many rows on, better initial prices save more time than they take. */
#define WARM_START_ROWS 12

/* Mean costs serve as prices only if their sum is at most this many times the optimum. */
#define MAX_MEAN_RATIO 32

typedef struct Solver {
    const double *cost;
    size_t stride;
    int rows;
    int columns;
    double tolerance; /* distances this close differ only by rounding, and count as ties */

    /* By column. Row numbers are doubles here, so that they line up with the costs. */
    double *column_price; /* -infinity in the padding, which is thus never reached */
    double *distance;     /* NaN once the column's owner has been scanned */
    double *reached_from;
    double *owner_lanes;
    int *owner;
    int64_t *tags;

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

    assert(problem->columns <= MAX_ELEMENTS);
    assert(assignment_total_supply(problem) == problem->columns);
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
    s->tags = SCRATCH_ARRAY(scratch, int64_t, stride);

    for (int row = 0; row < s->rows; row++) {
        s->row_price[row] = 0;
        s->wanted[row] = problem->supply[row];
    }
}

/*
 * Column reduction: prices each column at its least cost minus row price, and notes that row as its
 * tentative owner.
 */
ALWAYS_INLINE void reduce_columns(Solver *s, bool has_row_prices)
{
    for (int j = 0; j < s->columns; j += LANES) {
        const double *cost = s->cost + j;
        Lanes least = lanes_load(cost) - (has_row_prices ? s->row_price[0] : 0);
        Lanes cheapest = lanes_of(0);
        Lanes number = lanes_of(0);

        for (int row = 1; row < s->rows; row++) {
            Lanes c = lanes_load(cost + row * s->stride) - (has_row_prices ? s->row_price[row] : 0);

            number += 1;
            cheapest = lanes_select(lanes_less(c, least), number, cheapest);
            least = lanes_min(c, least);
        }
        lanes_store(s->column_price + j,
                    lanes_select(lanes_before(j, s->columns), least, lanes_of(-INFINITY)));
        lanes_store_ints(s->owner + j, cheapest);
    }
}

/* Returns the minimum over the columns of the row's cost minus the column's entry in `prices`. */
ALWAYS_INLINE double least_above(const Solver *s, int row, const double *prices)
{
    const double *cost = s->cost + row * s->stride;
    Lanes least = lanes_of(INFINITY);

    for (int j = 0; j < s->columns; j += LANES)
        least = lanes_min(lanes_load(cost + j) - lanes_load(prices + j), least);
    return lanes_least(least)[0];
}

/*
 * Prices the rows as if each column's price were its mean cost, which shortens the augmenting paths
 * by a third. `bound` is a lower bound of the optimum. Returns false, and changes no price, if an
 * outlier makes the means too large.
 */
ALWAYS_INLINE bool price_rows_by_means(Solver *s, const int *supply, double bound)
{
    double *means = s->distance;
    double total = 0;

    for (int j = 0; j < s->columns; j += LANES) {
        Lanes sum = lanes_of(0);

        for (int row = 0; row < s->rows; row++)
            sum += lanes_load(s->cost + row * s->stride + j) * (double) supply[row];
        /* Shorten the mantissa, so that integer costs still add up exactly and ties stay ties. */
        sum = (Lanes) ((LaneBits) (sum / (double) s->columns) & -((int64_t) 1 << 40));
        lanes_store(means + j, lanes_select(lanes_before(j, s->columns), sum, lanes_of(-INFINITY)));
    }
    for (int j = 0; j < s->columns; j++)
        total += means[j];
    if (total > MAX_MEAN_RATIO * bound)
        return false;
    for (int row = 0; row < s->rows; row++)
        s->row_price[row] = least_above(s, row, means);
    return true;
}

/* Prices the blank so that it gets, in one step, the columns with its least reduced costs. */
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

/* Sets the initial prices, and returns their sum, which is a lower bound of every assignment. */
ALWAYS_INLINE double set_prices(Solver *s, bool has_blank, bool has_row_prices)
{
    double sum = 0;

    reduce_columns(s, has_row_prices);
    if (has_blank)
        price_blank(s);
    for (int row = has_row_prices ? 0 : s->rows - 1; row < s->rows; row++)
        sum += s->row_price[row] * s->wanted[row];
    for (int j = 0; j < s->columns; j++)
        sum += s->column_price[j];
    return sum;
}

ALWAYS_INLINE double least_reduced_cost(const Solver *s, int row)
{
    return max_double(least_above(s, row, s->column_price) - s->row_price[row], 0);
}

/* Lets each row keep as many of its tentative columns as its supply allows, and frees the rest. */
ALWAYS_INLINE void assign_cheapest(Solver *s)
{
    for (int j = 0; j < s->columns; j++) {
        int row = s->owner[j];
        int taken = s->wanted[row] > 0;

        s->wanted[row] -= taken;
        s->owner[j] = row | (taken - 1); /* FREE unless taken */
    }
    for (int j = 0; j < s->columns; j += LANES) {
        Lanes owners = lanes_select(lanes_before(j, s->columns), lanes_load_ints(s->owner + j),
                                    lanes_of(FREE));
        /* Adding 2^52 puts an integer into the last bits of the mantissa. */
        Lanes tags = (owners + 1) * (1 << COLUMN_BITS) + (LANE_NUMBERS + (j + 0x1p52));

        lanes_store(s->owner_lanes + j, owners);
        lanes_store((double *) s->tags + j, (Lanes) ((LaneBits) tags & TAG_MASK));
    }
}

/* The nearest column whose owner has not been scanned yet. */
typedef struct Nearest {
    Lanes distance;
    int tag;
} Nearest;

ALWAYS_INLINE Lanes with_tags(const Solver *s, int first, Lanes values)
{
    return (Lanes) (((LaneBits) values & ~TAG_MASK) | (LaneBits) lanes_load(s->tags + first));
}

ALWAYS_INLINE int least_tag(Lanes tagged)
{
    return (int) ((LaneBits) lanes_least(tagged))[0] & TAG_MASK;
}

ALWAYS_INLINE int least_tag_at(const Solver *s, Lanes distance)
{
    Lanes least = lanes_of(INFINITY);

    for (int j = 0; j < s->columns; j += LANES)
        least = lanes_min(lanes_select(lanes_equal(lanes_load(s->distance + j), distance),
                                       with_tags(s, j, lanes_of(1)), least),
                          least);
    return least_tag(least);
}

ALWAYS_INLINE int tag_column(int tag)
{
    return tag & ((1 << COLUMN_BITS) - 1);
}

/*
 * One step of Dijkstra's algorithm: relaxes the distances through `row`, and closes the columns
 * that it owns. Tagging perturbs the distances slightly, so the least tagged one is only a guess at
 * the nearest column. The check of that guess is a predictable branch, which keeps it off the
 * critical path.
 */
ALWAYS_INLINE Nearest scan_row(Solver *s, int row, Lanes row_distance, bool is_first)
{
    const double *cost = s->cost + row * s->stride;
    Lanes offset = row_distance - s->row_price[row];
    Lanes number = lanes_of(row);
    Lanes least = lanes_of(INFINITY);
    Lanes least_tagged = least;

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
        least_tagged = lanes_min(with_tags(s, j, distance), least_tagged);
    }

    Nearest nearest = {.distance = lanes_least(least), .tag = least_tag(least_tagged)};

    if (__builtin_expect(s->distance[tag_column(nearest.tag)] - nearest.distance[0] > s->tolerance,
                         0))
        nearest.tag = least_tag_at(s, nearest.distance);
    return nearest;
}

/* Updates the prices so that the reduced costs along the path just found are zero. */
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
    for (;;) {
        int row = (int) s->reached_from[column];

        s->owner[column] = row;
        s->owner_lanes[column] = row;
        s->tags[column] = (row + 1) << COLUMN_BITS | column;
        if (row == start)
            return;
        column = s->entered_by[row];
    }
}

/* Gives row `start` one more column by Dijkstra's search, and returns the path's length. */
ALWAYS_INLINE double augment(Solver *s, int start)
{
    Nearest nearest = scan_row(s, start, lanes_of(0), true);
    int scanned = 1;

    s->scanned[0] = start;
    s->row_distance[start] = 0;
    for (int row; (row = (nearest.tag >> COLUMN_BITS) - 1) != FREE;) {
        s->scanned[scanned++] = row;
        s->row_distance[row] = nearest.distance[0];
        s->entered_by[row] = tag_column(nearest.tag);
        nearest = scan_row(s, row, nearest.distance, false);
    }
    update_prices(s, scanned, nearest.distance[0]);
    flip_path(s, start, tag_column(nearest.tag));
    return nearest.distance[0];
}

double KERNEL(solve_assignment)(Assignment *problem, double cutoff, Scratch *scratch)
{
    Solver s;

    if (problem->columns == 0)
        return 0;
    solver_init(&s, problem, scratch);

    double bound = set_prices(&s, problem->has_blank, false);

    if (s.rows >= WARM_START_ROWS && safely_below(bound) <= cutoff &&
        price_rows_by_means(&s, problem->supply, bound))
        bound = set_prices(&s, problem->has_blank, true);
    if (safely_below(bound) > cutoff)
        return safely_below(bound);
    s.tolerance = bound / s.columns * 4 * DBL_EPSILON;
    assign_cheapest(&s);

    int *waiting = SCRATCH_ARRAY(scratch, int, s.rows + 1);
    double *reduced_cost = SCRATCH_ARRAY(scratch, double, s.rows);
    int count = 0;

    for (int row = 0; row < s.rows; row++) {
        waiting[count] = row;
        count += s.wanted[row] > 0;
    }
    /* Counting the least reduced costs in advance only lets the bound exceed the cutoff sooner. */
    for (int i = 0; i < count; i++) {
        reduced_cost[i] = cutoff < INFINITY ? least_reduced_cost(&s, waiting[i]) : 0;
        bound += reduced_cost[i] * s.wanted[waiting[i]];
    }

    for (int i = 0; i < count; i++) {
        int row = waiting[i];

        for (; s.wanted[row] > 0; s.wanted[row]--) {
            if (safely_below(bound) > cutoff)
                return safely_below(bound);
            if (s.columns > WORD_BITS)
                host_check_interrupts();
            bound += (augment(&s, row) - reduced_cost[i]) * s.wanted[row];
            reduced_cost[i] = 0;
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

    double bound = set_prices(&s, problem->has_blank, false);
    for (int row = 0; row < s.rows; row++)
        bound += least_reduced_cost(&s, row) * s.wanted[row];
    return round_down(bound, bound, 4.0 * s.columns);
}
