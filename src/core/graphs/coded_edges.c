#include "core/graphs/coded_edges.h"

#include "core/base/host.h"
#include "core/base/simd.h"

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
