#include "core/sets/set_codes.h"

#include "core/base/host.h"

/* The sums of smaller sets would add too much to the size of the index. */
#define LEAST_VECTORS_FOR_SUMS 12

/* A chunk lists its words if at least one in so many of its vectors is a repeat. */
#define VECTORS_PER_REPEAT 5

/* Rounding lengthens the 64 codes of a half span by at most sqrt(64) / 2. */
#define UNROUNDED_HALF_SPAN (LONGEST_HALF_SPAN - 4.01)

/* As a share of a vector's norm, this covers the rounding of the floats that stand for it. */
#define FLOAT_ERROR 0x1p-20

/* Terms of the kernel's squared distance cancel, so their rounding is subtracted in advance. */
#define SQUARES_SLACK (1 - 0x1p-20)

static double longest_half_span(const Axis *axis)
{
    double longest = 0;

    for (int first = 0; first < axis->dimensions; first += 4 * SPAN_QUADS) {
        double squares[4] = {};

        for (int k = first; k < min_int(first + 4 * SPAN_QUADS, axis->dimensions); k += 4)
            for (int i = 0; i < 4; i++)
                squares[i] += axis->rest[k + i] * axis->rest[k + i];
        longest = max_double(max_double(squares[0] + squares[1], squares[2] + squares[3]), longest);
    }
    return sqrt(longest);
}

Encoded encode_vector(Axis *axis, const PackedFloat *values, int most_code, CodedVector *vector)
{
    SplitVector split = axis_split(axis, values);
    bool is_coded = split.norm <= LONGEST_CODED_VECTOR;
    double step = is_coded && split.rest_norm > UNDERFLOW_ERROR
                      ? (float) max_double(axis_largest(axis, axis->dimensions) / most_code,
                                           longest_half_span(axis) / UNROUNDED_HALF_SPAN)
                      : 0;
    Rounded rounded = axis_round(axis, axis->dimensions, step, -most_code, most_code);
    double squares = step * step * rounded.squares;
    double rest_squares = split.rest_norm * split.rest_norm;

    *vector = (CodedVector){.along = is_coded ? (float) split.along : 0,
                            .step = (float) step,
                            .squares = (float) (squares * SQUARES_SLACK)};
    if (!is_coded)
        return (Encoded){.error = INFINITY};
    return (Encoded){.split = split,
                     .error = sqrt(fabs(rest_squares - 2 * step * rounded.product + squares) +
                                   rest_squares * 0x1p-38) +
                              split.norm * FLOAT_ERROR + UNDERFLOW_ERROR};
}

/* The result is positive, so that its product with an infinite error is infinite too. */
static float greater_excess(float excess, double value, double allowed)
{
    return (float) max_double(excess, max_double(value - allowed, UNDERFLOW_ERROR));
}

static void note_vector(CodedSet *set, const Encoded *encoded, double step, int dimensions)
{
    set->error = (float) max_double(set->error, encoded->error);
    set->excess_error =
        greater_excess(set->excess_error, encoded->error, step * error_per_step(dimensions));
    set->excess_rest_norm = greater_excess(set->excess_rest_norm, encoded->split.rest_norm,
                                           step * rest_norm_per_step(dimensions));
    set->largest_norm = (float) max_double(set->largest_norm, encoded->split.norm);
    set->least_norm = (float) min_double(
        set->least_norm, max_double(encoded->split.norm * (1 - FLOAT_ERROR) - UNDERFLOW_ERROR, 0));
}

/* Appends the sums of all the sets, or nothing if one of them has none. */
static bool write_sums(Bytes *out, const SumQuantiser *quantiser, const VectorSet *sets, int rows,
                       int summed)
{
    size_t start = out->size;

    for (int row = 0; row < rows; row++) {
        if (!encode_sums(quantiser, &sets[row], summed,
                         bytes_extend(out, sum_codes_size(summed)))) {
            out->size = start;
            return false;
        }
    }
    return true;
}

/* The vectors of the chunk that is being written. */
typedef struct ChunkVectors {
    size_t first_at;
    size_t count; /* of the sets so far */
    size_t repeats;
    uint16_t *words;
} ChunkVectors;

/* Repeats fill the set's places from the back, so that a scan finds the other vectors together. */
static void write_vectors(Bytes *out, CodeWriter *writer, const VectorSet *set, CodedSet *coded,
                          ChunkVectors *vectors)
{
    Axis *axis = &writer->axis;
    size_t size = coded_vector_size(axis->dimensions);
    size_t front = vectors->count;
    size_t back = vectors->count += set->count;

    for (int i = 0; i < set->count; i++) {
        size_t at = coded_vector_at(vectors->first_at, size, front);
        CodedVector *vector = (CodedVector *) (out->data + at);
        Encoded encoded = encode_vector(axis, set_vector(set, i), CODE_ZERO - 1, vector);
        const double *restrict codes = axis->codes;

        for (int k = 0, end = 4 * quad_count(axis->dimensions); k < end; k++)
            vector->codes[k] = (uint8_t) ((int) codes[k] + CODE_ZERO);
        note_vector(coded, &encoded, vector->step, axis->dimensions);
        if (vocabulary_enter(writer->vocabulary, out, at, size, &vectors->words[front])) {
            vectors->words[--back] = vectors->words[front];
            memmove(out->data + coded_vector_at(vectors->first_at, size, back), vector, size);
            vectors->repeats++;
        } else {
            front++;
        }
        host_check_interrupts();
    }
}

void code_chunk_encode(Bytes *out, CodeWriter *writer, const VectorSet *sets, int rows)
{
    int dimensions = writer->axis.dimensions;
    CodeChunk chunk = {.rows = rows, .dimensions = dimensions, .axis_at = writer->axis_at};
    size_t start = out->size;
    size_t count = 0;

    for (int row = 0; row < rows; row++)
        count += sets[row].count;
    bytes_extend(out, sizeof(chunk));
    if (count >= (size_t) LEAST_VECTORS_FOR_SUMS * rows &&
        write_sums(out, &writer->sums, sets, rows, summed_dimensions(dimensions)))
        chunk.summed = summed_dimensions(dimensions);

    ChunkVectors vectors = {.first_at = start + code_chunk_vectors_at(&chunk),
                            .words = host_alloc(sizeof(uint16_t) * count)};

    bytes_extend(out, coded_vector_at(vectors.first_at, coded_vector_size(dimensions), count) -
                          out->size);
    for (int row = 0; row < rows; row++) {
        CodedSet *set = (CodedSet *) (out->data + start + code_chunk_sets_at(&chunk)) + row;

        *set = (CodedSet){.count = sets[row].count, .least_norm = FLT_MAX};
        write_vectors(out, writer, &sets[row], set, &vectors);
    }
    if (vectors.repeats * VECTORS_PER_REPEAT >= count) {
        chunk.words_at = out->size;
        bytes_append(out, vectors.words, sizeof(uint16_t) * count);
    }
    memcpy(out->data + start, &chunk, sizeof(chunk));
    bytes_align(out, sizeof(double));
    host_free(vectors.words);
}
