#include "core/vectors/survivors.h"

#include "core/base/heap.h"
#include "core/base/simd.h"

/*
 * For each row that the search needs, this many go on at once. The first bounds are rough, so fewer
 * would miss many of the nearest rows.
 */
#define EAGER_OVER_NEEDED 6

/* This limits the memory. Later rows are not deferred. */
#define MOST_DEFERRED_ROWS 32768

#define ROWS_AHEAD 8

static bool is_greater(const void *a, const void *b)
{
    return *(const float *) a > *(const float *) b;
}

/* Returns the bound of that rank among all survivors so far, or the greatest if they are fewer. */
static float bound_of_rank(Bytes *heap, size_t rank, const Survivor *rows, int count)
{
    for (const Survivor *row = rows; row < rows + count; row++) {
        size_t held = heap->size / sizeof(float);

        if (held < rank) {
            bytes_extend(heap, sizeof(float));
            heap_sift_up(heap->data, sizeof(float), is_greater, held, &row->bound);
        } else if (is_greater(heap->data, &row->bound)) {
            heap_sift_down(heap->data, held, sizeof(float), is_greater, 0, &row->bound);
        }
    }
    return *(const float *) heap->data;
}

int defer_survivors(Deferral *deferral, const BoundSink *sink, Survivor *rows, int count,
                    Bytes *deferred)
{
    double rank = EAGER_OVER_NEEDED * sink->needed_rows;

    if (count == 0 || rank == 0 || rank + (double) deferral->deferred_rows > MOST_DEFERRED_ROWS)
        return count;

    float greatest = bound_of_rank(&deferral->least_bounds, (size_t) rank, rows, count);
    Survivor *next = bytes_add(deferred, sizeof(Survivor) * count);
    int left = 0;

    for (int i = 0; i < count; i++) {
        if (rows[i].bound <= greatest)
            rows[left++] = rows[i];
        else
            *next++ = rows[i];
    }
    deferred->size -= sizeof(Survivor) * left;
    deferral->deferred_rows += count - left;
    return left;
}

static void tighten_bounds(const CodedQuery *query, Stream *stream, Survivor *rows, int count)
{
    const VectorProbe *probe = &query->fine_probe;
    size_t size = second_stage_size(query->coding);
    VectorGroup group = {};
    int32_t products[GROUP_ROWS] = {};
    float bounds[GROUP_ROWS];

    for (int i = 0; i < min_int(count, ROWS_AHEAD); i++)
        stream->prefetch(stream, rows[i].second_stage_at, size);
    for (int first = 0; first < count; first += GROUP_ROWS) {
        int end = min_int(first + GROUP_ROWS, count);

        for (int i = first; i < end; i++) {
            if (i + ROWS_AHEAD < count)
                stream->prefetch(stream, rows[i + ROWS_AHEAD].second_stage_at, size);

            const SecondStageRow *row = stream->view(stream, rows[i].second_stage_at, size);

            group_set_terms(&group, i - first, row->terms);
            products[i - first] =
                kernels.row_product(probe->codes, row->codes, query->coding.dimensions) -
                probe->offset;
        }
        kernels.vector_bounds(probe, &group, 1, products, INFINITY, NULL, bounds, &(uint16_t){});
        for (int i = first; i < end; i++)
            rows[i].bound = (float) max_double(rows[i].bound, bounds[i - first]);
    }
}

void offer_survivors(const CodedQuery *query, Stream *stream, BoundSink *sink, Survivor *rows,
                     int count)
{
    int within = 0;

    for (int i = 0; i < count; i++) {
        rows[within] = rows[i];
        within += rows[i].bound <= sink->threshold;
    }
    if (within > 0 && query->coding.has_second_stage)
        tighten_bounds(query, stream, rows, within);
    for (int i = 0; i < within; i++)
        sink_offer(sink, rows[i].row, rows[i].bound);
}
