#include "index/scan/pass.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "index/pause.h"
#include "index/scan/job.h"

/*
 * The index is given up once its candidates have cost this share of a sweep. So a search never
 * takes much longer than one that reads the table, whatever the planner expected.
 */
#define SWEEP_SHARE 0.25
#define LEAST_BUDGET 200e3

/* The strategy is reviewed after this much more overhead, in nanoseconds. */
#define REVIEW_INTERVAL 30e3

/* What it costs to skip a row of the index by the filter's bitmap. */
#define MASKED_ROW_COST 2.0

#define ENTRIES_AT_ONCE 512

#define PASS_ENDED (PAGES_REUSED + 1)

static void end_pass(Pass *pass, PassResult result)
{
    pass->result = result;
    longjmp(pass->exit, PASS_ENDED);
}

static void review_strategy(Pass *pass)
{
    Search *search = pass->search;
    bool has_new_bitmap = search_consider_bitmap(search, search->overhead);
    double sweep_cost = search_sweep_cost(search);

    /* What was spent without the bitmap says nothing of how the pass will go with it. */
    search->overhead = has_new_bitmap ? 0 : search->overhead;
    pass->budget = search->overhead + REVIEW_INTERVAL;
    /* A caller that names a method is given that method. */
    if (search->goal.method != 0)
        return;
    if (search->overhead > Max(SWEEP_SHARE * sweep_cost, LEAST_BUDGET) ||
        (has_new_bitmap && sweep_beats_masked_pass(search)))
        end_pass(pass, PASS_ABANDONED);
}

bool sweep_beats_masked_pass(const Search *search)
{
    return search->filter->has_bitmap &&
           search_sweep_cost(search) < LEAST_BUDGET + MASKED_ROW_COST * search->table_rows;
}

void pass_checkpoint(Pass *pass)
{
    Search *search = pass->search;

    if (search->job && !job_synchronize(search))
        end_pass(pass, job_is_sweeping(search->job) ? PASS_ABANDONED : PASS_INCOMPLETE);
    if (search_has_enough(search))
        end_pass(pass, PASS_INCOMPLETE);
    if (search->overhead < pass->budget)
        return;
    if (!search_goes_on(search))
        end_pass(pass, PASS_INCOMPLETE);
    review_strategy(pass);
}

/* The filter precedes the distance, so that a row hidden from the caller raises no error. */
bool pass_test_row(Pass *pass, uint64 id, bool needs_value)
{
    Search *search = pass->search;

    CHECK_FOR_INTERRUPTS();
    search->overhead += RECORD_COST;
    if (search_skips(search, id))
        return false;
    if (!needs_value && !search->table->filter)
        return true;
    search->overhead += RANDOM_FETCH_COST;
    if (table_reader_fetch(search->table, id) && search_test_row(search, id))
        return true;
    row_set_add(&search->excluded, id);
    pass_checkpoint(pass);
    return false;
}

void pass_rank_row(Pass *pass, uint64 id, Datum value, Scoring scoring)
{
    Search *search = pass->search;
    TableReader *table = search->table;
    bool is_fetched = !value || table->filter;

    ResetExprContext(table->context);
    value = value ? value : table_reader_value(table);
    if (!value)
        elog(ERROR, "index \"%s\" has a value for a row that is null",
             RelationGetRelationName(search->index));
    search_rank_row(search, id, value, scoring, is_fetched);
    if (search->is_repeating)
        row_set_add(&search->visited, id);
    pass_checkpoint(pass);
}

bool pass_mask_rows(Pass *pass, const Segment *segment, uint32 first, uint32 end, uint32 *allowed)
{
    DenseRows bitmap = filter_dense_rows(pass->search->filter);
    RowEntry entries[ENTRIES_AT_ONCE];
    uint32 any = 0;

    for (uint32 count; first < end; first += count, allowed += ENTRIES_AT_ONCE / 32) {
        count = Min(end - first, ENTRIES_AT_ONCE);
        segment_read_entries(&pass->layout, segment, first, count, entries);
        pass->layout.reader.stream.prefetch(&pass->layout.reader.stream,
                                            row_entry_at(segment, first + count), sizeof(entries));
        for (uint32 i = 0; i < count; i += 32) {
            uint32 rows = 0;

            for (uint32 bit = 0; bit < Min(count - i, 32); bit++)
                rows |= (uint32) dense_rows_have(&bitmap, row_id(entries[i + bit].tid)) << bit;
            allowed[i / 32] = rows;
            any |= rows;
        }
    }
    return any != 0;
}

static bool fits_query(const Pass *pass, uint32 dimensions)
{
    return dimensions_agree(dimensions, pass->search->query->dimensions);
}

/*
 * A row of other dimensions must raise the measure's error only if it is visible and passes the
 * filter, as in a sequential scan. So it is read from the table, like a row that has no record.
 */
bool pass_searches(const Pass *pass, const Segment *segment)
{
    return segment->published <= pass->search->generation && segment->values > 0 &&
           fits_query(pass, segment->dimensions) && !segment_needs_table(&pass->layout, segment);
}

static void list_rows(Layout *layout, const Segment *segment, uint32 first, uint32 end,
                      RowSet *rows)
{
    RowEntry entries[ENTRIES_AT_ONCE];

    for (uint32 count; first < end; first += count) {
        count = Min(end - first, lengthof(entries));
        segment_read_entries(layout, segment, first, count, entries);
        for (uint32 i = 0; i < count; i++)
            if (row_is_live(&entries[i]))
                row_set_add(rows, row_id(entries[i].tid));
    }
}

