/* Scanning a summary of vectors. */
#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/vectors/vector_box.h"
#include "core/vectors/vector_summary.h"

#define ROWS_AHEAD 8

/* The query as one segment codes it. The probes' codes follow it in memory. */
typedef struct SegmentQuery {
    VectorCoding coding;
    VectorProbe probe;
    VectorProbe fine_probe;
} SegmentQuery;

/*
 * Projected chunks come by their bounds, so the query stays coded for each of their segments. The
 * chunks of any other segment come together, and one coded query serves those segments in turn.
 */
typedef struct OpenSegment {
    size_t coding_at;
    SegmentQuery *projected; /* or NULL */
} OpenSegment;

typedef struct VectorQuery {
    ChunkQuery chunks;
    const float *values;
    VectorMetric metric;
    Axis axis;
    float *rest;
    ReducedVector reduced;     /* for the segment that was opened last */
    Bytes segments;            /* of OpenSegment, by the segment's number */
    SegmentQuery *unprojected; /* or NULL */
    uint32_t unprojected_segment;
} VectorQuery;

/* The components are read where they are, a page at a time. */
static void project_query(VectorQuery *query, Stream *stream, size_t offset, VectorCoding coding,
                          float *projected)
{
    size_t size = sizeof(float) * BLOCK_LANES;

    for (int first = 0; first < coding.components; first += BLOCK_LANES) {
        for (int k = 0, count; k < coding.dimensions; k += count, offset += count * size) {
            float products[BLOCK_LANES];

            count = coding.dimensions - k;
            stream->prefetch(stream, offset + USUAL_PAGE_BYTES, USUAL_PAGE_BYTES);

            const float *block = stream->view_items(stream, offset, size, &count);

            project_on_block(
                block, min_int(coding.components - first, BLOCK_LANES),
                &(VectorSet){.count = 1, .dimensions = count, .values = query->rest + k}, products);
            for (int lane = 0; lane < BLOCK_LANES; lane++)
                projected[first + lane] += products[lane];
        }
    }
}

static VectorProbe code_query(VectorQuery *query, VectorCoding coding, SplitVector split,
                              const float *projected, int8_t *codes)
{
    VectorProbe probe = {
        .metric = query->metric,
        .bits = coding.bits,
        .lines = lines_per_group(coding),
        .codes = codes,
        .terms = code_vector(&query->axis, coding, split, projected, -INT8_MAX, INT8_MAX),
        .length = (float) split.norm,
        .coding_slack = (float) (projection_slack(coding) + 0x1p-18),
        .distance_slack = distance_slack(coding.dimensions)};
    const double *rounded = query->axis.codes;
    int count = probe.lines * codes_per_line(coding);
    int sum = 0;

    for (int k = 0; k < count; k++) {
        codes[k] = (int8_t) rounded[k];
        sum += (int) rounded[k];
    }
    probe.offset = sum * code_zero(coding);
    return probe;
}

static SegmentQuery *code_for_segment(VectorQuery *query, Stream *stream, size_t coding_at)
{
    VectorCoding coding = *(const VectorCoding *) stream->view(stream, coding_at, sizeof(coding));
    int codes = padded(coded_dimensions(coding));
    SegmentQuery *own = host_alloc(sizeof(SegmentQuery) + codes + second_stage_size(coding));
    float projected[MAX_COMPONENTS] = {};

    assert(coding.dimensions == query->axis.dimensions);
    own->coding = coding;
    axis_load(&query->axis,
              stream->view(stream, axis_offset(coding_at), sizeof(float) * coding.dimensions));

    SplitVector split = axis_split(&query->axis, query->values);

    if (coding.has_second_stage)
        own->fine_probe =
            code_query(query, fine_coding(coding), split, NULL, (int8_t *) (own + 1) + codes);
    if (coding.components > 0) {
        rest_as_floats(&query->axis, split, query->rest);
        project_query(query, stream, components_offset(coding_at, coding), coding, projected);
        query->reduced = reduce_vector(split, projected, coding.dimensions);
    }
    own->probe = code_query(query, coding, split, projected, (int8_t *) (own + 1));
    return own;
}

