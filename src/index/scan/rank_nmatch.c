/* A round over arrays: the core finds the candidates of each segment, and the table refines them.
 */
#include "index/scan/round.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "core/base/simd.h"
#include "types/nmatch/nmatch.h"

typedef struct Pass {
    Round *round;
    NMatch nmatch;
    ColumnSearch search;
    double *differences;
    MemoryContext row_memory;
} Pass;

/* `is_visible` says that the table has been asked already. */
static void rank_point(Pass *pass, ItemPointerData tid, const Point *point, bool is_visible)
{
    Round *round = pass->round;
    MatchLevels *levels = &round->levels;
    Ranked row = {.id = id_of_tid(tid)};
    double floor = round->returned->floor;

    kernels.differences(&pass->nmatch.query, point, pass->differences);

    int highest = match_levels_highest(levels, pass->differences, &row);

    if (highest < levels->n0 ||
        (floor > 0 && kernels.count_within(pass->differences, point->dimensions,
                                           next_below(floor)) >= levels->n1))
        return;
    if (round->bitmap)
        mark_row(round, tid, true);
    else if (is_visible || (!was_returned(round, tid) && table_rows_may_see(round->table, tid)))
        match_levels_enter(levels, pass->differences, row, highest);
}

static void refine(int segment, uint32 row, void *context)
{
    Pass *pass = context;
    Round *round = pass->round;
    RowEntry entry;

    round_open_segment(round, segment);
    reader_copy(&round->layout.reader, row_entry_at(&round->layout.segments[segment], row),
                sizeof(entry), &entry);
    round_open_segment(round, pass->search.segment);
    if (!row_is_live(&entry) || was_returned(round, entry.tid) ||
        !table_rows_fetch(round->table, entry.tid))
        return;

    MemoryContext caller = MemoryContextSwitchTo(pass->row_memory);
    Point point = point_for(&pass->nmatch.query, table_rows_value(round->table));

    round->work->exact_distances++;
    rank_point(pass, entry.tid, &point, true);
    MemoryContextSwitchTo(caller);
    MemoryContextReset(pass->row_memory);
}

/* Without hope, the row is of the segment being read. */
static void mark(int segment, uint32 row, void *context)
{
    Round *round = ((Pass *) context)->round;
    Stream *stream = &round->layout.reader.stream;
    const RowEntry *entry =
        stream->view(stream, row_entry_at(&round->layout.segments[segment], row), sizeof(RowEntry));

    if (row_is_live(entry))
        mark_row(round, entry->tid, false);
}

bool rank_by_nmatch(Round *round, bool is_speculative)
{
    const Layout *layout = &round->layout;
    int dimensions = (int) layout->meta.tail.shape;
    Pass pass = {round, .row_memory = AllocSetContextCreate(CurrentMemoryContext, "similarity row",
                                                            ALLOCSET_DEFAULT_SIZES)};
    ColumnSearch *search = &pass.search;
    MatchMethod method = round->question.guide ? round->question.guide->method : MATCH_AUTO;

    *search = (ColumnSearch){&pass.nmatch.query,
                             &round->levels,
                             method,
                             0,
                             round->work,
                             round->bitmap ? mark : refine,
                             &pass,
                             is_speculative};
    nmatch_open(&pass.nmatch, round->question.query);
    round->work->method = method == MATCH_AD ? "ad" : "scan";
    if (dimensions == 0)
        return true;
    if (dimensions != pass.nmatch.query.dimensions)
        different_lengths(dimensions, pass.nmatch.query.dimensions);
    pass.differences = palloc(sizeof(double) * padded(dimensions));

    for (int i = 0; i < layout->count; i++)
        search->total_rows += layout->segments[i].values;
    round->work->rows_filtered += (int64) search->total_rows;
    column_search_begin(search, layout->count > 0 ? layout->segments[0].values : 0);
    for (int i = 0; i < layout->count && !search->has_failed &&
                    level_ranking(&round->levels, round->levels.n1)->threshold >= 0;
         i++) {
        ColumnShape shape = column_shape(layout->kind, dimensions, layout->segments[i].values);

        if (shape.rows > 0)
            column_search_segment(search, i, round_open_segment(round, i), &shape);
    }
    if (!column_search_end(search))
        return false;
    reader_pause(&round->layout.reader);

    FOR_EACH_ROW (row, &round->tail) {
        if (row->size > 0) {
            rank_point(&pass, row->tid, &(Point){dimensions, layout->kind == VALUE_REALS, row + 1},
                       false);
            round->work->rows_filtered++;
            round->work->attributes_read += dimensions;
        }
    }
    return true;
}
