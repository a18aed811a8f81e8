#include "index/scan/state.h"

#include "access/heaptoast.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "utils/rel.h"

#include "index/storage/meta.h"

/* Rough times in nanoseconds for what a sweep reads. */
#define SEQUENTIAL_ROW_COST 18.0
#define BITMAP_ROW_COST 70.0
#define PAGE_COST 400.0
#define TOASTED_BYTE_COST 1.0

/* A bitmap with more of the rows is slower to follow than the table is to read. */
#define MOST_BITMAP_SHARE 0.25

/* Before the first ANALYZE this is only a guess, which a pass over the index replaces. */
static double estimate_rows(Relation table)
{
    const FormData_pg_class *form = table->rd_rel;
    double per_page =
        form->relpages > 0 && form->reltuples > 0 ? form->reltuples / form->relpages : 50;

    return per_page * RelationGetNumberOfBlocks(table);
}

void search_state_init(Search *search)
{
    search->work = &search->group->work;
    search->table_rows = estimate_rows(search->table->relation);
    row_set_init(&search->excluded);
}

static bool score(Search *search, Datum value, Scoring scoring)
{
    Collector *collector = search->collector;
    MemoryContext caller = MemoryContextSwitchTo(search->table->context->ecxt_per_tuple_memory);
    bool may_enter = collector->score(collector, value, scoring);

    MemoryContextSwitchTo(caller);
    return may_enter;
}

/*
 * Most rows that enter a ranking are pushed out again, so they are not fetched if their page is
 * all-visible. A page also becomes all-visible when VACUUM has removed the row. But VACUUM advances
 * the index's generation before that, so the generation is checked after the visibility map.
 */
static bool is_known_visible(Search *search, uint64 id)
{
    return is_heap(search->table->relation) && table_reader_is_all_visible(search->table, id) &&
           meta_read(search->index).last_generation == search->generation;
}

void search_rank_row(Search *search, uint64 id, Datum value, Scoring scoring, bool is_fetched)
{
    Collector *collector = search->collector;
    TableReader *table = search->table;
    /* The visible version is on the same page as the row's id, but maybe not at its offset. */
    uint64 least_place = is_fetched ? row_id(table->slot->tts_tid) : id & ~(uint64) PG_UINT16_MAX;

    /* No interrupt is served while a buffer is locked, and a distance may take minutes. */
    Assert(InterruptHoldoffCount == 0);
    collector->row = (Ranked){
        .place = {.table = RelationGetRelid(table->relation), .row = least_place}, .id = id};
    if (search->defers_errors && !query_accepts(search->query, value)) {
        Assert(is_fetched);
        collector->row.distance = -INFINITY;
        ranking_offer(collector->rankings, &collector->row);
        return;
    }
    if (!score(search, value, scoring))
        return;
    if (!is_fetched && search->goal.ties != TIES_BROKEN && is_known_visible(search, id)) {
        collector->row.place.row = id;
    } else if (!is_fetched) {
        search->overhead += RANDOM_FETCH_COST;
        if (!table_reader_fetch(table, id)) {
            row_set_add(&search->excluded, id);
            return;
        }
        collector->row.place.row = row_id(table->slot->tts_tid);
    }
    collector->enter(collector);
}

double search_distance(Search *search, Datum value)
{
    MemoryContext caller = MemoryContextSwitchTo(search->table->context->ecxt_per_tuple_memory);
    double distance =
        search->defers_errors && !query_accepts(search->query, value)
            ? -INFINITY
            : distance_within(search->query, value, search->goal.radius, search->work);

    MemoryContextSwitchTo(caller);
    return distance;
}

/*
 * Only the ranked rows need to be remembered. A row that was rejected or pushed out will be
 * rejected again, since the thresholds only fall.
 */
void search_prepare_repeat(Search *search)
{
    search->is_repeating = true;
    for (int i = 0; i < search->collector->count; i++)
        ranking_list_ids(&search->collector->rankings[i], &search->visited);
    search_reset_claims(search);
}

const RowSet *search_sweep_rows(const Search *search)
{
    const RowFilter *filter = search->filter;

    return filter->has_bitmap &&
                   (double) filter->bitmap.count < MOST_BITMAP_SHARE * search->table_rows
               ? &filter->bitmap
               : NULL;
}

double search_sweep_cost(const Search *search)
{
    const RowFilter *filter = search->filter;
    const RowSet *rows = search_sweep_rows(search);
    double passing_share = (double) (filter->rows_passed + 1) / (double) (filter->rows_tested + 1);
    double toast_cost =
        search->value_size > TOAST_TUPLE_THRESHOLD ? search->value_size * TOASTED_BYTE_COST : 0;
    double per_row =
        filter->cost + passing_share * (toast_cost + search->query->measure->cost(search->query));

    if (rows)
        return (double) rows->count * (BITMAP_ROW_COST + per_row) + (double) rows->used * PAGE_COST;
    return search->table_rows * SEQUENTIAL_ROW_COST +
           (filter->has_bitmap ? (double) filter->bitmap.count : search->table_rows) * per_row;
}

void search_consider_bitmap_for_sweep(Search *search)
{
    search_consider_bitmap(search, search_sweep_cost(search) / 4);
}
