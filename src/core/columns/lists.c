#include "core/columns/lists.h"

#include "core/base/host.h"
#include "core/base/radix.h"

/* A cursor reads one dimension in one direction. It holds one run, by ascending difference. */
typedef struct Cursor {
    int next;
    int count;
    int run;
    double differences[RUN_LENGTH];
    uint32_t rows[RUN_LENGTH];
} Cursor;

typedef struct ColumnLists {
    SortedLists lists;
    Stream *stream;
    const ColumnShape *shape;
    const ColumnInfo *info;
    const NMatchQuery *query;
    Cursor cursors[]; /* downward, then upward, for each dimension */
} ColumnLists;

static int run_count(const ColumnLists *self, int dimension)
{
    return (int) (self->info[dimension].present + RUN_LENGTH - 1) / RUN_LENGTH;
}

static size_t run_entry_at(const ColumnLists *self, int dimension, int run)
{
    return self->info[dimension].list_at + sizeof(Run) * run;
}

static double first_value(const ColumnLists *self, int dimension, int run)
{
    const Run *found =
        self->stream->view(self->stream, run_entry_at(self, dimension, run), sizeof(Run));

    return value_of_key(found->first_key, self->shape->is_single);
}

static double target_of(const ColumnLists *self, int dimension)
{
    return nmatch_target(self->query, self->shape->is_single)[dimension];
}

ALWAYS_INLINE void copy_entries(Cursor *restrict cursor, const double *restrict values,
                                const uint32_t *restrict rows, ptrdiff_t step, double target)
{
    for (ptrdiff_t i = 0; i < cursor->count; i++) {
        cursor->differences[i] = fabs(values[step * i] - target);
        cursor->rows[i] = rows[step * i];
    }
}

/* Loads the entries [first, end) of a decoded run into the list's cursor. */
static void fill(ColumnLists *self, int list, int run, const double *values, const uint32_t *rows,
                 int first, int end)
{
    Cursor *cursor = &self->cursors[list];
    double target = target_of(self, list / 2);
    double scale = nmatch_scale(self->query, list / 2);

    cursor->next = 0;
    cursor->count = end - first;
    cursor->run = run;
    if (end == first)
        return;
    if (list % 2)
        copy_entries(cursor, values + first, rows + first, 1, target);
    else
        copy_entries(cursor, values + end - 1, rows + end - 1, -1, target);
    for (int i = 0; scale != 1 && i < end - first; i++)
        cursor->differences[i] /= scale;
}

/* Loads the next run if the cursor is exhausted. Returns false at the end of the list. */
static bool has_entries(ColumnLists *self, int list)
{
    const Cursor *cursor = &self->cursors[list];
    int run = cursor->run + (list % 2 ? 1 : -1);
    double values[RUN_LENGTH];
    uint32_t rows[RUN_LENGTH];

    if (cursor->next < cursor->count)
        return true;
    if (run < 0 || run >= run_count(self, list / 2))
        return false;
    fill(self, list, run, values, rows, 0,
         columns_read_run(self->stream, self->shape, &self->info[list / 2], run, values, rows));
    return true;
}

static double peek(SortedLists *lists, int list, int ahead)
{
    ColumnLists *self = (ColumnLists *) lists;
    const Cursor *cursor = &self->cursors[list];

    if (cursor->next == cursor->count && !has_entries(self, list))
        return INFINITY;
    if (cursor->next + ahead < cursor->count)
        return cursor->differences[cursor->next + ahead];

    /* Beyond the current run an estimate will do, so use a first value from the directory. */
    int runs = 1 + ahead / RUN_LENGTH;
    int run = list % 2 ? cursor->run + runs : cursor->run - runs;

    if (run < 0 || run >= run_count(self, list / 2))
        return DBL_MAX;
    return fabs(first_value(self, list / 2, run) - target_of(self, list / 2)) /
           nmatch_scale(self->query, list / 2);
}

