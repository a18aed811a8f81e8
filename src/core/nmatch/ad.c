#include "core/nmatch/ad.h"

#include "core/base/host.h"

#define BATCH_SHARE 0.125
#define FIRST_LARGE_STRIDE 16
#define MAX_STRIDE 65536

static_assert(MAX_DIMENSIONS < INT16_MAX, "a reported row's appearances must stay negative");

static double least_difference(SortedLists *lists, int ahead)
{
    double least = INFINITY;

    for (int list = 0; list < lists->count; list++)
        least = min_double(least, lists->peek(lists, list, ahead));
    return least;
}

void ad_begin(AdSearch *search, SortedLists *lists, bool has_large_batches)
{
    size_t bytes = sizeof(int16_t) * lists->rows;

    search->lists = lists;
    search->appearances = memset(host_alloc(bytes), 0, bytes);
    search->stride = has_large_batches ? FIRST_LARGE_STRIDE : 1;
    search->has_large_batches = has_large_batches;
    search->batch_radius = -1;
    search->attributes_read = 0;
    search->frontier = least_difference(lists, 0);
}

void ad_end(AdSearch *search)
{
    host_free(search->appearances);
}

static void begin_batch(AdSearch *search)
{
    double share = search->has_large_batches ? 2 : BATCH_SHARE;

    if (search->attributes_read > 0) {
        double shortfall = share * (double) search->attributes_read /
                           (double) (search->attributes_read - search->batch_start);

        search->stride =
            max_double(1, min_double(search->stride * min_double(shortfall, 2), MAX_STRIDE));
    }

    int ahead = (int) search->stride - 1;

    search->batch_start = search->attributes_read;
    search->batch_radius =
        max_double(ahead > 0 ? least_difference(search->lists, ahead) : 0, search->frontier);
}

void ad_advance(AdSearch *search, int n, double most, RowCallback *report, void *context)
{
    SortedLists *lists = search->lists;
    int16_t *appearances = search->appearances;

    if (search->batch_radius < search->frontier)
        begin_batch(search);

    double radius = min_double(search->batch_radius, most);

    for (int list = 0; list < lists->count; list++) {
        const uint32_t *rows;
        int count;

        while ((count = lists->take(lists, list, radius, &rows)) > 0) {
            for (int i = 0; i < count; i++) {
                if (++appearances[rows[i]] >= n) {
                    appearances[rows[i]] = INT16_MIN;
                    report(rows[i], context);
                }
            }
            search->attributes_read += count;
            host_check_interrupts();
        }
    }
    search->frontier = least_difference(lists, 0);
}

void ad_report_rest(AdSearch *search, RowCallback *report, void *context)
{
    for (uint32_t row = 0; row < search->lists->rows; row++) {
        if (search->appearances[row] >= 0) {
            search->appearances[row] = INT16_MIN;
            report(row, context);
        }
    }
}

uint64_t ad_search(SortedLists *lists, const MatchLevels *levels, int n1, RowCallback *report,
                   void *context, double *batch_from)
{
    AdSearch search;

    ad_begin(&search, lists, level_ranking(levels, n1)->threshold < INFINITY);
    for (int n = levels->n0; n <= n1;) {
        *batch_from = search.frontier;
        if (level_ranking(levels, n)->threshold < search.frontier) {
            n++;
        } else if (search.frontier < INFINITY) {
            ad_advance(&search, n, level_ranking(levels, n)->threshold, report, context);
        } else {
            ad_report_rest(&search, report, context);
            break;
        }
    }
    ad_end(&search);
    return search.attributes_read;
}
