#include "core/base/host.h"
#include "core/tiles/tiles.h"

/* Fills the least value of each dimension, and returns the widest range of any dimension. */
static double find_corner(const double *values, size_t vectors, int dimensions, double *corner)
{
    double *far = host_alloc(sizeof(double) * dimensions);
    double range = 0;

    for (int k = 0; k < dimensions; k++)
        corner[k] = far[k] = vectors ? values[k] : 0;
    for (const double *vector = values; vector < values + vectors * dimensions;
         vector += dimensions) {
        for (int k = 0; k < dimensions; k++) {
            corner[k] = min_double(vector[k], corner[k]);
            far[k] = max_double(vector[k], far[k]);
        }
    }
    for (int k = 0; k < dimensions; k++)
        range = max_double(range, far[k] - corner[k]);
    host_free(far);
    return range;
}

/*
 * Prefers a power of two if that quantises every value exactly, as it often does for counts and
 * grid coordinates.
 */
static double choose_step(const double *values, size_t vectors, int dimensions,
                          const double *corner, double range)
{
    int exponent;

    if (range < DBL_MIN / DBL_EPSILON)
        return 1;

    double mantissa = frexp(range / MAX_CODE, &exponent);
    double power = ldexp(1, exponent - (mantissa == 0.5));

    for (size_t i = 0; i < vectors; i++) {
        for (int k = 0; k < dimensions; k++) {
            double steps = (values[i * dimensions + k] - corner[k]) / power;

            if (steps != (int) steps)
                return range / MAX_CODE;
        }
    }
    return power;
}

/*
 * Writes the codes of one set, and raises the chunk's errors to cover it. The scan's slack allows
 * for the rounding of the errors themselves.
 */
static void encode_set(TileChunk *chunk, const double *corner, const double *values, int count,
                       uint8_t *codes)
{
    size_t vector_bytes = tile_codes_size(1, chunk->dimensions);
    double per_step = 1 / chunk->step;
    double error[GROUNDS] = {};
    double halved_error = 0;

    if (count == 0)
        return;
    for (int i = 0; i < chunk->vectors; i++, codes += vector_bytes) {
        const double *vector = values + (size_t) min_int(i, count - 1) * chunk->dimensions;
        double squares = 0;
        double absolutes = 0;
        double halved_squares = 0;

        for (int k = 0; k < chunk->dimensions; k++) {
            double steps = (vector[k] - corner[k]) * per_step;
            int code = (int) (steps + 0.5); /* NOLINT(bugprone-incorrect-roundings): not negative */
            double halved = code + code % 2 - 0.5;

            assert(code >= 0 && code <= MAX_CODE);
            codes[k / 2 * TILE_PAIR_BYTES + k % 2] = code;
            squares += (steps - code) * (steps - code);
            absolutes += fabs(steps - code);
            halved_squares += (steps - halved) * (steps - halved);
        }
        if (i < count) {
            error[GROUND_L2] += sqrt(squares);
            error[GROUND_L1] += absolutes;
            halved_error += sqrt(halved_squares);
        }
    }
    for (int ground = 0; ground < GROUNDS; ground++)
        chunk->error[ground] = (float) max_double(chunk->error[ground], error[ground] / count);
    chunk->halved_error = (float) max_double(chunk->halved_error, halved_error / count);
}

void tile_chunk_encode(Bytes *out, const double *values, const int *counts, int rows,
                       int dimensions)
{
    TileChunk chunk = {.rows = rows, .fewest_vectors = UINT16_MAX, .dimensions = dimensions};
    double *corner = host_alloc(sizeof(double) * dimensions);
    size_t vectors = 0;

    assert(rows > 0 && rows <= UINT16_MAX);
    assert(out->size % sizeof(double) == 0);
    for (int i = 0; i < rows; i++) {
        chunk.vectors = max_int(chunk.vectors, counts[i]);
        chunk.fewest_vectors = min_int(chunk.fewest_vectors, counts[i]);
        vectors += counts[i];
    }
    chunk.step = choose_step(values, vectors, dimensions, corner,
                             find_corner(values, vectors, dimensions, corner));

    size_t chunk_at = out->size;
    size_t size = tile_size(&chunk);

    bytes_extend(out, sizeof(chunk));
    bytes_append(out, corner, sizeof(double) * dimensions);
    bytes_align(out, TILE_PAIR_BYTES);
    for (int first = 0; first < rows; first += TILE_ROWS) {
        size_t tile_at = out->size;

        place_tiles(&tile_at, size, 1);
        bytes_extend(out, tile_at + size - out->size);

        uint8_t *tile = (uint8_t *) out->data + tile_at;

        for (int row = 0; row < min_int(rows - first, TILE_ROWS); row++) {
            int count = counts[first + row];

            if (has_counts(&chunk))
                ((uint16_t *) (tile + size))[row - TILE_ROWS] = count;
            encode_set(&chunk, corner, values, count, tile + 2 * row);
            values += (size_t) count * dimensions;
        }
    }
    memcpy(out->data + chunk_at, &chunk, sizeof(chunk));
    host_free(corner);
    host_check_interrupts();
}
