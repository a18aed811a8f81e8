#include "core/vectors/vector_write.h"

#include "core/base/host.h"
#include "core/base/split.h"
#include "core/vectors/vector_box.h"

/* A chunk is the unit of parallel work, and takes at most about this many bytes. */
#define CHUNK_BYTES 262144

/* Chunks with boxes are made smaller, down to a least size, so that more of them are skipped. */
#define BOXED_CHUNKS 32
#define LEAST_BOXED_ROWS 256

#define PREFETCHED_BYTES 1024

typedef struct Writer {
    Bytes *out;
    const VectorRecords *rows;
    VectorCoding coding;
    Axis *axis;
    const float *components;

    /* These are for the rows of one group. */
    float *vectors;
    float *rests;
    SplitVector splits[GROUP_ROWS];
    float projected[GROUP_ROWS][MAX_COMPONENTS];
} Writer;

static void prefetch_record(const Record *record)
{
    for (int at = 0; at < min_int((int) record->size, PREFETCHED_BYTES); at += CACHE_LINE)
        __builtin_prefetch((const char *) record->data + at);
}

static void read_group(Writer *writer, uint32_t first_row, int count, int components)
{
    size_t dimensions = writer->coding.dimensions;
    VectorSet rests = {.count = count, .dimensions = (int) dimensions, .values = writer->rests};
    float products[GROUP_ROWS][BLOCK_LANES];

    for (int i = 0; i < count; i++) {
        float *vector = writer->vectors + i * dimensions;

        /* After clustering, the records lie in no order. */
        if (first_row + i + 1 < writer->rows->count)
            prefetch_record(&writer->rows->records[first_row + i + 1]);
        writer->rows->read(&writer->rows->records[first_row + i], vector);
        if (components > 0) {
            writer->splits[i] = axis_split(writer->axis, vector);
            rest_as_floats(writer->axis, writer->splits[i], writer->rests + i * dimensions);
        }
    }
    for (int first = 0; first < components; first += BLOCK_LANES) {
        project_on_block(writer->components + first * dimensions,
                         min_int(components - first, BLOCK_LANES), &rests, products[0]);
        for (int i = 0; i < count; i++)
            memcpy(writer->projected[i] + first, products[i], sizeof(products[i]));
    }
    host_check_interrupts();
}

static ReducedVector reduced_row(const Writer *writer, int row)
{
    return reduce_vector(writer->splits[row], writer->projected[row], writer->coding.dimensions);
}

static double reduced_coordinate(const Splitter *splitter, const Record *record, int dimension)
{
    const ReducedVector *row = record->data;

    return dimension < BOX_DIRECTIONS ? row->direction[dimension] : row->length;
}

/* Brings similar rows together, and appends the size of each chunk as a uint32. */
static void cluster_rows(Writer *writer, uint32_t chunk_rows, Bytes *sizes)
{
    uint32_t count = writer->rows->count;
    Record *records = writer->rows->records;
    Record *order = host_alloc(sizeof(Record) * count);
    ReducedVector *reduced = host_alloc(sizeof(ReducedVector) * count);
    Splitter splitter = {.coordinate = reduced_coordinate,
                         .dimensions = BOX_STATISTICS,
                         .unit = GROUP_ROWS,
                         .most_rows = chunk_rows};

    for (uint32_t row = 0; row < count; row++) {
        if (row % GROUP_ROWS == 0)
            read_group(writer, row, min_int((int) (count - row), GROUP_ROWS), BOX_COMPONENTS);
        reduced[row] = reduced_row(writer, row % GROUP_ROWS);
        /* A step in the logarithm of the length moves a vector as far as that angle does. */
        reduced[row].length = logf(fminf(fmaxf(reduced[row].length, FLT_MIN), FLT_MAX));
        order[row] = (Record){.data = &reduced[row], .row = row};
    }
    split_records(&splitter, order, count, sizes);
    for (uint32_t row = 0; row < count; row++)
        order[row] = records[order[row].row];
    memcpy(records, order, sizeof(Record) * count);
    host_free(reduced);
    host_free(order);
}

