/* Bounding the distances of a chunk's graphs from their edge codes. */
#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/graphs/summary/edge_codes.h"

struct EdgeCodeScan {
    EdgeVectorQuery *query;
    int words;
    Bytes description;
    uint8_t *codes;
    float *errors; /* of the query's edges */
    float largest_error;
    /* These describe the chunk that is open. */
    float step;
    Bytes row_errors;
    size_t codes_at;
    /* For each edge of the query, and then of the row */
    uint16_t least[2 * MAX_ELEMENTS];
    float costs[MAX_ELEMENTS];
};

EdgeCodeScan *edge_code_scan_create(const Graph *graph, CappedMeasure capped)
{
    EdgeVectorQuery *query = edge_vector_query_create(graph, capped);

    if (!query)
        return NULL;

    EdgeCodeScan *scan = host_alloc(sizeof(EdgeCodeScan));
    size_t lanes = (size_t) query_blocks(graph->header->edges) * BLOCK_LANES;

    scan->query = query;
    scan->words = edge_code_words(query->layout.dimensions);
    scan->description = scan->row_errors = (Bytes){};
    scan->codes = SCRATCH_ARRAY(&query->scratch, uint8_t, lanes * CODE_WORD * scan->words);
    scan->errors = SCRATCH_ARRAY(&query->scratch, float, lanes);
    describe_attributes(graph, &scan->description);
    bytes_align(&scan->description, CODE_WORD);
    return scan;
}

static void encode_query(EdgeCodeScan *scan, const EdgeQuantiser *quantiser)
{
    const EdgeVectors *vectors = &scan->query->vectors;
    uint8_t codes[MOST_EDGE_DIMENSIONS] = {};

    scan->largest_error = 0;
    /* The last edge fills the spare lanes. */
    for (int i = 0; i < query_blocks(vectors->set.count) * BLOCK_LANES; i++) {
        if (i < vectors->set.count) {
            scan->errors[i] =
                quantise_edge(quantiser, set_vector(&vectors->set, i), codes) + vectors->error;
            scan->largest_error = (float) max_double(scan->largest_error, scan->errors[i]);
        }
        for (int word = 0; word < scan->words; word++)
            memcpy(scan->codes + query_word_at(scan->words, i, word),
                   codes + (size_t) CODE_WORD * word, CODE_WORD);
    }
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
    scan->step = header.step;
    scan->codes_at = offset + size;
    encode_query(scan, &quantiser);
    return true;
}

static float lowered_cost(uint16_t differences, float step, float error)
{
    float cost = (float) differences * step;

    cost = (cost < FLT_MAX ? cost : FLT_MAX) - error;
    return cost > 0 ? cost : 0;
}

double edge_codes_bound(EdgeCodeScan *scan, Stream *stream, int row, size_t first_edge, int edges)
{
    const BlockQuery *query = &scan->query->blocks;
    size_t size = (size_t) CODE_WORD * scan->words;
    float error = ((const float *) scan->row_errors.data)[row];
    float step = scan->step * BLOCK_SLACK;
    SideCosts sides = {.query_count = query->set.count, .value_count = edges};
    uint16_t *of_row = scan->least + MAX_ELEMENTS;

    if (edges == 0 || error == INFINITY)
        return element_bound(query->capped.measure, &sides);
    stream->prefetch(stream, scan->codes_at + (first_edge + edges) * size,
                     min_int((int) (edges * size), 4096));
    kernels.least_differences(
        scan->codes, query->set.count, scan->words,
        stream->view(stream, scan->codes_at + first_edge * size, edges * size), edges, scan->least,
        of_row);
    for (int i = 0; i < query->set.count; i++)
        scan->costs[i] = lowered_cost(scan->least[i], step, scan->errors[i] + error);
    sides.of_query = side_of_costs(query, scan->costs, query->set.count);
    if (counts_value_side(query, edges)) {
        for (int i = 0; i < edges; i++)
            scan->costs[i] = lowered_cost(of_row[i], step, scan->largest_error + error);
        sides.of_value = side_of_costs(query, scan->costs, edges);
    }
    return element_bound(query->capped.measure, &sides);
}
