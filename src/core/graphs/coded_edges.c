#include "core/graphs/coded_edges.h"

#include "core/base/host.h"

EdgeQuantiser edge_quantiser(const double *least, const double *most, int dimensions,
                             double least_range)
{
    EdgeQuantiser quantiser = {.dimensions = dimensions};
    double range = min_double(max_double(least_range, 0x1p-100), FLT_MAX);

    for (int k = 0; k < dimensions; k++)
        range = max_double(range, most[k] - least[k]);
    quantiser.step = (float) (range / UINT8_MAX);
    for (int k = 0; k < dimensions; k++)
        quantiser.origin[k] = (float) max_double((least[k] + most[k] - range) / 2, -FLT_MAX);
    return quantiser;
}

float quantise_edge(const EdgeQuantiser *quantiser, const PackedFloat *values, uint8_t *codes)
{
    /* The errors are summed as integers, in these units, so that the loop can be vectorised. */
    constexpr int units_in_step = 1 << 16;
    double factor = 1.0 / quantiser->step;
    int dimensions = quantiser->dimensions;
    int errors = 0;

    for (int k = 0; k < dimensions; k++) {
        double place = ((double) values[k] - quantiser->origin[k]) * factor;
        int units = (int) (min_double(max_double(place, 0), UINT8_MAX) * units_in_step);
        int code = (units + units_in_step / 2) / units_in_step;

        codes[k] = (uint8_t) code;
        errors += __builtin_abs(units - code * units_in_step) + 2;
    }
    return (float) ((double) errors / units_in_step * quantiser->step / BLOCK_SLACK);
}

/*
 * Chooses the corner from which the keys vary much: each dimension in turn gets the sign with
 * which it agrees with the key so far.
 */
static void choose_corner(const VectorSet *vectors, uint8_t *corner)
{
    double *keys =
        memset(host_alloc(sizeof(double) * vectors->count), 0, sizeof(double) * vectors->count);

    for (int k = 0; k < vectors->dimensions; k++) {
        double mean = 0;
        double covariance = 0;

        for (int i = 0; i < vectors->count; i++)
            mean += set_vector(vectors, i)[k];
        mean /= vectors->count;
        for (int i = 0; i < vectors->count; i++)
            covariance += keys[i] * (set_vector(vectors, i)[k] - mean);
        corner[k] = covariance < 0 ? UINT8_MAX : 0;
        for (int i = 0; i < vectors->count; i++)
            keys[i] += (corner[k] ? -1 : 1) * (set_vector(vectors, i)[k] - mean);
    }
    host_free(keys);
}

void coded_edges_init(CodedEdges *coded, const VectorSet *vectors)
{
    /* A kernel may read a block of positions from the last edge on. */
    size_t positions = padded(vectors->count) + BLOCK_LANES;

    *coded = (CodedEdges){.count = vectors->count,
                          .words = edge_code_words(vectors->dimensions),
                          .stride = CODE_WORD * positions};
    coded->codes =
        host_alloc(coded->stride * coded->words + (sizeof(float) + sizeof(uint16_t)) * positions);
    coded->errors = (float *) (coded->codes + coded->stride * coded->words);
    coded->numbers = (uint16_t *) (coded->errors + positions);
    while (UINT8_MAX * vectors->dimensions >> coded->key_shift >= KEY_LEVELS)
        coded->key_shift++;
    choose_corner(vectors, coded->corner);
}

void coded_edges_free(CodedEdges *coded)
{
    host_free(coded->codes);
}

static int level_of(const CodedEdges *coded, const uint8_t *codes)
{
    int key = 0;

    for (int k = 0; k < coded->quantiser.dimensions; k++)
        key += codes[k] ^ coded->corner[k];
    return key >> coded->key_shift;
}

/* This is a counting sort by level, which codes each edge in both of its passes. */
void coded_edges_fill(CodedEdges *coded, const EdgeQuantiser *quantiser, const VectorSet *vectors,
                      float error)
{
    uint8_t codes[MOST_EDGE_DIMENSIONS] = {};
    uint16_t *starts = memset(coded->level_starts, 0, sizeof(coded->level_starts));

    coded->quantiser = *quantiser;
    coded->largest_error = 0;
    for (int i = 0; i < coded->count; i++) {
        quantise_edge(quantiser, set_vector(vectors, i), codes);
        starts[level_of(coded, codes)]++;
    }
    for (int level = 1; level <= KEY_LEVELS; level++)
        starts[level] += starts[level - 1];
    for (int i = 0; i < coded->count; i++) {
        float own_error = quantise_edge(quantiser, set_vector(vectors, i), codes) + error;
        size_t position = --starts[level_of(coded, codes)];
        size_t end = (int) position == coded->count - 1 ? coded->stride / CODE_WORD : position + 1;

        coded->numbers[position] = (uint16_t) i;
        coded->errors[position] = own_error;
        coded->largest_error = (float) max_double(coded->largest_error, own_error);
        for (; position < end; position++)
            for (size_t word = 0; word < (size_t) coded->words; word++)
                memcpy(coded->codes + coded->stride * word + CODE_WORD * position,
                       codes + CODE_WORD * word, CODE_WORD);
    }
}

int differences_within(const CodedEdges *coded, double cap, float row_error)
{
    double reach = cap + coded->largest_error + row_error;

    return (int) min_double(reach / (coded->quantiser.step * BLOCK_SLACK), UINT16_MAX - 1);
}
