#include "core/vectors/vector_write.h"

#include "core/base/host.h"

/* A chunk is the unit of parallel work, and takes about this many bytes. */
#define CHUNK_BYTES 262144

typedef struct Writer {
    Bytes *out;
    const VectorRecords *rows;
    VectorCoding coding;
    size_t coding_at;
    Axis *axis;
    const float *components;
    float *vectors; /* of one group, and then their rests */
} Writer;

static void project_group(const Writer *writer, int count, float projected[][MAX_COMPONENTS])
{
    size_t dimensions = writer->coding.dimensions;
    float *rests = writer->vectors + GROUP_ROWS * dimensions;
    VectorSet set = {.count = count, .dimensions = (int) dimensions, .values = rests};
    float products[GROUP_ROWS][BLOCK_LANES];

    for (int i = 0; i < count; i++)
        rest_as_floats(writer->axis, writer->vectors + i * dimensions, rests + i * dimensions);
    for (int first = 0; first < writer->coding.components; first += BLOCK_LANES) {
        project_on_block(writer->components + first * dimensions,
                         min_int(writer->coding.components - first, BLOCK_LANES), &set,
                         products[0]);
        for (int i = 0; i < count; i++)
            memcpy(projected[i] + first, products[i], sizeof(products[i]));
    }
}

static void store_codes(VectorCoding coding, const double *codes, uint8_t *row)
{
    int zero = code_zero(coding);

    for (int line = 0; line < lines_per_group(coding); line++, row += LINE_BYTES) {
        for (int i = 0; i < 4; i++)
            row[i] = (uint8_t) ((int) codes[i] + zero +
                                (coding.bits == 4 ? ((int) codes[4 + i] + zero) << 4 : 0));
        codes += codes_per_line(coding);
    }
}

static void write_group(const Writer *writer, const Record *records, int count, uint8_t *lines,
                        VectorGroup *group)
{
    size_t dimensions = writer->coding.dimensions;
    int zero = code_zero(writer->coding);
    float projected[GROUP_ROWS][MAX_COMPONENTS];

    for (int i = 0; i < count; i++)
        writer->rows->read(&records[i], writer->vectors + i * dimensions);
    if (writer->coding.components > 0)
        project_group(writer, count, projected);
    for (int i = 0; i < count; i++) {
        VectorTerms terms =
            code_vector(writer->axis, writer->coding, writer->vectors + i * dimensions,
                        projected[i], -zero, zero - 1);

        store_codes(writer->coding, writer->axis->codes, lines + 4 * (size_t) i);
        group->along[i] = terms.along;
        group->norm[i] = terms.norm;
        group->per_code_norm[i] = terms.per_code_norm;
        group->angle[i] = terms.angle;
        group->residual[i] = terms.residual;
    }
    host_check_interrupts();
}

static void write_chunk(const Writer *writer, uint32_t first, int rows)
{
    int groups = (rows + GROUP_ROWS - 1) / GROUP_ROWS;
    size_t group_bytes = LINE_BYTES * lines_per_group(writer->coding);

    bytes_append(writer->out, &(uint64_t){writer->coding_at}, sizeof(uint64_t));
    bytes_align(writer->out, LINE_BYTES);

    uint8_t *lines = bytes_extend(writer->out, (group_bytes + sizeof(VectorGroup)) * groups);
    VectorGroup *terms = (VectorGroup *) (lines + group_bytes * groups);

    for (int i = 0; i < groups; i++)
        write_group(writer, writer->rows->records + first + i * GROUP_ROWS,
                    min_int(rows - i * GROUP_ROWS, GROUP_ROWS), lines + group_bytes * i, terms + i);
}

void vector_summary_write(Bytes *out, const VectorRecords *rows, VectorCoding coding, Axis *axis,
                          const float *components)
{
    size_t group_bytes = LINE_BYTES * lines_per_group(coding) + sizeof(VectorGroup);
    uint32_t chunk_rows =
        min_int((int) (1 + CHUNK_BYTES / group_bytes) * GROUP_ROWS, MAX_VECTOR_CHUNK_ROWS);
    uint32_t chunks = (rows->count + chunk_rows - 1) / chunk_rows;
    Writer writer = {.out = out,
                     .rows = rows,
                     .coding = coding,
                     .axis = axis,
                     .components = components,
                     .vectors = host_alloc(sizeof(float) * 2 * GROUP_ROWS * coding.dimensions)};

    chunk_list_begin(out, chunks, 0);
    writer.coding_at = out->size;
    bytes_append(out, &coding, sizeof(coding));
    axis_store(axis, out);
    bytes_align(out, LINE_BYTES);
    bytes_append(out, components,
                 sizeof(float) * BLOCK_LANES * query_blocks(coding.components) * coding.dimensions);
    for (uint32_t chunk = 0, first = 0; chunk < chunks; chunk++, first += chunk_rows) {
        chunk_list_enter(out, chunk, first);
        write_chunk(&writer, first, min_int((int) (rows->count - first), (int) chunk_rows));
    }
    host_free(writer.vectors);
}