static int take(SortedLists *lists, int list, double radius, const uint32_t **rows)
{
    ColumnLists *self = (ColumnLists *) lists;
    Cursor *cursor = &self->cursors[list];

    if (cursor->next == cursor->count && !has_entries(self, list))
        return 0;

    int first = cursor->next;

    if (cursor->differences[cursor->count - 1] <= radius)
        cursor->next = cursor->count;
    while (cursor->next < cursor->count && cursor->differences[cursor->next] <= radius)
        cursor->next++;
    *rows = cursor->rows + first;
    return cursor->next - first;
}

/*
 * Returns the last run that begins below the query's value, or else the first run. It is an
 * exponential search that starts at `guess`.
 */
static int find_run(const ColumnLists *self, int dimension, int guess)
{
    double target = target_of(self, dimension);
    int run = 0;
    int end = run_count(self, dimension);

    for (int stride = 1, probe = guess; end - run > 1; stride = min_int(2 * stride, end)) {
        probe = probe > run && probe < end ? probe : (run + end) / 2;
        if (first_value(self, dimension, probe) < target) {
            run = probe;
            probe += stride;
        } else {
            end = probe;
            probe -= stride;
        }
    }
    return run;
}

static bool has_list(const ColumnLists *self, int dimension)
{
    return is_finite(target_of(self, dimension)) && run_count(self, dimension) > 0;
}

/* Splits the run at the query's value between the dimension's two cursors. */
static void start_cursors(ColumnLists *self, int dimension, int run)
{
    double target = target_of(self, dimension);
    double values[RUN_LENGTH];
    uint32_t rows[RUN_LENGTH];
    int below = 0;

    if (!has_list(self, dimension)) {
        fill(self, 2 * dimension, 0, NULL, NULL, 0, 0);
        fill(self, 2 * dimension + 1, run_count(self, dimension), NULL, NULL, 0, 0);
        return;
    }

    int length =
        columns_read_run(self->stream, self->shape, &self->info[dimension], run, values, rows);

    for (int i = 0; i < length; i++)
        below += values[i] < target;
    fill(self, 2 * dimension, run, values, rows, 0, below);
    fill(self, 2 * dimension + 1, run, values, rows, below, length);
}

/* Each step is done for all dimensions before the next, so that their cache misses overlap. */
SortedLists *column_lists_open(Stream *stream, const ColumnShape *shape, const ColumnInfo *info,
                               const NMatchQuery *query, double *quantiles)
{
    ColumnLists *self = host_alloc(sizeof(ColumnLists) + sizeof(Cursor) * 2 * shape->dimensions);
    int *runs = host_alloc(sizeof(int) * shape->dimensions);

    *self = (ColumnLists){
        .lists = {.count = 2 * shape->dimensions, .rows = shape->rows, .peek = peek, .take = take},
        .stream = stream,
        .shape = shape,
        .info = info,
        .query = query};
    for (int k = 0; k < shape->dimensions; k++) {
        runs[k] = (int) (quantiles[k] * run_count(self, k));
        stream->prefetch(stream, run_entry_at(self, k, max_int(runs[k] - 4, 0)), 3 * CACHE_LINE);
    }
    for (int k = 0; k < shape->dimensions; k++) {
        if (!has_list(self, k))
            continue;
        runs[k] = find_run(self, k, runs[k]);
        quantiles[k] = (runs[k] + 0.5) / run_count(self, k);

        const Run *run = stream->view(stream, run_entry_at(self, k, runs[k]), 2 * sizeof(Run));
        uint32_t size = run[1].at - run[0].at;

        /* Prefetch the run and its two neighbours. */
        stream->prefetch(stream, run->at - min_int((int) size, (int) run->at), (size_t) 3 * size);
    }
    for (int k = 0; k < shape->dimensions; k++)
        start_cursors(self, k, runs[k]);
    host_free(runs);
    return &self->lists;
}