static void list_batch_rows(const Bytes *batch, bool has_values, bool has_nulls, RowSet *rows)
{
    FOR_EACH_ROW (row, batch)
        if (row->size > 0 ? has_values : has_nulls)
            row_set_add(rows, row_id(row->tid));
}

/* The tail is copied before it can be replaced. Of one that has grown long, only TIDs are kept. */
static void read_tail(Pass *pass)
{
    uint64 position = pass->layout.meta.tail.start;
    Bytes rest = {};

    pass->tail.size = 0;
    log_read_tail(&pass->layout, &position, TAIL_PIECE_BYTES, &pass->tail);
    for (; log_read_tail(&pass->layout, &position, TAIL_PIECE_BYTES, &rest); rest.size = 0)
        list_batch_rows(&rest, true, false, &pass->from_table);
    bytes_free(&rest);
}

static void read_first_layout(Pass *pass)
{
    Search *search = pass->search;

    if (!search->is_worker)
        read_tail(pass);
    search->generation = pass->layout.meta.last_generation;
    search->value_size = layout_row_size(&pass->layout);
    if (!search->is_worker) {
        search->table_rows = Max(layout_rows(&pass->layout), search->table_rows);
        for (int i = 0; i < pass->layout.count; i++)
            search->work->rows_filtered += pass->layout.segments[i].values;
    }
    /* A worker that finds a newer layout has claimed nothing yet, so it can simply leave. */
    if (search->job && !job_has_generation(search->job, search->generation))
        end_pass(pass, search->is_worker ? PASS_COMPLETE : PASS_INCOMPLETE);
}

/*
 * When a segment has been replaced under the pass, its rows are in one that is newer than the pass.
 * Only the TIDs of such segments are read, which is quicker than any writer can replace them again.
 * So the pass ends under any load, and needs a few bits for each of those rows.
 */
static void search_segments(Pass *pass)
{
    Layout *layout = &pass->layout;

    layout_read(layout, pass->search->index, &pass->exit);
    if (pass->search->generation == 0)
        read_first_layout(pass);
    for (const Segment *segment = layout->segments; segment < layout->segments + layout->count;
         segment++) {
        if (segment->published > pass->listed && !pass_searches(pass, segment))
            list_rows(layout, segment, 0, segment->values, &pass->from_table);
        pass->listed = Max(pass->listed, segment->published);
    }
    pause_at(PAUSE_SEARCH_BEGUN);
    layout->kind->search(pass);
    reader_pause(&layout->reader);
}

/* These rows have no summary, so they come last, when the threshold is at its lowest. */
static void search_other_rows(Pass *pass)
{
    const IndexKind *kind = pass->layout.kind;
    RowWord *words = row_set_words(&pass->from_table);
    Bytes space = {};

    /* The tail's rows may be in the set too, if they have been sealed meanwhile. */
    FOR_EACH_ROW (row, &pass->tail) {
        Record record = batch_row_record(row);

        if (row->size == 0 || row_set_has(&pass->from_table, row_id(row->tid)))
            continue;
        pass->search->work->rows_filtered++;
        pass_offer(pass, row_id(row->tid),
                   fits_query(pass, kind->record_dimensions(&record))
                       ? kind->record_value(&record, &space)
                       : 0,
                   SCORE_WITH_BOUND);
    }
    for (size_t i = 0; i < pass->from_table.used; i++)
        while (words[i].members)
            pass_offer(pass, row_word_take(&words[i]), (Datum) 0, SCORE_WITH_BOUND);
}

/* A longjmp to here unwinds only frames of this extension, which hold nothing but memory. */
static void run(Pass *pass)
{
    switch (setjmp(pass->exit)) {
    case PASS_ENDED:
        return;
    case PAGES_REUSED:
        /* The items of a parallel job are numbered by the old layout, so it cannot restart. */
        if (pass->search->job) {
            pass->result = PASS_INCOMPLETE;
            return;
        }
        search_prepare_repeat(pass->search);
        MemoryContextReset(CurrentMemoryContext);
        break;
    default:
        break;
    }
    search_segments(pass);
    if (!pass->search->is_worker)
        search_other_rows(pass);
}

PassResult pass_run(Search *search)
{
    MemoryContext caller = CurrentMemoryContext;
    Pass pass = {.search = search, .budget = search->overhead + REVIEW_INTERVAL};

    search->sources |= READ_INDEX;
    search->generation = 0;
    /* These two outlive a restart, which resets the pass's own memory. */
    row_set_init(&pass.from_table);
    bytes_reserve(&pass.tail, sizeof(BatchRow));
    MemoryContextSwitchTo(AllocSetContextCreate(caller, "similarity pass", ALLOCSET_DEFAULT_SIZES));
    run(&pass);
    MemoryContextDelete(MemoryContextSwitchTo(caller));
    bytes_free(&pass.tail);
    return pass.result;
}

void list_index_rows(Relation index, bool only_nulls, RowSet *rows)
{
    volatile uint64 listed = 0;
    jmp_buf on_reuse;
    Layout layout;

    /* Rows only ever move to a later segment, so what has been listed stays valid. */
    setjmp(on_reuse);
    layout_read(&layout, index, &on_reuse);

    Bytes tail = {};

    FOR_EACH_TAIL_PIECE (position, &layout, &tail)
        list_batch_rows(&tail, !only_nulls, true, rows);
    bytes_free(&tail);
    for (const Segment *segment = layout.segments; segment < layout.segments + layout.count;
         segment++) {
        if (segment->published > listed) {
            list_rows(&layout, segment, only_nulls ? segment->values : 0, segment->rows, rows);
            listed = segment->published;
        }
    }
}
