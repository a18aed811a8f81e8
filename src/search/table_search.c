#include "search/table_search.h"

#include "types/last_search.h"

void table_search_begin(TableSearch *search, const RowSource *source, const MeasureQuery *query,
                        SearchGoal goal)
{
    *search = (TableSearch){.source = source, .goal = goal, .work.method = "filter"};
    search->collector = collector_create(query, &goal, &search->work);
    row_store_init(&search->store, source);
}

static void take_row(TableSearch *search, const Row *row)
{
    search->collector->row = (Ranked){.place = row->place, .id = search->store.count};
}

static void enter_row(TableSearch *search, const Row *row)
{
    if (search->collector->enter(search->collector))
        row_store_add(&search->store, row);
}

static void rank_row(TableSearch *search, const Row *row, Scoring scoring)
{
    take_row(search, row);
    if (search->collector->score(search->collector, PointerGetDatum(detoast_packed(row->value)),
                                 scoring))
        enter_row(search, row);
}

static void visit_best(const Row *row, void *context)
{
    TableSearch *search = context;
    const Measure *measure = search->collector->query->measure;

    /* A measure with a collector of its own ranks by more than the distance. */
    if (measure->create_collector) {
        rank_row(search, row, SCORE_WITH_CUTOFF);
        return;
    }
    take_row(search, row);
    search->collector->row.distance = search_distance_of(measure, DatumGetFloat8(*row->distance));
    enter_row(search, row);
}

bool search_by_top_k(TableSearch *search)
{
    SearchWork work = search->work;

    if (!visit_best_rows(search->source, search->collector->query, &search->goal, &work, visit_best,
                         search))
        return false;
    record_search(&work);
    return true;
}

static void visit_with_bound(const Row *row, void *context)
{
    ((TableSearch *) context)->work.rows_filtered++;
    rank_row(context, row, SCORE_WITH_BOUND);
}

void search_quickly(TableSearch *search)
{
    if (search_by_top_k(search))
        return;
    visit_all_rows(search->source, visit_with_bound, search);
    record_search(&search->work);
}

static void visit_in_full(const Row *row, void *context)
{
    ((TableSearch *) context)->work.rows_filtered++;
    rank_row(context, row, SCORE_IN_FULL);
}

void search_exhaustively(TableSearch *search)
{
    search->work.method = "exhaustive";
    visit_all_rows(search->source, visit_in_full, search);
    record_search(&search->work);
}

typedef struct MultiStep {
    TableSearch *search;
    RowSort *by_bound;
} MultiStep;

static void visit_for_bound(const Row *row, void *context)
{
    const MultiStep *steps = context;
    const Collector *collector = steps->search->collector;
    double bound = collector->query->measure->coarse_bound(collector->query, row->value);

    steps->search->work.rows_filtered++;
    if (bound <= collector_threshold(collector))
        row_sort_add(steps->by_bound, bound, row);
}

static bool refine_in_order(double bound, const Row *row, void *context)
{
    TableSearch *search = context;

    if (bound > collector_threshold(search->collector))
        return false;
    rank_row(search, row, SCORE_IN_FULL);
    return true;
}

void search_by_coarse_bound(TableSearch *search)
{
    MultiStep steps = {.search = search, .by_bound = row_sort_begin(search->source)};

    search->work.method = "coarse";
    visit_all_rows(search->source, visit_for_bound, &steps);
    row_sort_finish(steps.by_bound, refine_in_order, search);
    record_search(&search->work);
}

void record_no_search(void)
{
    record_search(&(SearchWork){.method = "none"});
}
