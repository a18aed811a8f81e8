/* Scanning a summary of vectors. */
#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/vectors/survivors.h"
#include "core/vectors/vector_summary.h"

/*
 * Projected chunks come by their bounds, so the query stays coded for each of their bases. The
 * chunks of any other segment come together, and one coded query serves those segments in turn.
 */
typedef struct OpenSegment {
    size_t header_at;
    const CodedQuery *projected; /* or NULL */
    Bytes deferred;              /* of Survivor */
} OpenSegment;

typedef struct VectorQuery {
    ChunkQuery chunks;
    QueryCoder coder;
    Deferral deferral;
    Bytes segments;           /* of OpenSegment, by the segment's number */
    const CodedQuery *opened; /* for the segment that was opened last, if that is projected */
    CodedQuery *projected;    /* a list */
    CodedQuery *unprojected;  /* or NULL */
    uint32_t unprojected_segment;
} VectorQuery;

static OpenSegment *segment_at(const VectorQuery *query, uint32_t number)
{
    return (OpenSegment *) query->segments.data + number;
}

/* Returns NULL if the segment is not projected. */
static const CodedQuery *projected_query(VectorQuery *query, Stream *stream, size_t header_at)
{
    const VectorHeader *header = stream->view(stream, header_at, sizeof(VectorHeader));

    if (header->coding.components == 0)
        return NULL;
    for (const CodedQuery *known = query->projected; known; known = known->next)
        if (known->basis_id == header->basis_id)
            return known;

    CodedQuery *added = code_for_segment(&query->coder, stream, header_at);

    added->next = query->projected;
    return query->projected = added;
}

static void open_segment(ChunkQuery *chunks, Stream *stream, uint32_t number, size_t header_at)
{
    VectorQuery *query = (VectorQuery *) chunks;
    size_t size = sizeof(OpenSegment) * (number + 1);

    if (query->segments.size < size)
        bytes_extend(&query->segments, size - query->segments.size);
    query->opened = projected_query(query, stream, header_at);
    segment_at(query, number)->header_at = header_at;
    segment_at(query, number)->projected = query->opened;
}

static const CodedQuery *query_for(VectorQuery *query, Stream *stream, uint32_t number)
{
    const OpenSegment *segment = segment_at(query, number);

    if (segment->projected)
        return segment->projected;
    if (query->unprojected && query->unprojected_segment == number)
        return query->unprojected;
    if (query->unprojected)
        host_free(query->unprojected);
    query->unprojected = code_for_segment(&query->coder, stream, segment->header_at);
    query->unprojected_segment = number;
    return query->unprojected;
}

static double bound_chunk(const ChunkQuery *chunks, const Span *spans, int statistics)
{
    const VectorQuery *query = (const VectorQuery *) chunks;

    return statistics == BOX_STATISTICS
               ? vector_box_bound(spans, &query->opened->reduced, query->coder.axis.dimensions,
                                  query->coder.metric)
               : -INFINITY;
}

/* The scan of one chunk. The products and the bounds are by row. */
typedef struct ChunkScan {
    const CodedQuery *query;
    const BoundedChunk *chunk;
    Stream *stream;
    BoundSink *sink;
    ChunkParts at;
    int32_t products[MAX_VECTOR_CHUNK_ROWS];
    float bounds[MAX_VECTOR_CHUNK_ROWS];
    Survivor survivors[MAX_VECTOR_CHUNK_ROWS];
    int survivor_count;
} ChunkScan;

/* Rounding keeps the order, so no bound within the threshold is above this float. */
static float float_threshold(const BoundSink *sink)
{
    return sink->threshold < FLT_MAX ? (float) max_double(sink->threshold, -FLT_MAX) : INFINITY;
}

/* `within` has the bits of the rows from `first` to `end`. */
static void add_survivors(ChunkScan *scan, int first, int end, const uint16_t *within)
{
    size_t size = second_stage_size(scan->query->coding);

    for (int start = first; start < end; start += GROUP_ROWS) {
        for (unsigned bits = *within++; bits; bits &= bits - 1) {
            int row = start + __builtin_ctz(bits);

            if (row < end && sink_wants(scan->sink, row))
                scan->survivors[scan->survivor_count++] =
                    (Survivor){.row = scan->chunk->first_row + row,
                               .second_stage_at = scan->at.second_stage + size * row,
                               .bound = scan->bounds[row]};
        }
    }
}

