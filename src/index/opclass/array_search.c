/* The search of segments of arrays: the core finds the candidates, and the table refines them. */
#include "index/opclass/kinds.h"

#include "core/columns/search.h"
#include "index/scan/parallel.h"
#include "index/scan/pass.h"
#include "measures/n_match.h"

/* From this many codes on, parallel workers gain more than a speculative threshold does. */
#define CODES_FOR_WORKERS 64e6

typedef struct ArraySearch {
    Pass *pass;
    bool is_single;
    ColumnSearch columns;
    double first_rows;
} ArraySearch;

static void refine(int number, uint32 row, void *context)
{
    ArraySearch *self = context;
    Layout *layout = &self->pass->layout;
    RowEntry entry;

    segment_read_entries(layout, &layout->segments[number], row, 1, &entry);
    if (row_is_live(&entry))
        pass_offer(self->pass, row_id(entry.tid), (Datum) 0, SCORE_WITH_CUTOFF);
    segment_open(layout, &layout->segments[self->columns.segment]);
}

/* Sets a bit for each row that the filter's bitmap rules out. False if that is all of them. */
static bool find_skipped_rows(Pass *pass, const Segment *segment, uint64 *skipped)
{
    RowEntry *entries = segment_read_table(&pass->layout, segment);
    bool has_others = false;

    memset(skipped, 0, MAX_COLUMN_ROWS / 8);
    for (uint32 row = 0; row < segment->values; row++) {
        bool is_skipped = !filter_allows(pass->search->filter, row_id(entries[row].tid));

        skipped[row / 64] |= (uint64) is_skipped << row % 64;
        has_others |= !is_skipped;
    }
    pfree(entries);
    return has_others;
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
    if (!has_bitmap || find_skipped_rows(pass, segment, skipped))
        column_search_segment(&self->columns, number, segment_open(&pass->layout, segment), &shape,
                              has_bitmap ? skipped : NULL);
    reader_pause(&pass->layout.reader);
}

/* False if the speculative thresholds failed their verification. */
static bool search_segments(ArraySearch *self, bool is_speculative)
{
    Search *search = self->pass->search;
    const Layout *layout = &self->pass->layout;
    Progress progress = {0};

    self->columns.is_speculative = is_speculative;
    column_search_begin(&self->columns, self->first_rows);
    for (int64 i; !self->columns.has_failed && collector_threshold(search->collector) >= 0 &&
                  (i = claim_item(search, PHASE_SUMMARIES)) < layout->count;) {
        if (!is_speculative && workers_would_pay(search, &progress, layout->count - i))
            parallel_launch(search);
        if (pass_searches(self->pass, &layout->segments[i]))
            search_segment(self, (int) i);
    }
    return column_search_end(&self->columns);
}

/* A speculative threshold assumes that nearly every row which the codes favour is an answer. */
static bool may_speculate(const ArraySearch *self)
{
    const Search *search = self->pass->search;

    return search->is_ordered && !search->table->filter && search->excluded.count == 0 &&
           !search->is_repeating && collector_threshold(search->collector) >= DBL_MAX &&
           !search->job &&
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
                                  .context = &self};
    for (int i = layout->count - 1; i >= 0; i--) {
        if (pass_searches(pass, &layout->segments[i])) {
            self.first_rows = layout->segments[i].values;
            self.columns.total_rows += self.first_rows;
        }
    }
    search->work->method = search->goal.method == MATCH_AD ? "ad" : "scan";
    if (!search_segments(&self, may_speculate(&self))) {
        search_prepare_repeat(search);
        search_segments(&self, false);
    }
}