static Bytes plan_chunks(Writer *writer)
{
    uint32_t count = writer->rows->count;
    size_t group_bytes = LINE_BYTES * lines_per_group(writer->coding) + sizeof(VectorGroup);
    int most = min_int((int) (1 + CHUNK_BYTES / group_bytes) * GROUP_ROWS, MAX_VECTOR_CHUNK_ROWS);
    int boxed = max_int((int) align_up(count / BOXED_CHUNKS, GROUP_ROWS), LEAST_BOXED_ROWS);
    Bytes sizes = {};

    if (writer->coding.components > 0)
        cluster_rows(writer, min_int(boxed, most), &sizes);
    else
        for (uint32_t first = 0; first < count; first += most)
            bytes_append(&sizes, &(uint32_t){min_int((int) (count - first), most)},
                         sizeof(uint32_t));
    return sizes;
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

static VectorTerms code_row(Writer *writer, VectorCoding coding, int row)
{
    SplitVector split =
        coding.components > 0
            ? writer->splits[row]
            : axis_split(writer->axis, writer->vectors + (size_t) row * coding.dimensions);

    return code_vector(writer->axis, coding, split, writer->projected[row], -code_zero(coding),
                       code_zero(coding) - 1);
}

static void write_fine_row(Writer *writer, int row, FineRow *stored)
{
    VectorCoding coding = fine_coding(writer->coding);
    const double *restrict codes = writer->axis->codes;
    uint8_t *restrict bytes = stored->codes;

    stored->terms = code_row(writer, coding, row);
    for (int k = 0; k < coding.dimensions; k++)
        bytes[k] = (uint8_t) ((int) codes[k] + code_zero(coding));
}

static void write_chunk(Writer *writer, uint32_t chunk, uint32_t first, int rows)
{
    VectorCoding coding = writer->coding;
    ChunkParts at = chunk_parts(writer->out->size, rows, coding);
    const char *spans = (char *) chunk_list_enter(writer->out, chunk, first);
    size_t box_at = spans - writer->out->data;

    bytes_extend(writer->out, at.end - writer->out->size);

    char *summary = writer->out->data;

    for (int row = 0; row < rows; row++) {
        size_t group = row / GROUP_ROWS;
        int lane = row % GROUP_ROWS;

        if (lane == 0)
            read_group(writer, first + row, min_int(rows - row, GROUP_ROWS), coding.components);
        group_set_terms((VectorGroup *) (summary + at.terms) + group, lane,
                        code_row(writer, coding, lane));
        store_codes(coding, writer->axis->codes,
                    (uint8_t *) summary + at.lines + LINE_BYTES * lines_per_group(coding) * group +
                        4 * (size_t) lane);
        if (coding.components > 0)
            vector_box_include((Span *) (summary + box_at), reduced_row(writer, lane));
        if (coding.has_fine_rows)
            write_fine_row(writer, lane,
                           (FineRow *) (summary + at.fine_rows + fine_row_size(coding) * row));
    }
}

void vector_summary_write(Bytes *out, const VectorRecords *rows, VectorCoding coding, Axis *axis,
                          const float *components)
{
    size_t group_values = (size_t) GROUP_ROWS * coding.dimensions;
    float *vectors = host_alloc(sizeof(float) * 2 * group_values);
    Writer writer = {.out = out,
                     .rows = rows,
                     .coding = coding,
                     .axis = axis,
                     .components = components,
                     .vectors = vectors,
                     .rests = vectors + group_values};
    Bytes planned = plan_chunks(&writer);
    const uint32_t *sizes = (const uint32_t *) planned.data;
    uint32_t chunks = planned.size / sizeof(uint32_t);

    chunk_list_begin(out, chunks, coding.components > 0 ? BOX_STATISTICS : 0);
    bytes_append(out, &coding, sizeof(coding));
    axis_store(axis, out);
    bytes_align(out, LINE_BYTES);
    bytes_append(out, components,
                 sizeof(float) * BLOCK_LANES * query_blocks(coding.components) * coding.dimensions);
    for (uint32_t chunk = 0, first = 0; chunk < chunks; first += sizes[chunk++])
        write_chunk(&writer, chunk, first, (int) sizes[chunk]);
    bytes_free(&planned);
    host_free(vectors);
}