/* What follows the terms is not read next if the chunk has a box or a second stage. */
static const char *ahead_of(const ChunkScan *scan, size_t offset)
{
    VectorCoding coding = scan->query->coding;

    return (coding.components == 0 && !coding.has_second_stage) ||
                   offset + USUAL_PAGE_BYTES < scan->at.second_stage
               ? scan->stream->ahead
               : NULL;
}

static void find_products(ChunkScan *scan, int groups)
{
    const VectorProbe *probe = &scan->query->probe;

    for (int done = 0, count; done < groups * probe->lines; done += count) {
        size_t offset = scan->at.lines + done * LINE_BYTES;

        count = groups * probe->lines - done;

        const void *lines = scan->stream->view_items(scan->stream, offset, LINE_BYTES, &count);

        kernels.code_products(probe, lines, done, count, ahead_of(scan, offset), scan->products);
    }
}

static void find_survivors(ChunkScan *scan, int groups, int rows)
{
    uint16_t within[MAX_VECTOR_CHUNK_ROWS / GROUP_ROWS];

    scan->survivor_count = 0;
    for (int done = 0, count; done < groups; done += count) {
        size_t offset = scan->at.terms + done * sizeof(VectorGroup);
        int first = done * GROUP_ROWS;

        count = groups - done;

        const VectorGroup *terms =
            scan->stream->view_items(scan->stream, offset, sizeof(VectorGroup), &count);

        kernels.vector_bounds(&scan->query->probe, terms, count, scan->products + first,
                              float_threshold(scan->sink), ahead_of(scan, offset),
                              scan->bounds + first, within);
        add_survivors(scan, first, min_int(first + count * GROUP_ROWS, rows), within);
    }
}

static void scan_chunk(ChunkQuery *chunks, Stream *stream, const BoundedChunk *chunk,
                       BoundSink *sink)
{
    VectorQuery *query = (VectorQuery *) chunks;
    int rows = (int) (chunk->end_row - chunk->first_row);
    int groups = (rows + GROUP_ROWS - 1) / GROUP_ROWS;
    ChunkScan scan; /* too large to be cleared */

    scan.query = query_for(query, stream, chunk->segment);
    scan.chunk = chunk;
    scan.stream = stream;
    scan.sink = sink;
    scan.at = chunk_parts(chunk->offset, rows, scan.query->coding);
    find_products(&scan, groups);
    find_survivors(&scan, groups, rows);

    int left = defer_survivors(&query->deferral, sink, scan.survivors, scan.survivor_count,
                               &segment_at(query, chunk->segment)->deferred);

    offer_survivors(scan.query, stream, sink, scan.survivors, left);
    sink->pause(sink, rows);
}

static void finish_segment(ChunkQuery *chunks, Stream *stream, uint32_t number, BoundSink *sink)
{
    OpenSegment *segment = segment_at((VectorQuery *) chunks, number);

    if (segment->deferred.size > 0)
        offer_survivors(query_for((VectorQuery *) chunks, stream, number), stream, sink,
                        (Survivor *) segment->deferred.data,
                        (int) (segment->deferred.size / sizeof(Survivor)));
    bytes_free(&segment->deferred);
}

static void offer_all(ChunkQuery *chunks, Stream *stream, const BoundedChunk *chunk,
                      BoundSink *sink)
{
    sink_offer_chunk(sink, chunk);
}

ChunkQuery *vector_summary_query(const float *values, int dimensions, VectorMetric metric)
{
    VectorQuery *query = host_alloc(sizeof(VectorQuery));
    double length = sqrt(-kernels.pair_cost(values, values, dimensions, GROUND_DOT));
    bool has_bounds = length <= LONGEST_CODED_VECTOR / 2 &&
                      (metric != METRIC_COSINE || length >= SHORTEST_DIRECTED_VECTOR);

    *query = (VectorQuery){.chunks = {.open = open_segment,
                                      .bound = bound_chunk,
                                      .scan = scan_chunk,
                                      .finish = finish_segment}};
    if (!has_bounds)
        query->chunks = (ChunkQuery){.scan = offer_all};
    query_coder_init(&query->coder, values, dimensions, metric);
    return &query->chunks;
}

void vector_summary_query_free(ChunkQuery *chunks)
{
    VectorQuery *query = (VectorQuery *) chunks;

    for (CodedQuery *next; query->projected; query->projected = next) {
        next = query->projected->next;
        host_free(query->projected);
    }
    if (query->unprojected)
        host_free(query->unprojected);
    bytes_free(&query->segments);
    bytes_free(&query->deferral.least_bounds);
    query_coder_free(&query->coder);
    host_free(query);
}
