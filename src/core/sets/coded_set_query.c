#include "core/sets/coded_set_query.h"

#include "core/base/host.h"

static int span_count(int quads)
{
    return (quads + SPAN_QUADS - 1) / SPAN_QUADS;
}

static void allocate_query(CodedSetQuery *coded, const VectorSet *set)
{
    int blocks = query_blocks(set->count);
    int quads = quad_count(set->dimensions);
    size_t codes_size = (size_t) 4 * BLOCK_LANES * quads;
    size_t block_size = codes_size + (size_t) 4 * BLOCK_LANES * span_count(quads);

    axis_init(&coded->axis, set->dimensions);
    coded->blocks = host_alloc((sizeof(QueryBlock) + block_size) * blocks + CACHE_LINE);

    char *next = (char *) align_up((uintptr_t) (coded->blocks + blocks), CACHE_LINE);

    for (int i = 0; i < blocks; i++, next += block_size)
        coded->blocks[i].codes = (CodeBlock){.quads = quads,
                                             .codes = (int8_t *) next,
                                             .span_offsets = (int16_t *) (next + codes_size)};
}

/* Puts the codes that the axis holds into a lane. */
static void fill_lane(CodeBlock *block, int lane, const Axis *axis)
{
    block->offsets[lane] = 0;
    for (int span = 0; span < span_count(block->quads); span++) {
        int halves[2] = {};

        for (int quad = span * SPAN_QUADS; quad < min_int((span + 1) * SPAN_QUADS, block->quads);
             quad++) {
            for (int i = 0; i < 4; i++) {
                int code = (int) axis->codes[4 * quad + i];

                block->codes[4 * ((size_t) quad * BLOCK_LANES + lane) + i] = (int8_t) code;
                halves[i / 2] -= CODE_ZERO * code;
            }
        }
        /* These wrap around, as the sums that they are added to do. */
        for (int half = 0; half < 2; half++)
            block->span_offsets[2 * (span * BLOCK_LANES + lane) + half] = (int16_t) halves[half];
        block->offsets[lane] += halves[0] + halves[1];
    }
}

static void encode_query(CodedSetQuery *coded, const VectorSet *set)
{
    CodedVector vector = {};
    Encoded encoded = {};

    for (int i = 0; i < query_blocks(set->count) * BLOCK_LANES; i++) {
        QueryBlock *block = &coded->blocks[i / BLOCK_LANES];
        int lane = i % BLOCK_LANES;

        if (i < set->count)
            encoded = encode_vector(&coded->axis, set_vector(set, i), INT8_MAX, &vector);
        fill_lane(&block->codes, lane, &coded->axis);
        block->codes.along[lane] = vector.along;
        block->codes.step[lane] = vector.step;
        block->codes.squares[lane] = vector.squares;
        block->errors[lane] = (float) encoded.error;
        block->coded_norms[lane] = (float) (encoded.split.rest_norm + encoded.error);
        block->norms[lane] = (float) encoded.split.norm;

        double margin = block->coded_norms[lane] * error_per_step(set->dimensions) +
                        encoded.error * rest_norm_per_step(set->dimensions);

        block->codes.margins[lane] = is_finite(margin) ? (float) (margin / BLOCK_SLACK) : 0;
    }
}

void code_set_query(CodedSetQuery *coded, const BlockQuery *query, Stream *stream, uint32_t segment,
                    const CodeChunk *chunk)
{
    const VectorSet *set = &query->set;

    if (set->count == 0 || (coded->blocks && coded->segment == segment))
        return;
    assert(chunk->dimensions == set->dimensions);
    if (!coded->blocks)
        allocate_query(coded, set);
    coded->segment = segment;
    axis_load(&coded->axis, stream->view(stream, chunk->axis_at, sizeof(float) * set->dimensions));
    if (query->ground != GROUND_L1)
        encode_query(coded, set);
    if (query->capped.measure)
        return;

    const SumQuantiser *quantiser =
        stream->view(stream, sum_quantiser_at(chunk), sizeof(SumQuantiser));

    coded->has_sums = encode_sums(quantiser, set, summed_dimensions(set->dimensions), coded->sums);
    coded->sum_step = (double) quantiser->step * BLOCK_SLACK;
}
