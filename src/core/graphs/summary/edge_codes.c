/* Writing the edge codes of a chunk of graphs. */
#include "core/graphs/summary/edge_codes.h"

#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/base/split.h"

/* With fewer dimensions, the bounds are too weak to repay the scan. */
#define LEAST_DIMENSIONS 4

/* The codes may add at most this share to the size of the records. */
#define MOST_SHARE 0.25

/* The range of the codes leaves out the extremes of a sample. Values beyond it are clamped. */
#define SAMPLE 256
#define CLAMPED 8 /* on each side of a full sample */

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

    Scratch scratch;

    scratch_init(&scratch);

    EdgeVectors of_model = edge_vectors(layout, model, &scratch);
    EdgeQuantiser quantiser = edge_quantiser(least, most, &of_model.set, 0);

    scratch_release(&scratch);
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

/* The edges of the rows that have the model's attributes, in the order of the rows. */
typedef struct ChunkEdges {
    int count;
    int words;
    uint8_t *codes;
    EdgeKeys *keys;
    Record *records; /* each points to an edge's keys, and has the number of its row */
} ChunkEdges;

static uint8_t *codes_of(const ChunkEdges *edges, size_t number)
{
    return edges->codes + number * edge_codes_size(edges->words);
}

/* Returns the row's error. */
static float add_edges(ChunkEdges *edges, const EdgeQuantiser *quantiser,
                       const EdgeVectors *vectors, int row)
{
    float largest =
        kernels.quantise_edges(quantiser, &vectors->set, codes_of(edges, edges->count), NULL);

    for (int i = 0; i < vectors->set.count; i++, edges->count++)
        edges->records[edges->count] = (Record){.data = &edges->keys[edges->count], .row = row};
    return largest + vectors->error;
}

static double key_of_edge(const Splitter *splitter, const Record *record, int key)
{
    return ((const EdgeKeys *) record->data)->values[key];
}

static void cluster_edges(ChunkEdges *edges, int dimensions, KeyTerm *terms)
{
    Splitter splitter = {.coordinate = key_of_edge,
                         .dimensions = EDGE_KEYS,
                         .unit = BLOCK_LANES,
                         .most_rows = BLOCK_LANES};
    Bytes sizes = {};

    choose_key_terms(edges->codes, edges->count, dimensions, terms);
    for (int i = 0; i < edges->count; i++)
        edges->keys[i] = edge_keys(terms, dimensions, codes_of(edges, i));
    split_records(&splitter, edges->records, edges->count, &sizes);
    bytes_free(&sizes);
}

static void write_block(Bytes *out, const ChunkEdges *edges, int first, int rows)
{
    EdgeBlock *block = bytes_extend(out, sizeof(EdgeBlock) + edge_block_size(edges->words));

    memset(&block->box.least, UINT8_MAX, sizeof(EdgeKeys));
    for (int lane = 0; lane < BLOCK_LANES; lane++) {
        const Record *record = &edges->records[min_int(first + lane, edges->count - 1)];
        const EdgeKeys *keys = record->data;

        block->rows[lane] = first + lane < edges->count ? record->row : (uint32_t) rows;
        put_in_block(block->codes, lane, codes_of(edges, keys - edges->keys), edges->words);
        for (int k = 0; k < EDGE_KEYS; k++) {
            block->box.least.values[k] = min_int(block->box.least.values[k], keys->values[k]);
            block->box.most.values[k] = max_int(block->box.most.values[k], keys->values[k]);
        }
    }
}

/* Appends what follows the description, and returns the number of blocks. */
static int write_edges(Bytes *out, const EdgeQuantiser *quantiser, const Graph *model,
                       const EdgeLayout *layout, const Record *records, int rows, size_t most)
{
    ChunkEdges edges = {.words = edge_code_words(layout->dimensions),
                        .keys = host_alloc(sizeof(EdgeKeys) * most),
                        .records = host_alloc(sizeof(Record) * most)};
    float *origin = bytes_extend(out, edge_parameters_size(layout->dimensions, rows));
    float *errors = origin + layout->dimensions;

    edges.codes = host_alloc(most * edge_codes_size(edges.words));
    memcpy(origin, quantiser->origin, sizeof(float) * layout->dimensions);
    for (int row = 0; row < rows; row++) {
        Scratch scratch;
        Graph graph;

        scratch_init(&scratch);

        EdgeVectors vectors = vectors_like(model, layout, &records[row], &graph, &scratch);

        errors[row] = add_edges(&edges, quantiser, &vectors, row);
        scratch_release(&scratch);
        host_check_interrupts();
    }
    cluster_edges(&edges, layout->dimensions, (KeyTerm *) (errors + rows));
    for (int first = 0; first < edges.count; first += BLOCK_LANES)
        write_block(out, &edges, first, rows);
    host_free(edges.codes);
    host_free(edges.records);
    host_free(edges.keys);
    return query_blocks(edges.count);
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

    size_t codes_size = edges * edge_codes_size(edge_code_words(layout.dimensions));

    if ((double) codes_size > MOST_SHARE * (double) record_bytes)
        return 0;
    bytes_align(out, CODE_WORD);

    EdgeQuantiser quantiser = fit_quantiser(&model, &layout, records, rows);
    size_t start = out->size;

    bytes_extend(out, sizeof(EdgeCodes));
    describe_attributes(&model, out);
    bytes_align(out, CODE_WORD);

    EdgeCodes header = {.description_size = out->size - start - sizeof(EdgeCodes),
                        .step = quantiser.step};

    header.blocks = write_edges(out, &quantiser, &model, &layout, records, rows, edges);
    memcpy(out->data + start, &header, sizeof(header));
    return start;
}
