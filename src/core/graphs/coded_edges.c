#include "core/graphs/coded_edges.h"

#include "core/base/host.h"
#include "core/base/simd.h"

static bool are_multiples(const VectorSet *set, double step)
{
    for (size_t i = 0; i < (size_t) set->count * set->dimensions; i++)
        if (rint(set->values[i] / step) * step != set->values[i])
            return false;
    return true;
}

EdgeQuantiser edge_quantiser(const double *least, const double *most, const VectorSet *sample,
                             double least_range)
{
    EdgeQuantiser quantiser = {.dimensions = sample->dimensions};
    double range = min_double(max_double(least_range, 0x1p-100), FLT_MAX);

    for (int k = 0; k < sample->dimensions; k++)
        range = max_double(range, most[k] - least[k]);

    /* Integers and other round numbers have exact codes if the step is a power of two. */
    double power = exp2(ceil(log2(range / UINT8_MAX)));
    bool is_exact = are_multiples(sample, power);

    quantiser.step = (float) (is_exact ? power : range / UINT8_MAX);
    for (int k = 0; k < sample->dimensions; k++) {
        double origin = (least[k] + most[k] - UINT8_MAX * (double) quantiser.step) / 2;

        quantiser.origin[k] =
            (float) max_double(is_exact ? rint(origin / power) * power : origin, -FLT_MAX);
    }
    return quantiser;
}

void put_in_block(uint8_t *block, int lane, const uint8_t *codes, int words)
{
    for (int word = 0; word < words; word++, codes += CODE_WORD)
        memcpy(block + edge_block_size(word) + lane_offset(lane), codes, CODE_WORD);
}

void coded_edges_init(CodedEdges *coded, const VectorSet *vectors)
{
    int words = edge_code_words(vectors->dimensions);
    size_t size = edge_block_size(words) * query_blocks(vectors->count);
    uint8_t *memory = host_alloc(2 * size + sizeof(float) * vectors->count);

    *coded = (CodedEdges){.count = vectors->count,
                          .words = words,
                          .blocks = memory,
                          .codes = memory + size,
                          .errors = (float *) (memory + 2 * size)};
}

void coded_edges_free(CodedEdges *coded)
{
    host_free(coded->blocks);
}

void coded_edges_fill(CodedEdges *coded, const EdgeQuantiser *quantiser, const VectorSet *vectors,
                      float error)
{
    size_t size = edge_codes_size(coded->words);

    coded->quantiser = *quantiser;
    coded->largest_error =
        kernels.quantise_edges(quantiser, vectors, coded->codes, coded->errors) + error;
    for (int i = 0; i < coded->count; i++)
        coded->errors[i] += error;
    for (int i = 0; i < query_blocks(coded->count) * BLOCK_LANES; i++)
        put_in_block(coded->blocks + edge_block_size(coded->words) * (i / BLOCK_LANES),
                     i % BLOCK_LANES, coded->codes + size * min_int(i, coded->count - 1),
                     coded->words);
}

int differences_within(const CodedEdges *coded, double cap, float row_error)
{
    double reach = cap + coded->largest_error + row_error;

    return (int) min_double(reach / (coded->quantiser.step * BLOCK_SLACK), UINT16_MAX - 1);
}
