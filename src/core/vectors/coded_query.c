#include "core/vectors/coded_query.h"

#include "core/base/host.h"

void query_coder_init(QueryCoder *coder, const float *values, int dimensions, VectorMetric metric)
{
    *coder = (QueryCoder){
        .values = values, .metric = metric, .rest = host_alloc(sizeof(float) * dimensions)};
    axis_init(&coder->axis, dimensions);
}

void query_coder_free(QueryCoder *coder)
{
    axis_free(&coder->axis);
    host_free(coder->rest);
}

/* The components are read where they are, a page at a time. */
static void project_query(QueryCoder *coder, Stream *stream, size_t offset, VectorCoding coding,
                          float *projected)
{
    size_t size = sizeof(float) * BLOCK_LANES;

    for (int first = 0; first < coding.components; first += BLOCK_LANES) {
        for (int k = 0, count; k < coding.dimensions; k += count, offset += count * size) {
            float products[BLOCK_LANES];

            count = coding.dimensions - k;
            stream->prefetch(stream, offset + USUAL_PAGE_BYTES, USUAL_PAGE_BYTES);

            const float *block = stream->view_items(stream, offset, size, &count);

            project_on_block(
                block, min_int(coding.components - first, BLOCK_LANES),
                &(VectorSet){.count = 1, .dimensions = count, .values = coder->rest + k}, products);
            for (int lane = 0; lane < BLOCK_LANES; lane++)
                projected[first + lane] += products[lane];
        }
    }
}

static VectorProbe make_probe(QueryCoder *coder, VectorCoding coding, SplitVector split,
                              const float *projected, int8_t *codes)
{
    VectorProbe probe = {.metric = coder->metric,
                         .bits = coding.bits,
                         .lines = lines_per_group(coding),
                         .codes = codes,
                         .is_projected = coding.components > 0,
                         .terms = code_query(&coder->axis, coding, split, projected),
                         .length = (float) split.norm,
                         .coding_slack =
                             (float) (projection_slack(coding) + PACKED_COSINE_SLACK + 0x1p-18),
                         .distance_slack = distance_slack(coding.dimensions)};
    const double *rounded = coder->axis.codes;
    int count = probe.lines * codes_per_line(coding);
    int sum = 0;

    if (probe.is_projected) {
        probe.length_slack = PACKED_LENGTH_SLACK;
        probe.packing_error = PACKED_LENGTH_SLACK * hypotf(probe.terms.norm, probe.terms.residual);
    }
    for (int k = 0; k < count; k++) {
        codes[k] = (int8_t) rounded[k];
        sum += (int) rounded[k];
    }
    probe.offset = sum * code_zero(coding);
    return probe;
}

static size_t repeated_size(VectorCoding coding)
{
    return coding.bits == 4 ? (size_t) 2 * REPEATED_BYTES * lines_per_group(coding) : 0;
}

static void repeat_codes(VectorProbe *probe, VectorCoding coding, int8_t *space)
{
    probe->repeated_codes = space;
    for (size_t at = 0; at < repeated_size(coding); at += REPEATED_BYTES)
        for (size_t i = 0; i < REPEATED_BYTES; i += 4)
            memcpy(space + at + i, probe->codes + at / REPEATED_BYTES * 4, 4);
}

CodedQuery *code_for_segment(QueryCoder *coder, Stream *stream, size_t header_at)
{
    VectorHeader header = *(const VectorHeader *) stream->view(stream, header_at, sizeof(header));
    VectorCoding coding = header.coding;
    int codes = padded(coded_dimensions(coding));
    size_t size = sizeof(CodedQuery) + codes + second_stage_size(coding);
    CodedQuery *own = host_alloc(size + CACHE_LINE + repeated_size(coding));
    float projected[MAX_COMPONENTS] = {};

    assert(coding.dimensions == coder->axis.dimensions);
    own->basis_id = header.basis_id;
    own->coding = coding;
    axis_load(&coder->axis,
              stream->view(stream, axis_offset(header_at), sizeof(float) * coding.dimensions));

    SplitVector split = axis_split(&coder->axis, coder->values);

    if (coding.has_second_stage)
        own->fine_probe =
            make_probe(coder, fine_coding(coding), split, NULL, (int8_t *) (own + 1) + codes);
    if (coding.components > 0) {
        rest_as_floats(&coder->axis, split, coder->rest);
        project_query(coder, stream, components_offset(header_at, coding), coding, projected);
        own->reduced = reduce_vector(split, projected, coding.dimensions);
    }
    own->probe = make_probe(coder, coding, split, projected, (int8_t *) (own + 1));
    repeat_codes(&own->probe, coding, (int8_t *) align_up((uintptr_t) own + size, CACHE_LINE));
    return own;
}
