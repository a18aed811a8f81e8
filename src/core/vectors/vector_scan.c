/* Scanning a summary of vectors. */
#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/vectors/vector_coder.h"
#include "core/vectors/vector_summary.h"

/* The cosine with a shorter query is lost in underflow. */
#define SHORTEST_COSINE_QUERY 0x1p-40

typedef struct VectorQuery {
    ChunkQuery chunks;
    const float *values;
    Axis axis;
    float *rest;
    bool has_segment;
    uint32_t segment; /* that the probe is coded for; the chunks of a segment come together */
    VectorProbe probe;
} VectorQuery;

/* The components are read where they are, a page at a time. */
static void project_query(VectorQuery *query, Stream *stream, size_t offset, VectorCoding coding,
                          float *projected)
{
    size_t size = sizeof(float) * BLOCK_LANES;

    rest_as_floats(&query->axis, query->values, query->rest);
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

static void code_query(VectorQuery *query, Stream *stream, size_t coding_at)
{
    VectorCoding coding = *(const VectorCoding *) stream->view(stream, coding_at, sizeof(coding));
    VectorProbe *probe = &query->probe;
    float projected[MAX_COMPONENTS] = {};

    assert(coding.dimensions == query->axis.dimensions);
    axis_load(&query->axis,
              stream->view(stream, axis_offset(coding_at), sizeof(float) * coding.dimensions));
    if (coding.components > 0)
        project_query(query, stream, components_offset(coding_at, coding), coding, projected);
    probe->terms = code_vector(&query->axis, coding, query->values, projected, -INT8_MAX, INT8_MAX);
    probe->bits = coding.bits;
    probe->lines = lines_per_group(coding);
    probe->coding_slack = (float) (projection_slack(coding) + 0x1p-18);
    probe->offset = 0;
    for (int k = 0; k < probe->lines * codes_per_line(coding); k++) {
        probe->codes[k] = (int8_t) query->axis.codes[k];
        probe->offset += probe->codes[k] * code_zero(coding);
    }
}

static void offer_rows(BoundSink *sink, const BoundedChunk *chunk, int first, int count,
                       const uint16_t *within, const float *bounds)
{
    for (int group = 0; group < count; group++) {
        for (unsigned rows = within[group]; rows; rows &= rows - 1) {
            int at = group * GROUP_ROWS + __builtin_ctz(rows);
            uint32_t row = first * GROUP_ROWS + at;

            if (chunk->first_row + row < chunk->end_row && sink_wants(sink, row))
                sink_offer(sink, chunk->first_row + row, bounds[at]);
        }
    }
    sink->pause(sink, count * GROUP_ROWS);
}

static void scan_chunk(ChunkQuery *chunks, Stream *stream, const BoundedChunk *chunk,
                       BoundSink *sink)
{
    VectorQuery *query = (VectorQuery *) chunks;
    const VectorProbe *probe = &query->probe;
    int groups = (int) (chunk->end_row - chunk->first_row + GROUP_ROWS - 1) / GROUP_ROWS;
    size_t offset = lines_offset(chunk->offset);
    int32_t products[MAX_VECTOR_CHUNK_ROWS];
    float bounds[MAX_VECTOR_CHUNK_ROWS];
    uint16_t within[MAX_VECTOR_CHUNK_ROWS / GROUP_ROWS];

    if (!query->has_segment || query->segment != chunk->segment)
        code_query(query, stream,
                   *(const uint64_t *) stream->view(stream, chunk->offset, sizeof(uint64_t)));
    query->has_segment = true;
    query->segment = chunk->segment;
    for (int done = 0, count; done < groups * probe->lines;
         done += count, offset += count * LINE_BYTES) {
        count = groups * probe->lines - done;

        const void *lines = stream->view_items(stream, offset, LINE_BYTES, &count);

        kernels.code_products(probe, lines, done, count, stream->ahead, products);
    }
    for (int done = 0, count; done < groups; done += count, offset += count * sizeof(VectorGroup)) {
        count = groups - done;

        const VectorGroup *terms = stream->view_items(stream, offset, sizeof(VectorGroup), &count);
        /* Rounding keeps the order, so no bound within the threshold is above this float. */
        float threshold =
            sink->threshold < FLT_MAX ? (float) max_double(sink->threshold, -FLT_MAX) : INFINITY;

        kernels.vector_bounds(probe, terms, count, products + done * GROUP_ROWS, threshold,
                              stream->ahead, bounds, within);
        offer_rows(sink, chunk, done, count, within, bounds);
    }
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
                      (metric != METRIC_COSINE || length >= SHORTEST_COSINE_QUERY);

    *query = (VectorQuery){.chunks.scan = has_bounds ? scan_chunk : offer_all,
                           .values = values,
                           .rest = host_alloc(sizeof(float) * dimensions + padded(dimensions)),
                           .probe = {.metric = metric,
                                     .length = has_bounds ? (float) length : 0,
                                     .distance_slack = (float) (dimensions + 16) * FLT_EPSILON}};
    query->probe.codes = (int8_t *) (query->rest + dimensions);
    axis_init(&query->axis, dimensions);
    return &query->chunks;
}

void vector_summary_query_free(ChunkQuery *chunks)
{
    VectorQuery *query = (VectorQuery *) chunks;

    axis_free(&query->axis);
    host_free(query->rest);
    host_free(query);
}
