/* The search of segments of arrays: the core finds the candidates, and they are refined here. */
#include "index/opclass/kinds.h"

#include "core/columns/search.h"
#include "core/columns/wide.h"
#include "index/scan/parallel.h"
#include "index/scan/pass.h"
#include "measures/n_match.h"

/* From this many codes on, parallel workers gain more than a speculative threshold does. */
#define CODES_FOR_WORKERS 64e6

/* With this many values of n, several share each test of the filter, which then passes most rows.
 */
#define MANY_LEVELS (4 * MAX_CODE_TESTS)

/* A row that passes such a filter costs about as much as this many rows of a sweep. */
#define SWEPT_ROWS_PER_PASSED_ROW 4

typedef struct ArraySearch {
    Pass *pass;
    bool is_single;
    ColumnSearch columns;
    WideScan *wide; /* or NULL */
    double first_rows;
    Bytes space; /* for a record */
    Bytes value_space;
} ArraySearch;

static void charge_passed_rows(Search *search, double rows)
{
    if (search->collector->count >= MANY_LEVELS)
        search->overhead += SWEPT_ROWS_PER_PASSED_ROW * rows * search_sweep_cost(search) /
                            Max(search->table_rows, 1);
}

static void refine(int number, uint32 row, void *context)
{
    ArraySearch *self = context;
    Layout *layout = &self->pass->layout;
    const Segment *segment = &layout->segments[number];
    bool has_record = segment->records != RECORDS_IN_SUMMARY;
    RowEntry entries[2];

    charge_passed_rows(self->pass->search, (double) self->columns.passed_rows);
    self->columns.passed_rows = 0;
    segment_read_entries(layout, segment, row, 2, entries);

    uint64 id = row_id(entries[0].tid);

    if (row_is_live(entries) && pass_test_row(self->pass, id, !has_record)) {
        Datum value = 0;

        if (has_record) {
            Record record = segment_read_record(layout, segment, entries, &self->space);

            value = layout->kind->record_value(&record, &self->value_space);
        }
        pass_rank_row(self->pass, id, value, SCORE_WITH_CUTOFF);
    }
    segment_open(layout, &layout->segments[self->columns.segment]);
}

static Record read_record(int number, uint32 row, void *context)
{
    ArraySearch *self = context;
    Layout *layout = &self->pass->layout;
    const Segment *segment = &layout->segments[number];
    RowEntry entries[2];

    segment_read_entries(layout, segment, row, 2, entries);

    Record record = segment_read_record(layout, segment, entries, &self->space);

    segment_open(layout, segment);
    return record;
}

/* Sets a bit for each row that the filter's bitmap rules out. False if that is all of them. */
static bool find_skipped_rows(Pass *pass, const Segment *segment, uint64 *skipped)
{
    uint32 allowed[MAX_COLUMN_ROWS / 32] = {};
    bool has_any = pass_mask_rows(pass, segment, 0, segment->values, allowed);

    for (size_t i = 0; i < MAX_COLUMN_ROWS / 64; i++)
        skipped[i] = ~(allowed[2 * i] | (uint64) allowed[2 * i + 1] << 32);
    return has_any;
}

static bool is_wide(const Segment *segment)
{
    return segment->dimensions > MOST_NARROW_DIMENSIONS && segment->records != RECORDS_IN_SUMMARY;
}

static void search_segment(ArraySearch *self, int number)
{
    Pass *pass = self->pass;
    const Segment *segment = &pass->layout.segments[number];
    ColumnShape shape = {
        .rows = segment->values, .dimensions = segment->dimensions, .is_single = self->is_single};
    bool has_bitmap = pass->search->filter->has_bitmap;
    uint64 skipped[MAX_COLUMN_ROWS / 64];

    pass_checkpoint(pass);
    if (has_bitmap && !find_skipped_rows(pass, segment, skipped))
        return;

    Stream *stream = segment_open(&pass->layout, segment);

    if (is_wide(segment))
        wide_scan_segment(self->wide, number, stream, &shape, has_bitmap ? skipped : NULL);
    else
        column_search_segment(&self->columns, number, stream, &shape, has_bitmap ? skipped : NULL);
    reader_pause(&pass->layout.reader);
}

/* False if the speculative thresholds failed their verification. */
static bool search_segments(ArraySearch *self, bool is_speculative)
{
    Search *search = self->pass->search;
    const Layout *layout = &self->pass->layout;
    Progress progress = {};

    self->columns.is_speculative = is_speculative;
    column_search_begin(&self->columns, self->first_rows);
    while (!self->columns.has_failed && collector_threshold(search->collector) >= 0) {
        /* Only this backend can verify a speculative threshold, so it launches no workers. */
        int64 i = is_speculative ? claim_item(search, PHASE_SUMMARIES)
                                 : next_item(search, PHASE_SUMMARIES, &progress, layout->count);

        if (i >= layout->count)
            break;
        if (pass_searches(self->pass, &layout->segments[i]))
            search_segment(self, (int) i);
    }
    return column_search_end(&self->columns);
}

/* A speculative threshold assumes that nearly every row which the codes favour is an answer. */
static bool may_speculate(const ArraySearch *self)
{
    const Search *search = self->pass->search;

    return self->columns.total_rows > 0 && search->is_ordered && !search->table->filter &&
           search->excluded.count == 0 && !search->is_repeating &&
           collector_threshold(search->collector) >= DBL_MAX && !search->job &&
           !(may_launch_workers(search) &&
             self->columns.total_rows * search->query->dimensions > CODES_FOR_WORKERS);
}

void search_array_segments(Pass *pass, bool is_single)
{
    Search *search = pass->search;
    const Layout *layout = &pass->layout;
    ArraySearch self = {.pass = pass, .is_single = is_single};

    self.columns = (ColumnSearch){.query = &n_match_of(search->query)->query,
                                  .levels = n_match_levels(search->collector),
                                  .method = search->goal.method,
                                  .work = search->work,
                                  .refine = refine,
                                  .read_record = read_record,
                                  .context = &self};
    for (int i = layout->count - 1; i >= 0; i--) {
        if (!pass_searches(pass, &layout->segments[i]))
            continue;
        if (!is_wide(&layout->segments[i])) {
            self.first_rows = layout->segments[i].values;
            self.columns.total_rows += self.first_rows;
        } else if (!self.wide) {
            self.wide = wide_scan_create(&self.columns);
        }
    }
    /* The answers of all levels will pass, which alone makes a sweep of a small table quicker. */
    if (self.columns.total_rows > 0)
        charge_passed_rows(search, (double) search->goal.k * search->collector->count);
    search->work->method = search->goal.method == MATCH_AD ? "ad" : "scan";
    if (!search_segments(&self, may_speculate(&self))) {
        search_prepare_repeat(search);
        search_segments(&self, false);
    }
    /* A search that asked for 'ad' reports it, even if new rows without lists were scanned. */
    if (search->goal.method == MATCH_AD &&
        search->query->dimensions <= layout->kind->most_lossless_dimensions)
        search->work->method = "ad";
}
