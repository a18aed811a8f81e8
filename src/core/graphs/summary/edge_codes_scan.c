/* Bounding the distances of a chunk's graphs from their edge codes. */
#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/graphs/summary/edge_codes.h"

/* Going through the close pairs pays while they are at most 1 / CLOSE_SHARE of all. */
#define CLOSE_SHARE 12
#define TRIAL_BLOCKS 32

/* Fewer of a block's edges are compared more quickly one by one, with all of the query's. */
#define LEAST_LANES_FOR_BOX 8

/* Refining rows with at most 1 / WANTED_SHARE of a chunk's edges is quicker than reading it. */
#define WANTED_SHARE 64

/*
 * The limit of the matrix `least`. Only a query with many times the edges of the rows exceeds it,
 * and then does without the codes.
 */
#define MOST_MATRIX_BYTES (4 << 20)

/*
 * The errors of the query's edges are rounded up to whole steps, so even an exact code would lose a
 * step. This share of a step is therefore subtracted first. Twice as much is added to the row's
 * error, which also covers the rounding of that subtraction.
 */
#define SPARE_STEP 0x1p-6F

struct EdgeCodeScan {
    const EdgeVectorQuery *query;
    size_t lanes; /* the query's edges, padded to whole blocks */
    Bytes description;
    int sparse_blocks; /* those with few close pairs so far, less those with many */

    /* These describe the chunk that is open. */
    CodedEdges coded;
    KeyBatch *keys;      /* of the query */
    float step;          /* a lower bound of the cost of one difference */
    int16_t *own_errors; /* of the query's edges, in differences */
    int limit;           /* of the differences of a close pair */
    float errors[MAX_GRAPH_CHUNK_ROWS];
    bool wants_all;
    bool is_wanted[MAX_GRAPH_CHUNK_ROWS + 1];

    /* The least differences of the query's edges from each wanted row's, as [row][edge] */
    Bytes least;
    /* Each row's part of `row_costs` lists its edges' least costs, of those that have a partner. */
    Bytes row_costs;
    uint32_t first_cost[MAX_GRAPH_CHUNK_ROWS];
    uint32_t next_cost[MAX_GRAPH_CHUNK_ROWS];

    float *own_costs; /* of the query's edges */
};

EdgeCodeScan *edge_code_scan_create(const EdgeVectorQuery *query)
{
    EdgeCodeScan *scan = host_alloc(sizeof(EdgeCodeScan));
    size_t lanes = align_up(query->vectors.set.count, BLOCK_LANES);
    size_t keys_size = sizeof(EdgeKeys) * align_up(lanes, EDGE_BATCH);

    scan->query = query;
    scan->lanes = lanes;
    scan->description = scan->least = scan->row_costs = (Bytes){};
    scan->sparse_blocks = query->blocks.capped.cap < INFINITY ? TRIAL_BLOCKS : -1;
    scan->keys = memset(host_alloc(keys_size), 0, keys_size);
    scan->own_costs = memset(host_alloc(sizeof(float) * lanes), 0, sizeof(float) * lanes);
    scan->own_errors = host_alloc(sizeof(int16_t) * lanes);
    coded_edges_init(&scan->coded, &query->vectors.set);
    describe_attributes(query->vectors.graph, &scan->description);
    bytes_align(&scan->description, CODE_WORD);
    return scan;
}

static void code_query(EdgeCodeScan *scan, const float *parameters, int rows, float step)
{
    const EdgeVectors *vectors = &scan->query->vectors;
    EdgeQuantiser quantiser = {.dimensions = vectors->set.dimensions, .step = step};
    const KeyTerm *terms = (const KeyTerm *) (parameters + quantiser.dimensions + rows);

    memcpy(quantiser.origin, parameters, sizeof(float) * quantiser.dimensions);
    coded_edges_fill(&scan->coded, &quantiser, &vectors->set, vectors->error);
    /* With this limit no cost overflows. */
    scan->step = (float) min_double(step * BLOCK_SLACK, FLT_MAX / (2 * UINT16_MAX));
    for (size_t i = 0; i < (size_t) scan->coded.count; i++) {
        EdgeKeys keys = edge_keys(terms, quantiser.dimensions,
                                  scan->coded.codes + i * edge_codes_size(scan->coded.words));

        scan->own_errors[i] =
            (int16_t) min_double(ceilf(scan->coded.errors[i] / scan->step - SPARE_STEP), INT16_MAX);
        for (int k = 0; k < EDGE_KEYS; k++)
            scan->keys[i / EDGE_BATCH].values[i % 2][k][i % EDGE_BATCH / 2] = keys.values[k];
    }
}

