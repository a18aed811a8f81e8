#include "core/columns/search.h"

#include "core/base/host.h"
#include "core/columns/choice.h"
#include "core/columns/lists.h"
#include "core/columns/scan.h"

/*
 * The first rows that AD reports in a segment are refined directly. Beyond this many, it pays to
 * load the filter and check each row's codes first.
 */
#define UNFILTERED_REPORTS 64

void column_search_begin(ColumnSearch *search, double first_rows)
{
    int dimensions = search->query->dimensions;

    search->info = host_alloc(sizeof(ColumnInfo) * dimensions);
    search->settled = host_alloc(MAX_COLUMN_ROWS / 8);
    search->least = host_alloc(sizeof(double) * 2 * padded(dimensions));
    search->most = search->least + padded(dimensions);
    for (int k = 0; k < 2 * padded(dimensions); k++)
        search->least[k] = INFINITY;
    search->quantiles = host_alloc(sizeof(double) * dimensions);
    for (int k = 0; k < dimensions; k++)
        search->quantiles[k] = 0.5;
    search->has_failed = false;
    if (search->is_speculative)
        speculation_begin(&search->speculation, search->levels, search->total_rows, first_rows);
    search->tied = NAN;
    search->used_ad = search->used_scan = false;
    column_filter_init(&search->filter, dimensions, search->levels->n1 - search->levels->n0 + 1);
}

static void on_report(uint32_t row, void *context)
{
    ColumnSearch *search = context;

    if (search->batch_from > level_ranking(search->levels, search->levels->n1)->threshold ||
        search->settled[row / BLOCK_ROWS] >> (row % BLOCK_ROWS) & 1)
        return;
    if (++search->reported <= UNFILTERED_REPORTS ||
        column_bounds_admit(search, search->levels, row))
        column_refine(search, row);
}

static void search_by_ad(ColumnSearch *search, int n1)
{
    SortedLists *lists = column_lists_open(search->stream, &search->shape, search->info,
                                           search->query, search->quantiles);

    search->reported = 0;
    search->work->attributes_read +=
        (int64_t) ad_search(lists, search->levels, n1, on_report, search, &search->batch_from);
    search->used_ad = true;
    host_free(lists);
}

static void search_by_scan(ColumnSearch *search, int n0)
{
    column_load_filter(search);
    column_scan(search, n0);
    search->used_scan = true;
}

/* Returns the last level that AD is to search, or n0 - 1 for none. The scan takes the rest. */
static int last_level_for_ad(ColumnSearch *search)
{
    int n = search->levels->n0 - 1;

    if (!column_has_lists(search))
        return n;
    if (search->method != MATCH_AUTO)
        return search->method == MATCH_AD ? search->levels->n1 : n;
    if (isnan(search->tied)) {
        column_load_filter(search);
        survey_segment(search);
    }
    while (n < search->levels->n1 && prefers_ad(search, n + 1))
        n++;
    return n;
}

void column_search_segment(ColumnSearch *search, int segment, Stream *stream,
                           const ColumnShape *shape, const uint64_t *skipped)
{
    size_t info_size = sizeof(ColumnInfo) * shape->dimensions;

    assert(shape->dimensions == search->query->dimensions);
    assert(shape->rows > 0 && shape->rows <= MAX_COLUMN_ROWS);
    search->segment = segment;
    search->stream = stream;
    search->shape = *shape;
    search->has_filter = false;
    memcpy(search->info, stream->view(stream, 0, info_size), info_size);
    for (uint32_t block = 0; block < block_count(shape); block++)
        search->settled[block] = skipped ? skipped[block] : 0;

    int last_by_ad = last_level_for_ad(search);

    if (last_by_ad >= search->levels->n0)
        search_by_ad(search, last_by_ad);
    if (last_by_ad < search->levels->n1)
        search_by_scan(search, last_by_ad + 1);
    if (search->is_speculative)
        speculation_advance(&search->speculation, (int) shape->rows);
    search->work->method = !search->used_scan ? "ad" : search->used_ad ? "ad+scan" : "scan";
}

bool column_search_end(ColumnSearch *search)
{
    if (search->is_speculative)
        column_end_speculation(search);
    return !search->has_failed;
}
