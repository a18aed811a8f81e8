/*
 * Shortest augmenting paths, one for each row. A path ends at a free column, or with a row that
 * gives up its column and pays the cap.
 */
#include "core/assignment/sparse.h"

#include "core/base/heap.h"
#include "core/base/host.h"

#define NONE (-1)

/* As a share of the greatest possible total, this covers the rounding of a bound. */
#define ROUNDING 0x1p-30

#define COLUMNS_BETWEEN_INTERRUPTS 64

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument */
#define FOR_EACH_PAIR(pair, problem)                                                               \
    for (const SparsePair *pair = (problem)->pairs, *end = (pair) + (problem)->count;              \
         (pair) < end; (pair)++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct Column {
    double price;    /* never positive, and 0 while the column is free */
    double distance; /* from the row that is being added; infinite if it has not been reached */
    int owner;       /* the index in `pairs` of its matched pair, or NONE */
    int reached_by;  /* the index of the last pair on the path to it */
} Column;

typedef struct Reached {
    double distance;
    int column;
} Reached;

typedef struct Solver {
    double cap;
    SparsePair *pairs; /* by row */
    int *first_pair;
    int *row_column;
    Column *columns;
    Reached *heap;
    size_t heap_count;
    int *touched; /* the columns that have a distance */
    int touched_count;
    /* The best end of a path so far: a free column, or else a row that pays the cap */
    double least;
    int end_column;
    int end_row;
} Solver;

static bool is_nearer(const void *a, const void *b)
{
    return ((const Reached *) a)->distance < ((const Reached *) b)->distance;
}

/*
 * Relaxes the pairs of a row. `base` is the row's distance minus its price, and `reached` the
 * distance of the column that led to it, below which no new distance may fall.
 */
static void scan_row(Solver *solver, int row, double base, double reached)
{
    if (base + solver->cap < solver->least) {
        solver->least = max_double(base + solver->cap, reached);
        solver->end_column = NONE;
        solver->end_row = row;
    }
    for (int i = solver->first_pair[row], end = solver->first_pair[row + 1]; i < end; i++) {
        int number = solver->pairs[i].column;
        Column *column = &solver->columns[number];
        /* Rounding must not let a path return to a column that is settled. */
        double distance = max_double(base + solver->pairs[i].cost - column->price, reached);

        if (distance >= min_double(column->distance, solver->least))
            continue;
        if (column->distance == INFINITY)
            solver->touched[solver->touched_count++] = number;
        column->distance = distance;
        column->reached_by = i;
        if (column->owner == NONE) {
            solver->least = distance;
            solver->end_column = number;
        } else {
            heap_sift_up(solver->heap, sizeof(Reached), is_nearer, solver->heap_count++,
                         &(Reached){.distance = distance, .column = number});
        }
    }
}

static void find_path(Solver *solver, int row)
{
    solver->least = INFINITY;
    solver->heap_count = solver->touched_count = 0;
    scan_row(solver, row, 0, 0);
    while (solver->heap_count > 0 && solver->heap[0].distance < solver->least) {
        Reached next = solver->heap[0];
        Reached last = solver->heap[--solver->heap_count];
        const Column *column = &solver->columns[next.column];
        const SparsePair *pair = &solver->pairs[column->owner];

        heap_sift_down(solver->heap, solver->heap_count, sizeof(Reached), is_nearer, 0, &last);
        /* A column that was reached again is in the heap twice. */
        if (next.distance == column->distance)
            scan_row(solver, pair->row, next.distance - (pair->cost - column->price),
                     next.distance);
    }
}

static void augment(Solver *solver)
{
    int number = solver->end_column;

    for (int i = 0; i < solver->touched_count; i++) {
        Column *column = &solver->columns[solver->touched[i]];

        column->price += min_double(column->distance - solver->least, 0);
        column->distance = INFINITY;
    }
    if (number == NONE) {
        number = solver->row_column[solver->end_row];
        solver->row_column[solver->end_row] = NONE;
    }
    while (number != NONE) {
        Column *column = &solver->columns[number];
        int *of_row = &solver->row_column[solver->pairs[column->reached_by].row];
        int given_up = *of_row;

        column->owner = column->reached_by;
        *of_row = number;
        number = given_up;
    }
}

static void sort_by_row(Solver *solver, const SparseAssignment *problem, Scratch *scratch)
{
    int *ends = SCRATCH_ZEROS(scratch, int, problem->rows + 2);

    FOR_EACH_PAIR (pair, problem)
        ends[pair->row + 2]++;
    for (int row = 0; row < problem->rows; row++)
        ends[row + 2] += ends[row + 1];

    SparsePair *sorted = solver->pairs = SCRATCH_ARRAY(scratch, SparsePair, problem->count);

    FOR_EACH_PAIR (pair, problem)
        sorted[ends[pair->row + 1]++] = *pair;
    solver->first_pair = ends;
}

/* Fills each row's least cost, and returns their sum. */
static double find_row_minima(const SparseAssignment *problem, double *least)
{
    double total = 0;

    for (int row = 0; row < problem->rows; row++)
        least[row] = problem->cap;
    FOR_EACH_PAIR (pair, problem)
        least[pair->row] = min_double(least[pair->row], pair->cost);
    for (int row = 0; row < problem->rows; row++)
        total += least[row];
    return total;
}

/* A column lowers the total by no more than its cheapest pair does. */
static double column_bound(const SparseAssignment *problem, Scratch *scratch)
{
    double *gains = SCRATCH_ZEROS(scratch, double, problem->columns);
    double total = problem->rows * problem->cap;

    FOR_EACH_PAIR (pair, problem)
        gains[pair->column] = max_double(gains[pair->column], problem->cap - pair->cost);
    for (int j = 0; j < problem->columns; j++)
        total -= gains[j];
    return total;
}

static double matched_total(const Solver *solver, int rows)
{
    int unmatched = 0;
    double total = 0;

    for (int row = 0; row < rows; row++) {
        if (solver->row_column[row] == NONE)
            unmatched++;
        else
            total += solver->pairs[solver->columns[solver->row_column[row]].owner].cost;
    }
    return total + unmatched * solver->cap;
}

double solve_sparse_assignment(const SparseAssignment *problem, double cutoff, Scratch *scratch)
{
    double margin = problem->rows * problem->cap * ROUNDING;
    double *least = SCRATCH_ARRAY(scratch, double, problem->rows);
    double bound = find_row_minima(problem, least) - margin;

    if (cutoff < INFINITY) {
        double first_bound = max_double(bound, column_bound(problem, scratch) - margin);

        if (first_bound > cutoff)
            return first_bound;
    }

    Solver solver = {.cap = problem->cap,
                     .row_column = SCRATCH_ARRAY(scratch, int, problem->rows),
                     .columns = SCRATCH_ARRAY(scratch, Column, problem->columns),
                     .heap = SCRATCH_ARRAY(scratch, Reached, problem->count),
                     .touched = SCRATCH_ARRAY(scratch, int, problem->columns)};

    sort_by_row(&solver, problem, scratch);
    for (int j = 0; j < problem->columns; j++)
        solver.columns[j] = (Column){.distance = INFINITY, .owner = NONE};
    for (int row = 0; row < problem->rows; row++) {
        solver.row_column[row] = NONE;
        if (solver.first_pair[row] == solver.first_pair[row + 1])
            continue;
        find_path(&solver, row);
        /* The length of the path is what the row adds to the total. */
        bound += solver.least - least[row];
        if (bound > cutoff)
            return bound;
        augment(&solver);
        if (solver.touched_count > COLUMNS_BETWEEN_INTERRUPTS)
            host_check_interrupts();
    }
    return matched_total(&solver, problem->rows);
}