/* Returns the number of edges of the rows that are wanted and have codes. */
static uint32_t choose_rows(EdgeCodeScan *scan, BoundedRows rows, const BoundSink *sink,
                            float *largest_error)
{
    uint32_t edges = 0;

    scan->wants_all = true;
    for (int row = 0; row < rows.count; row++) {
        scan->is_wanted[row] = rows.bounds[row] <= sink->threshold && sink_wants(sink, row) &&
                               scan->errors[row] < INFINITY;
        scan->wants_all &= scan->is_wanted[row];
        scan->first_cost[row] = scan->next_cost[row] = edges;
        if (scan->is_wanted[row]) {
            edges += rows.totals[row].edges;
            *largest_error = (float) max_double(*largest_error, scan->errors[row]);
        }
    }
    scan->is_wanted[rows.count] = false;
    return edges;
}

static float lowered_cost(int differences, float step, float error)
{
    float cost = (float) differences * step - error;

    return cost > 0 ? cost : 0;
}

static uint16_t *least_of_row(const EdgeCodeScan *scan, int row)
{
    return (uint16_t *) scan->least.data + scan->lanes * row;
}

static void add_row_cost(EdgeCodeScan *scan, int row, float cost)
{
    ((float *) scan->row_costs.data)[scan->next_cost[row]++] = cost;
}

static void compare_all_pairs(EdgeCodeScan *scan, const EdgeBlock *block, uint64_t wanted)
{
    const CodedEdges *own = &scan->coded;

    for (; wanted; wanted &= wanted - 1) {
        int lane = first_lane(wanted);
        int row = block->rows[lane];
        uint16_t least = kernels.least_differences(own, block->codes + lane_offset(lane),
                                                   least_of_row(scan, row));

        add_row_cost(scan, row,
                     lowered_cost(least, scan->step, own->largest_error + scan->errors[row]));
    }
}

/* What the close pairs have shown of a block's edges. */
typedef struct BlockCosts {
    const EdgeBlock *block;
    uint64_t wanted;
    uint64_t matched;
    int pairs;
    int16_t least[BLOCK_LANES]; /* of the differences, less the error of the query's edge */
} BlockCosts;

static void note_close_lanes(EdgeCodeScan *scan, int edge, const CloseLanes *restrict close,
                             BlockCosts *restrict costs)
{
    uint16_t *of_edge = least_of_row(scan, 0) + edge;
    size_t stride = scan->lanes;
    int16_t error = scan->own_errors[edge];

    for (int lane = 0; lane < BLOCK_LANES; lane++) {
        int16_t lowered = (int16_t) (close->differences[lane] - error);

        costs->least[lane] = lowered < costs->least[lane] ? lowered : costs->least[lane];
    }
    costs->matched |= close->lanes & costs->wanted;
    for (uint64_t lanes = close->lanes & costs->wanted; lanes; lanes &= lanes - 1) {
        int lane = first_lane(lanes);
        uint16_t *least = of_edge + stride * costs->block->rows[lane];

        *least = min_int(*least, close->differences[lane]);
        costs->pairs++;
    }
}

static void compare_batch(EdgeCodeScan *scan, int first, BlockCosts *costs)
{
    const CodedEdges *own = &scan->coded;
    CloseLanes found[EDGE_BATCH];
    uint64_t edges =
        kernels.edges_near_box(&scan->keys[first / EDGE_BATCH], &costs->block->box, scan->limit) &
        leading_bits(own->count - first);

    edges =
        kernels.close_lanes(costs->block->codes, own->codes + first * edge_codes_size(own->words),
                            own->words, edges, scan->limit, found);
    for (; edges; edges &= edges - 1)
        note_close_lanes(scan, first + __builtin_ctzll(edges), &found[__builtin_ctzll(edges)],
                         costs);
}

/* Under a cap only the close pairs count. */
static void compare_close_pairs(EdgeCodeScan *scan, const EdgeBlock *block, uint64_t wanted)
{
    BlockCosts costs = {.block = block, .wanted = wanted};

    for (int lane = 0; lane < BLOCK_LANES; lane++)
        costs.least[lane] = INT16_MAX;
    for (int first = 0; first < scan->coded.count; first += EDGE_BATCH)
        compare_batch(scan, first, &costs);
    for (uint64_t lanes = costs.matched; lanes; lanes &= lanes - 1) {
        int row = block->rows[first_lane(lanes)];

        add_row_cost(scan, row,
                     lowered_cost(costs.least[first_lane(lanes)], scan->step,
                                  scan->errors[row] + 2 * SPARE_STEP * scan->step));
    }
    scan->sparse_blocks += costs.pairs * CLOSE_SHARE > scan->coded.count * BLOCK_LANES ? -1 : 1;
}

