/* A summary must never skip a row within the threshold, by a chunk's bound or by the row's own. */
#include "harness.h"

#include "core/base/host.h"

typedef struct Reports {
    BoundSink sink;
    double *bounds; /* NaN for a row that was skipped */
} Reports;

static const void *view_some_items(Stream *stream, size_t offset, size_t item_size, int *count)
{
    /* As in an index, items that would run past a page are left for the next call. */
    int in_page = (int) ((USUAL_PAGE_BYTES - offset % USUAL_PAGE_BYTES) / item_size);

    *count = 1 + random_below(min_int(*count, max_int(in_page, 1)));
    return stream->view(stream, offset, item_size * *count);
}

MemoryStream ragged_stream(void)
{
    MemoryStream summary = memory_stream();

    summary.stream.view_items = view_some_items;
    return summary;
}

static void report(BoundSink *sink, uint32_t row, double bound)
{
    ((Reports *) sink)->bounds[row] = bound;
}

static void ignore_pause(BoundSink *sink, uint32_t rows_passed)
{
}

static void check_scan(Stream *stream, ChunkQuery *query, const double *distances, int rows,
                       double threshold)
{
    Reports reports = {.sink = {.threshold = threshold,
                                .needed_rows = rows % 3,
                                .add = report,
                                .pause = ignore_pause},
                       .bounds = host_alloc(sizeof(double) * rows)};
    Bytes list = {};

    for (int row = 0; row < rows; row++)
        reports.bounds[row] = NAN;
    chunk_list_read(query, stream, 0, rows, threshold, &list);
    for (size_t i = 0, count = chunks_sort(&list); i < count; i++)
        query->scan(query, stream, (const BoundedChunk *) list.data + i, &reports.sink);
    if (query->finish)
        query->finish(query, stream, 0, &reports.sink);
    for (int row = 0; row < rows; row++)
        CHECK(distances[row] > threshold || reports.bounds[row] <= distances[row]);
    bytes_free(&list);
    host_free(reports.bounds);
}

void check_summary(MemoryStream *summary, ChunkQuery *query, const double *distances, int rows)
{
    double least = INFINITY;

    for (int row = 0; row < rows; row++)
        least = min_double(least, distances[row]);
    check_scan(&summary->stream, query, distances, rows, least);
    check_scan(&summary->stream, query, distances, rows, INFINITY);
    for (int i = 0; i < 4; i++)
        check_scan(&summary->stream, query, distances, rows, distances[random_below(rows)]);
}
