#include "core/graphs/edge_codes.h"

#include "core/base/host.h"
#include "core/base/simd.h"

#define MOST_DIMENSIONS (3 * MOST_COLUMNS)

/* Few numbers rule out few pairs. */
#define LEAST_DIMENSIONS 4

/* The codes may add at most this share to the size of the records. */
#define MOST_SHARE 0.25

/* The range of the codes leaves out the extremes of a sample. Values beyond it are clamped. */
#define SAMPLE 256
#define CLAMPED 2

typedef struct Quantiser {
    int dimensions;
    float step;
    float origin[MOST_DIMENSIONS];
} Quantiser;

static int words_of(int dimensions)
{
    return (dimensions + CODE_WORD - 1) / CODE_WORD;
}

/* Returns the distance of the codes from the clamped vector. Clamping moves no two vectors apart.
 */
static float encode_vector(const Quantiser *quantiser, const PackedFloat *values, uint8_t *codes)
{
    double factor = 1.0 / quantiser->step;
    double error = 0;

    for (int k = 0; k < quantiser->dimensions; k++) {
        double place = min_double(
            max_double(((double) values[k] - quantiser->origin[k]) * factor, 0), UINT8_MAX);

        codes[k] = (uint8_t) (place + 0.5);
        error += fabs(place - codes[k]);
    }
    return (float) ((error + 0x1p-20) * quantiser->step / BLOCK_SLACK);
}

/* The vectors of a record's graph, or none if it has other attributes than `model`. */
static EdgeVectors vectors_like(const Graph *model, const EdgeShape *shape, const Record *record,
                                Graph *graph, Scratch *scratch)
{
    graph_open(graph, record->data);
    return has_same_attributes(model, graph) ? edge_vectors(shape, graph, scratch)
                                             : (EdgeVectors){.error = INFINITY};
}

/* Fills `sample`, which is [dimension][SAMPLE], from up to as many rows. Returns its length. */
static int take_sample(const Graph *model, const EdgeShape *shape, const Record *records, int rows,
                       double *sample)
{
    int used_rows = min_int(rows, SAMPLE / 8);
    int count = 0;

    for (int i = 0; i < used_rows; i++) {
        Scratch scratch;
        Graph graph;

        scratch_init(&scratch);

        /* The last row is the model, so the sample is never empty. */
        VectorSet set =
            vectors_like(model, shape, &records[rows - 1 - i * rows / used_rows], &graph, &scratch)
                .set;
        int taken = min_int(set.count, SAMPLE / used_rows);

        for (int j = 0; j < taken; j++, count++)
            for (int k = 0; k < set.dimensions; k++)
                sample[k * SAMPLE + count] = min_double(
                    max_double(set_vector(&set, (2 * j + 1) * set.count / (2 * taken))[k],
                               -FLT_MAX / 4),
                    FLT_MAX / 4);
        scratch_release(&scratch);
    }
    return count;
}

static Quantiser fit_quantiser(const Graph *model, const EdgeShape *shape, const Record *records,
                               int rows)
{
    Quantiser quantiser = {.dimensions = shape->dimensions};
    double *sample = host_alloc(sizeof(double) * SAMPLE * shape->dimensions);
    int count = take_sample(model, shape, records, rows, sample);
    int clamped = CLAMPED * count / SAMPLE;
    double middles[MOST_DIMENSIONS];
    double range = 0x1p-100;

    for (int k = 0; k < shape->dimensions; k++) {
        double *values = sample + (size_t) k * SAMPLE;

        for (int i = count; i < SAMPLE; i++)
            values[i] = INFINITY;

        double least = kernels.nth_smallest(values, count, 1 + clamped);
        double most = kernels.nth_smallest(values, count, count - clamped);

        middles[k] = (least + most) / 2;
        range = max_double(range, most - least);
    }
    quantiser.step = (float) (range / UINT8_MAX);
    for (int k = 0; k < shape->dimensions; k++)
        quantiser.origin[k] = (float) (middles[k] - range / 2);
    host_free(sample);
    return quantiser;
}