static void scan_block(EdgeCodeScan *scan, const EdgeBlock *block)
{
    uint64_t wanted = 0;
    int count = 0;

    /* Spare lanes come last. */
    if (scan->wants_all && scan->is_wanted[block->rows[BLOCK_LANES - 1]]) {
        wanted = ALL_LANES;
        count = BLOCK_LANES;
    }
    for (int lane = count; lane < BLOCK_LANES; lane++) {
        wanted |= (uint64_t) scan->is_wanted[block->rows[lane]] << 2 * lane;
        count += scan->is_wanted[block->rows[lane]];
    }
    if (scan->sparse_blocks >= 0 && count >= LEAST_LANES_FOR_BOX)
        compare_close_pairs(scan, block, wanted);
    else
        compare_all_pairs(scan, block, wanted);
}

static double row_bound(EdgeCodeScan *scan, int row, int edges)
{
    const BlockQuery *query = &scan->query->blocks;
    const CodedEdges *own = &scan->coded;
    const uint16_t *restrict least = least_of_row(scan, row);
    const float *errors = own->errors;
    float *restrict costs = scan->own_costs;
    float step = scan->step;
    float error = scan->errors[row];
    SideCosts sides = {.query_count = own->count, .value_count = edges};

    if (edges == 0)
        return element_bound(query->capped.measure, &sides);
    for (int i = 0, count = own->count; i < count; i++)
        costs[i] = lowered_cost(least[i], step, errors[i] + error);
    sides.of_query = side_of_costs(query, costs, own->count, own->count);
    if (counts_value_side(query, edges))
        sides.of_value =
            side_of_costs(query, (float *) scan->row_costs.data + scan->first_cost[row],
                          (int) (scan->next_cost[row] - scan->first_cost[row]), edges);
    return element_bound(query->capped.measure, &sides);
}

/* Returns the offset of the first block, or 0 if the blocks are of no use. */
static size_t open_chunk(EdgeCodeScan *scan, Stream *stream, size_t offset, EdgeCodes header,
                         BoundedRows rows, const BoundSink *sink)
{
    int dimensions = scan->query->layout.dimensions;
    size_t size = edge_parameters_size(dimensions, rows.count);
    float largest_error = 0;

    if (header.description_size != scan->description.size ||
        memcmp(stream->view(stream, offset, header.description_size), scan->description.data,
               header.description_size) != 0)
        return 0;
    offset += header.description_size;

    const float *parameters = stream->view(stream, offset, size);

    memcpy(scan->errors, parameters + dimensions, sizeof(float) * rows.count);

    size_t edges = choose_rows(scan, rows, sink, &largest_error);
    size_t least_size = sizeof(uint16_t) * scan->lanes * rows.count;

    if (edges * WANTED_SHARE <= (size_t) header.blocks * BLOCK_LANES ||
        least_size > MOST_MATRIX_BYTES)
        return 0;
    code_query(scan, parameters, rows.count, header.step);
    scan->limit = differences_within(&scan->coded, scan->query->blocks.capped.cap, largest_error);
    bytes_reserve(&scan->row_costs, sizeof(float) * (edges + MAX_LANES));
    bytes_reserve(&scan->least, least_size);
    memset(scan->least.data, UINT8_MAX, least_size);
    return offset + size;
}

void edge_codes_raise_bounds(EdgeCodeScan *scan, Stream *stream, size_t offset, BoundedRows rows,
                             const BoundSink *sink)
{
    EdgeCodes header = *(const EdgeCodes *) stream->view(stream, offset, sizeof(header));
    size_t size = sizeof(EdgeBlock) + edge_block_size(scan->coded.words);

    offset = open_chunk(scan, stream, offset + sizeof(header), header, rows, sink);
    if (offset == 0)
        return;
    for (uint32_t i = 0; i < header.blocks; i++)
        scan_block(scan, stream_read_on(stream, offset + size * i, size));
    for (int row = 0; row < rows.count; row++)
        if (scan->is_wanted[row])
            rows.bounds[row] =
                max_double(rows.bounds[row], row_bound(scan, row, (int) rows.totals[row].edges));
}
