/* Writing the edge codes of a chunk of graphs. */
#include "core/graphs/summary/edge_codes.h"

#include "core/base/host.h"
#include "core/base/simd.h"

/* With fewer dimensions, the bounds are too weak to repay the scan. */
#define LEAST_DIMENSIONS 4

/* The codes may add at most this share to the size of the records. */
#define MOST_SHARE 0.25

/* The range of the codes leaves out the extremes of a sample. Values beyond it are clamped. */
#define SAMPLE 256
#define CLAMPED 2 /* on each side of a full sample */

/*
 * Returns the vectors of a record's graph. If it has other attributes than `model`, there are none,
 * and the error is infinite.
 */
static EdgeVectors vectors_like(const Graph *model, const EdgeLayout *layout, const Record *record,
                                Graph *graph, Scratch *scratch)
{
    graph_open(graph, record->data);
    return has_same_attributes(model, graph) ? edge_vectors(layout, graph, scratch)
                                             : (EdgeVectors){.error = INFINITY};
}

/* Fills `sample`, which is [dimension][SAMPLE], from evenly spaced rows. Returns its length. */
static int take_sample(const Graph *model, const EdgeLayout *layout, const Record *records,
                       int rows, double *sample)
{
    int used_rows = min_int(rows, SAMPLE / 8);
    int count = 0;

    for (int i = 0; i < used_rows; i++) {
        Scratch scratch;
        Graph graph;

        scratch_init(&scratch);

        /* The last row is the model, so the sample is never empty. */
        VectorSet set =
            vectors_like(model, layout, &records[rows - 1 - i * rows / used_rows], &graph, &scratch)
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

static EdgeQuantiser fit_quantiser(const Graph *model, const EdgeLayout *layout,
                                   const Record *records, int rows)
{
    double *sample = host_alloc(sizeof(double) * SAMPLE * layout->dimensions);
    int count = take_sample(model, layout, records, rows, sample);
    int clamped = CLAMPED * count / SAMPLE;
    double least[MOST_EDGE_DIMENSIONS];
    double most[MOST_EDGE_DIMENSIONS];

    for (int k = 0; k < layout->dimensions; k++) {
        double *values = sample + (size_t) k * SAMPLE;

        for (int i = count; i < SAMPLE; i++)
            values[i] = INFINITY;
        least[k] = kernels.nth_smallest(values, count, 1 + clamped);
        most[k] = kernels.nth_smallest(values, count, count - clamped);
    }
    host_free(sample);
    return edge_quantiser(least, most, layout->dimensions, 0);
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

static void encode_rows(const EdgeQuantiser *quantiser, const Graph *model,
                        const EdgeLayout *layout, const Record *records, int rows, float *errors,
                        uint8_t *codes)
{
    size_t size = (size_t) CODE_WORD * edge_code_words(layout->dimensions);

    for (int row = 0; row < rows; row++) {
        float largest = 0;
        Scratch scratch;
        Graph graph;

        scratch_init(&scratch);

        EdgeVectors vectors = vectors_like(model, layout, &records[row], &graph, &scratch);

        for (int i = 0; i < vectors.set.count; i++)
            largest = (float) max_double(
                largest, quantise_edge(quantiser, set_vector(&vectors.set, i), codes + i * size));
        errors[row] = largest + vectors.error;
        codes += graph.header->edges * size;
        scratch_release(&scratch);
        host_check_interrupts();
    }
}

size_t edge_codes_encode(Bytes *out, const Record *records, int rows)
{
    size_t record_bytes = 0;
    size_t edges = count_edges(records, rows, &record_bytes);
    EdgeLayout layout;
    Graph model;

    graph_open(&model, records[rows - 1].data);
    if (!edge_layout_init(&layout, &model) || layout.dimensions < LEAST_DIMENSIONS)
        return 0;

    size_t codes_size = edges * CODE_WORD * edge_code_words(layout.dimensions);

    if ((double) codes_size > MOST_SHARE * (double) record_bytes)
        return 0;
    bytes_align(out, CODE_WORD);

    EdgeQuantiser quantiser = fit_quantiser(&model, &layout, records, rows);
    size_t start = out->size;

    bytes_extend(out, sizeof(EdgeCodes));
    describe_attributes(&model, out);
    bytes_align(out, CODE_WORD);
    *(EdgeCodes *) (out->data + start) = (EdgeCodes){
        .description_size = out->size - start - sizeof(EdgeCodes), .step = quantiser.step};

    float *numbers = bytes_extend(out, edge_floats_size(layout.dimensions, rows) + codes_size);

    memcpy(numbers, quantiser.origin, sizeof(float) * layout.dimensions);
    encode_rows(&quantiser, &model, &layout, records, rows, numbers + layout.dimensions,
                (uint8_t *) numbers + edge_floats_size(layout.dimensions, rows));
    return start;
}
