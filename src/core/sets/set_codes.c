#include "core/sets/set_codes.h"

#include "core/base/host.h"
#include "core/sets/set_groups.h"

/* The sums of smaller sets would add too much to the size of the index. */
#define LEAST_VECTORS_FOR_SUMS 12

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

bool sum_as_floats(const VectorSet *set, int count, float *sum)
{
    double sums[MAX_DIMENSIONS];
    bool fits = set_sums(set, set->dimensions, sums) <= FLT_MAX;

    for (int k = 0; k < count; k++)
        sum[k] = fits && k < set->dimensions ? (float) sums[k] : 0;
    return fits;
}

void code_chunk_encode(Bytes *out, Axis *axis, size_t axis_at, const VectorSet *sets, int rows)
{
    CodeChunk chunk = {.rows = rows, .dimensions = axis->dimensions, .axis_at = axis_at};
    size_t size = coded_vector_size(axis->dimensions);
    size_t sets_at = out->size + sizeof(chunk);
    size_t vectors = 0;

    for (int row = 0; row < rows; row++)
        vectors += sets[row].count;
    if (vectors >= (size_t) LEAST_VECTORS_FOR_SUMS * rows)
        chunk.summed = min_int(axis->dimensions, MAX_SUMMED_DIMENSIONS);

    size_t sums_at = out->size + code_chunk_sums_at(&chunk);
    size_t first_at = out->size + code_chunk_vectors_at(&chunk);

    bytes_append(out, &chunk, sizeof(chunk));
    bytes_extend(out, coded_vector_at(first_at, size, vectors) - sets_at);
    vectors = 0;
    for (int row = 0; row < rows; row++) {
        CodedSet *set = (CodedSet *) (out->data + sets_at) + row;

        *set = (CodedSet){.count = sets[row].count, .least_norm = FLT_MAX};
        if (chunk.summed > 0 &&
            !sum_as_floats(&sets[row], chunk.summed,
                           (float *) (out->data + sums_at) + (size_t) row * chunk.summed))
            set->largest_norm = INFINITY;
        for (int i = 0; i < sets[row].count; i++) {
            CodedVector *vector =
                (CodedVector *) (out->data + coded_vector_at(first_at, size, vectors++));
            Encoded encoded = encode_vector(axis, set_vector(&sets[row], i), CODE_ZERO - 1, vector);
            const double *restrict codes = axis->codes;

            for (int k = 0, end = 4 * quad_count(axis->dimensions); k < end; k++)
                vector->codes[k] = (uint8_t) ((int) codes[k] + CODE_ZERO);
            note_vector(set, &encoded, vector->step, axis->dimensions);
            host_check_interrupts();
        }
    }
    bytes_align(out, sizeof(double));
}