static void open_segment(ChunkQuery *chunks, Stream *stream, uint32_t number, size_t coding_at)
{
    VectorQuery *query = (VectorQuery *) chunks;
    const VectorCoding *coding = stream->view(stream, coding_at, sizeof(VectorCoding));
    size_t size = sizeof(OpenSegment) * (number + 1);

    if (query->segments.size < size)
        bytes_extend(&query->segments, size - query->segments.size);

    OpenSegment *segment = (OpenSegment *) query->segments.data + number;

    segment->coding_at = coding_at;
    if (segment->projected)
        host_free(segment->projected);
    segment->projected = coding->components > 0 ? code_for_segment(query, stream, coding_at) : NULL;
}

static const SegmentQuery *query_for(VectorQuery *query, Stream *stream, uint32_t number)
{
    const OpenSegment *segment = (const OpenSegment *) query->segments.data + number;

    if (segment->projected)
        return segment->projected;
    if (query->unprojected && query->unprojected_segment == number)
        return query->unprojected;
    if (query->unprojected)
        host_free(query->unprojected);
    query->unprojected = code_for_segment(query, stream, segment->coding_at);
    query->unprojected_segment = number;
    return query->unprojected;
}

static double bound_chunk(const ChunkQuery *chunks, const Span *spans, int statistics)
{
    const VectorQuery *query = (const VectorQuery *) chunks;

    return statistics == BOX_STATISTICS
               ? vector_box_bound(spans, &query->reduced, query->axis.dimensions, query->metric)
               : -INFINITY;
}

/* The scan of one chunk. The products and the bounds are by row. */
typedef struct ChunkScan {
    const SegmentQuery *query;
    Stream *stream;
    BoundSink *sink;
    ChunkParts at;
    int32_t products[MAX_VECTOR_CHUNK_ROWS];
    float bounds[MAX_VECTOR_CHUNK_ROWS];
    int survivors[MAX_VECTOR_CHUNK_ROWS]; /* wanted rows with a bound within the threshold */
    int survivor_count;
} ChunkScan;

/* Rounding keeps the order, so no bound within the threshold is above this float. */
static float float_threshold(const BoundSink *sink)
{
    return sink->threshold < FLT_MAX ? (float) max_double(sink->threshold, -FLT_MAX) : INFINITY;
}

static void prefetch_second_stage(const ChunkScan *scan, int row)
{
    size_t size = second_stage_size(scan->query->coding);

    scan->stream->prefetch(scan->stream, scan->at.second_stage + size * row, size);
}

/* Raises the bounds of the survivors by their fine codes. The first have been prefetched. */
static void tighten_bounds(ChunkScan *scan)
{
    const int *rows = scan->survivors;
    int count = scan->survivor_count;
    const VectorProbe *probe = &scan->query->fine_probe;
    size_t size = second_stage_size(scan->query->coding);
    VectorGroup group = {};
    int32_t products[GROUP_ROWS] = {};
    float bounds[GROUP_ROWS];

    for (int first = 0; first < count; first += GROUP_ROWS) {
        int end = min_int(first + GROUP_ROWS, count);

        for (int i = first; i < end; i++) {
            if (i + ROWS_AHEAD < count)
                prefetch_second_stage(scan, rows[i + ROWS_AHEAD]);

            const SecondStageRow *row =
                scan->stream->view(scan->stream, scan->at.second_stage + size * rows[i], size);

            group_set_terms(&group, i - first, row->terms);
            products[i - first] =
                kernels.row_product(probe->codes, row->codes, scan->query->coding.dimensions);
        }
        kernels.vector_bounds(probe, &group, 1, products, INFINITY, NULL, bounds, &(uint16_t){});
        for (int i = first; i < end; i++)
            scan->bounds[rows[i]] = (float) max_double(scan->bounds[rows[i]], bounds[i - first]);
    }
}