static size_t count_edges(const Record *records, int rows, size_t *record_bytes)
{
    size_t edges = 0;

    for (int row = 0; row < rows; row++) {
        edges += ((const GraphHeader *) records[row].data)->edges;
        *record_bytes += records[row].size;
    }
    return edges;
}

static void encode_rows(const Quantiser *quantiser, const Graph *model, const EdgeShape *shape,
                        const Record *records, int rows, float *errors, uint8_t *codes)
{
    size_t size = (size_t) CODE_WORD * words_of(shape->dimensions);

    for (int row = 0; row < rows; row++) {
        float largest = 0;
        Scratch scratch;
        Graph graph;

        scratch_init(&scratch);

        EdgeVectors vectors = vectors_like(model, shape, &records[row], &graph, &scratch);

        for (int i = 0; i < vectors.set.count; i++)
            largest = (float) max_double(
                largest, encode_vector(quantiser, set_vector(&vectors.set, i), codes + i * size));
        errors[row] = largest + vectors.error;
        codes += graph.header->edges * size;
        scratch_release(&scratch);
        host_check_interrupts();
    }
}

static size_t numbers_size(int dimensions, int rows)
{
    return align_up(sizeof(float) * (dimensions + rows), CODE_WORD);
}

size_t edge_codes_encode(Bytes *out, const Record *records, int rows)
{
    size_t record_bytes = 0;
    size_t edges = count_edges(records, rows, &record_bytes);
    EdgeShape shape;
    Graph model;

    graph_open(&model, records[rows - 1].data);
    if (!edge_shape_init(&shape, &model) || shape.dimensions < LEAST_DIMENSIONS)
        return 0;

    size_t codes_size = edges * CODE_WORD * words_of(shape.dimensions);

    if ((double) codes_size > MOST_SHARE * (double) record_bytes)
        return 0;
    bytes_align(out, CODE_WORD);

    Quantiser quantiser = fit_quantiser(&model, &shape, records, rows);
    size_t start = out->size;

    bytes_extend(out, sizeof(EdgeCodes));
    describe_attributes(&model, out);
    bytes_align(out, CODE_WORD);
    *(EdgeCodes *) (out->data + start) = (EdgeCodes){
        .description_size = out->size - start - sizeof(EdgeCodes), .step = quantiser.step};

    float *numbers = bytes_extend(out, numbers_size(shape.dimensions, rows) + codes_size);

    memcpy(numbers, quantiser.origin, sizeof(float) * shape.dimensions);
    encode_rows(&quantiser, &model, &shape, records, rows, numbers + shape.dimensions,
                (uint8_t *) numbers + numbers_size(shape.dimensions, rows));
    return start;
}

struct EdgeCodeScan {
    EdgeVectorQuery *query;
    int words;
    Bytes description;
    uint8_t *codes;
    float *errors; /* of the query's edges */
    float largest_error;
    /* Of the chunk that is open */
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
    scan->words = words_of(query->shape.dimensions);
    scan->description = scan->row_errors = (Bytes){0};
    scan->codes = SCRATCH_ARRAY(&query->scratch, uint8_t, lanes * CODE_WORD * scan->words);
    scan->errors = SCRATCH_ARRAY(&query->scratch, float, lanes);
    describe_attributes(graph, &scan->description);
    bytes_align(&scan->description, CODE_WORD);
    return scan;
}

static void encode_query(EdgeCodeScan *scan, const Quantiser *quantiser)
{
    const EdgeVectors *vectors = &scan->query->vectors;
    uint8_t codes[MOST_DIMENSIONS] = {0};

    scan->largest_error = 0;
    /* The last edge fills the spare lanes. */
    for (int i = 0; i < query_blocks(vectors->set.count) * BLOCK_LANES; i++) {
        if (i < vectors->set.count) {
            scan->errors[i] =
                encode_vector(quantiser, set_vector(&vectors->set, i), codes) + vectors->error;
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
    Quantiser quantiser = {.dimensions = scan->query->shape.dimensions, .step = header.step};
    size_t size = numbers_size(quantiser.dimensions, rows);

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
