#include "core/vectors/vector_write.h"

#include "core/vectors/vector_box.h"
#include "core/vectors/vector_chunks.h"

/* The chunk that is being written. */
typedef struct ChunkWriter {
    RowGroup *group;
    VectorCoding coding;
    uint32_t first_row;
    Span *box;
    uint8_t *lines;
    VectorGroup *terms;
    char *second_stage;
} ChunkWriter;

static PackedTerms code_lane(RowGroup *group, VectorCoding coding, int lane)
{
    return code_row(&group->axis, coding, group->splits[lane], group->projected[lane]);
}

static void write_codes(const ChunkWriter *chunk, int row)
{
    VectorCoding coding = chunk->coding;
    size_t group = row / GROUP_ROWS;
    int lane = row % GROUP_ROWS;
    int zero = code_zero(coding);
    uint8_t *next = chunk->lines + LINE_BYTES * lines_per_group(coding) * group + 4 * (size_t) lane;
    const double *codes = chunk->group->axis.codes;

    group_set_terms(&chunk->terms[group], lane, code_lane(chunk->group, coding, lane));
    for (int line = 0; line < lines_per_group(coding); line++, next += LINE_BYTES) {
        /* The last four codes of a line are its bytes, whatever else those hold. */
        codes += codes_per_line(coding);
        for (int i = 0; i < 4; i++)
            next[i] = (uint8_t) ((int) codes[i - 4] + zero);
    }
}

static void write_second_stage(const ChunkWriter *chunk, int row)
{
    VectorCoding coding = fine_coding(chunk->coding);
    SecondStageRow *stored =
        (SecondStageRow *) (chunk->second_stage + second_stage_size(chunk->coding) * row);
    const double *restrict codes = chunk->group->axis.codes;
    uint8_t *restrict bytes = stored->codes;

    stored->terms = code_lane(chunk->group, coding, row % GROUP_ROWS);
    for (int k = 0; k < coding.dimensions; k++)
        bytes[k] = (uint8_t) ((int) codes[k] + code_zero(coding));
}

/* Codes of all dimensions are written while the axis holds the row, and projected ones after. */
static void write_group(const ChunkWriter *chunk, int first, int lanes)
{
    RowGroup *group = chunk->group;
    VectorCoding coding = chunk->coding;

    for (int lane = 0; lane < lanes; lane++) {
        row_group_read(group, chunk->first_row + first + lane, lane);
        if (coding.components == 0)
            write_codes(chunk, first + lane);
        if (coding.has_second_stage)
            write_second_stage(chunk, first + lane);
    }
    row_group_project(group, lanes, coding.components);
    for (int lane = 0; coding.components > 0 && lane < lanes; lane++) {
        write_codes(chunk, first + lane);
        vector_box_include(chunk->box, reduce_vector(group->splits[lane], group->projected[lane],
                                                     coding.dimensions));
    }
}

static void write_chunk(Bytes *out, ChunkWriter *chunk, uint32_t number, int rows)
{
    ChunkParts at = chunk_parts(out->size, rows, chunk->coding);
    const char *box = (char *) chunk_list_enter(out, number, chunk->first_row);
    size_t box_at = box - out->data;

    bytes_extend(out, at.end - out->size);
    chunk->box = (Span *) (out->data + box_at);
    chunk->lines = (uint8_t *) out->data + at.lines;
    chunk->terms = (VectorGroup *) (out->data + at.terms);
    chunk->second_stage = out->data + at.second_stage;
    for (int first = 0; first < rows; first += GROUP_ROWS)
        write_group(chunk, first, min_int(rows - first, GROUP_ROWS));
    chunk->first_row += rows;
}

void vector_summary_write(Bytes *out, const VectorRecords *rows, const VectorBasis *basis)
{
    VectorCoding coding = basis->header.coding;
    RowGroup *group = row_group_create(rows, basis);
    ChunkWriter chunk = {.group = group, .coding = coding};
    Bytes planned = plan_vector_chunks(group, coding);
    const uint32_t *sizes = (const uint32_t *) planned.data;
    uint32_t chunks = planned.size / sizeof(uint32_t);

    chunk_list_begin(out, chunks, coding.components > 0 ? BOX_STATISTICS : 0);
    vector_basis_write(out, basis);
    for (uint32_t number = 0; number < chunks; number++)
        write_chunk(out, &chunk, number, (int) sizes[number]);
    bytes_free(&planned);
    row_group_free(group);
}