/* `within` has the bits of the rows from `first` to `end`. */
static void add_survivors(ChunkScan *scan, int first, int end, const uint16_t *within)
{
    for (int start = first; start < end; start += GROUP_ROWS) {
        for (unsigned bits = *within++; bits; bits &= bits - 1) {
            int row = start + __builtin_ctz(bits);

            if (row >= end || !sink_wants(scan->sink, row))
                continue;
            if (scan->survivor_count < ROWS_AHEAD && scan->query->coding.has_second_stage)
                prefetch_second_stage(scan, row);
            scan->survivors[scan->survivor_count++] = row;
        }
    }
}

/* What follows a chunk with a box is not what is read next. */
static const char *ahead_of(const ChunkScan *scan, size_t offset)
{
    return scan->query->coding.components == 0 || offset + USUAL_PAGE_BYTES < scan->at.second_stage
               ? scan->stream->ahead
               : NULL;
}

static void scan_chunk(ChunkQuery *chunks, Stream *stream, const BoundedChunk *chunk,
                       BoundSink *sink)
{
    const SegmentQuery *query = query_for((VectorQuery *) chunks, stream, chunk->segment);
    int rows = (int) (chunk->end_row - chunk->first_row);
    int groups = (rows + GROUP_ROWS - 1) / GROUP_ROWS;
    uint16_t within[MAX_VECTOR_CHUNK_ROWS / GROUP_ROWS];
    ChunkScan scan; /* too large to be cleared */

    scan.query = query;
    scan.stream = stream;
    scan.sink = sink;
    scan.survivor_count = 0;
    scan.at = chunk_parts(chunk->offset, rows, query->coding);
    for (int done = 0, count; done < groups * query->probe.lines; done += count) {
        size_t offset = scan.at.lines + done * LINE_BYTES;

        count = groups * query->probe.lines - done;

        const void *lines = stream->view_items(stream, offset, LINE_BYTES, &count);

        kernels.code_products(&query->probe, lines, done, count, ahead_of(&scan, offset),
                              scan.products);
    }
    for (int done = 0, count; done < groups; done += count) {
        size_t offset = scan.at.terms + done * sizeof(VectorGroup);
        int first = done * GROUP_ROWS;

        count = groups - done;

        const VectorGroup *terms = stream->view_items(stream, offset, sizeof(VectorGroup), &count);

        kernels.vector_bounds(&query->probe, terms, count, scan.products + first,
                              float_threshold(sink), ahead_of(&scan, offset), scan.bounds + first,
                              within);
        add_survivors(&scan, first, min_int(first + count * GROUP_ROWS, rows), within);
    }
    if (scan.survivor_count > 0 && query->coding.has_second_stage)
        tighten_bounds(&scan);
    for (int i = 0; i < scan.survivor_count; i++)
        sink_offer(sink, chunk->first_row + scan.survivors[i], scan.bounds[scan.survivors[i]]);
    sink->pause(sink, rows);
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

    *query =
        (VectorQuery){.chunks = {.open = open_segment, .bound = bound_chunk, .scan = scan_chunk},
                      .values = values,
                      .metric = metric,
                      .rest = host_alloc(sizeof(float) * dimensions)};
    if (!has_bounds)
        query->chunks = (ChunkQuery){.scan = offer_all};
    axis_init(&query->axis, dimensions);
    return &query->chunks;
}

void vector_summary_query_free(ChunkQuery *chunks)
{
    VectorQuery *query = (VectorQuery *) chunks;
    const OpenSegment *segments = (const OpenSegment *) query->segments.data;

    for (size_t i = 0; i * sizeof(OpenSegment) < query->segments.size; i++)
        if (segments[i].projected)
            host_free(segments[i].projected);
    if (query->unprojected)
        host_free(query->unprojected);
    bytes_free(&query->segments);
    axis_free(&query->axis);
    host_free(query->rest);
    host_free(query);
}
