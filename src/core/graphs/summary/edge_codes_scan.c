/* Bounding the distances of a chunk's graphs from their edge codes. */
#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/graphs/summary/edge_codes.h"

/* Listing the close pairs pays while they are at most 1 / CLOSE_SHARE of all. */
#define CLOSE_SHARE 32
#define MOST_CLOSE_PAIRS 8192

struct EdgeCodeScan {
    const EdgeVectorQuery *query;
    Bytes description;
    int sparse_rows; /* those with few close pairs so far, less those with many */
    /* These describe the chunk that is open. */
    CodedEdges coded;
    Bytes row_errors;
    size_t codes_at;
    /* These are for one row. The costs are each edge's least, on the query's side and the row's. */
    float own_costs[MAX_ELEMENTS];
    float row_costs[MAX_ELEMENTS];
    uint16_t least[2 * MAX_ELEMENTS];
    ClosePair close[MOST_CLOSE_PAIRS];
};

EdgeCodeScan *edge_code_scan_create(const EdgeVectorQuery *query)
{
    EdgeCodeScan *scan = host_alloc(sizeof(EdgeCodeScan));

    scan->query = query;
    scan->description = scan->row_errors = (Bytes){};
    scan->sparse_rows = CLOSE_SHARE;
    coded_edges_init(&scan->coded, &query->vectors.set);
    describe_attributes(query->vectors.graph, &scan->description);
    bytes_align(&scan->description, CODE_WORD);
    return scan;
}

bool edge_codes_open(EdgeCodeScan *scan, Stream *stream, size_t offset, int rows)
{
    EdgeCodes header = *(const EdgeCodes *) stream->view(stream, offset, sizeof(header));
    EdgeQuantiser quantiser = {.dimensions = scan->query->layout.dimensions, .step = header.step};
    size_t size = edge_floats_size(quantiser.dimensions, rows);

    offset += sizeof(header);
    if (header.description_size != scan->description.size ||
        memcmp(stream->view(stream, offset, header.description_size), scan->description.data,
               header.description_size) != 0)
        return false;
    offset += header.description_size;

    const float *numbers = stream->view(stream, offset, size);

    memcpy(quantiser.origin, numbers, sizeof(float) * quantiser.dimensions);
    scan->row_errors.size = 0;
    bytes_append(&scan->row_errors, numbers + quantiser.dimensions, sizeof(float) * rows);
    scan->codes_at = offset + size;
    coded_edges_fill(&scan->coded, &quantiser, &scan->query->vectors.set,
                     scan->query->vectors.error);
    return true;
}

static float lowered_cost(uint16_t differences, float step, float error)
{
    float cost = (float) differences * step;

    cost = (cost < FLT_MAX ? cost : FLT_MAX) - error;
    return cost > 0 ? cost : 0;
}

/* Under a cap only the close pairs count. Returns false if there are too many to list. */
static bool costs_of_close_pairs(EdgeCodeScan *scan, const uint8_t *codes, int edges, float error)
{
    const CodedEdges *own = &scan->coded;
    double cap = scan->query->blocks.capped.cap;

    if (cap == INFINITY || scan->sparse_rows < 0)
        return false;

    int count =
        kernels.close_pairs(own, codes, edges, differences_within(own, cap, error), scan->close,
                            min_int(own->count * edges / CLOSE_SHARE + 1, MOST_CLOSE_PAIRS));

    scan->sparse_rows += count < 0 ? -1 : 1;
    if (count < 0)
        return false;
    for (int i = 0; i < padded(own->count); i++)
        scan->own_costs[i] = INFINITY;
    for (int i = 0; i < padded(edges); i++)
        scan->row_costs[i] = INFINITY;
    for (const ClosePair *pair = scan->close; pair < scan->close + count; pair++) {
        float cost = lowered_cost(pair->differences, own->quantiser.step * BLOCK_SLACK,
                                  own->errors[pair->position] + error);
        float *of_query = &scan->own_costs[pair->position];
        float *of_row = &scan->row_costs[pair->edge];

        *of_query = cost < *of_query ? cost : *of_query;
        *of_row = cost < *of_row ? cost : *of_row;
    }
    return true;
}

static void costs_of_all_pairs(EdgeCodeScan *scan, const uint8_t *codes, int edges, float error)
{
    const CodedEdges *own = &scan->coded;
    float step = own->quantiser.step * BLOCK_SLACK;
    uint16_t *of_row = scan->least + MAX_ELEMENTS;

    kernels.least_differences(own, codes, edges, scan->least, of_row);
    for (int i = 0; i < own->count; i++)
        scan->own_costs[i] = lowered_cost(scan->least[i], step, own->errors[i] + error);
    for (int i = 0; i < edges; i++)
        scan->row_costs[i] = lowered_cost(of_row[i], step, own->largest_error + error);
}

double edge_codes_bound(EdgeCodeScan *scan, Stream *stream, int row, size_t first_edge, int edges)
{
    const BlockQuery *query = &scan->query->blocks;
    size_t size = (size_t) CODE_WORD * scan->coded.words;
    float error = ((const float *) scan->row_errors.data)[row];
    SideCosts sides = {.query_count = query->set.count, .value_count = edges};

    if (edges == 0 || error == INFINITY)
        return element_bound(query->capped.measure, &sides);
    stream->prefetch(stream, scan->codes_at + (first_edge + edges) * size,
                     min_int((int) (edges * size), 4096));

    const uint8_t *codes = stream->view(stream, scan->codes_at + first_edge * size, edges * size);

    if (!costs_of_close_pairs(scan, codes, edges, error))
        costs_of_all_pairs(scan, codes, edges, error);
    sides.of_query = side_of_costs(query, scan->own_costs, query->set.count);
    if (counts_value_side(query, edges))
        sides.of_value = side_of_costs(query, scan->row_costs, edges);
    return element_bound(query->capped.measure, &sides);
}
