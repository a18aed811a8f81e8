#include "core/host.h"
#include "core/tiles.h"

#define MAX_CODE 255

/* Returns the widest range of any dimension. */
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

/* Counts and grid coordinates are coded without any error if the step is a power of two. */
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

static void encode_set(const TileChunk *chunk, const double *corner, const double *values,
                       int count, uint8_t *codes, double *error)
{
    size_t vector_bytes = tile_size(1, chunk->dimensions) - sizeof(Tile);
    double per_step = 1 / chunk->step;

    error[GROUND_L2] = error[GROUND_L1] = 0;
    for (int i = 0; count > 0 && i < chunk->vectors; i++, codes += vector_bytes) {
        const double *vector = values + (size_t) min_int(i, count - 1) * chunk->dimensions;
        double squares = 0;
        double absolutes = 0;

        for (int k = 0; k < chunk->dimensions; k++) {
            double steps = (vector[k] - corner[k]) * per_step;
            int code = (int) (steps + 0.5); /* NOLINT(bugprone-incorrect-roundings): not negative */

            codes[k / 2 * TILE_ROWS * 2 + k % 2] = code;
            squares += (steps - code) * (steps - code);
            absolutes += fabs(steps - code);
        }
        if (i < count) {
            error[GROUND_L2] += sqrt(squares);
            error[GROUND_L1] += absolutes;
        }
    }
}

void tile_chunk_encode(Bytes *out, const double *values, const int *counts, int rows,
                       int dimensions)
{
    TileChunk chunk = {.rows = rows, .dimensions = dimensions};
    double *corner = host_alloc(sizeof(double) * (dimensions + (size_t) GROUNDS * rows));
    double *errors = corner + dimensions;
    size_t vectors = 0;

    for (int i = 0; i < rows; i++) {
        chunk.vectors = max_int(chunk.vectors, counts[i]);
        vectors += counts[i];
    }
    chunk.step = choose_step(values, vectors, dimensions, corner,
                             find_corner(values, vectors, dimensions, corner));

    size_t chunk_at = out->size;
    size_t size = tile_size(chunk.vectors, dimensions);

    bytes_extend(out, sizeof(chunk));
    bytes_append(out, corner, sizeof(double) * dimensions);
    bytes_align(out, TILE_ROWS * 2);

    char *tiles = bytes_extend(out, size * ((rows + TILE_ROWS - 1) / TILE_ROWS));

    for (int i = 0; i < rows; values += (size_t) counts[i++] * dimensions) {
        Tile *tile = (Tile *) (tiles + i / TILE_ROWS * size);
        double *error = errors + GROUNDS * i;

        tile->count[i % TILE_ROWS] = counts[i];
        encode_set(&chunk, corner, values, counts[i], tile->codes + i % TILE_ROWS * 2, error);
        for (int ground = 0; ground < GROUNDS; ground++)
            chunk.error_unit[ground] =
                (float) max_double(chunk.error_unit[ground], error[ground] / (MAX_CODE - 2));
    }
    for (int i = 0; i < rows; i++) {
        Tile *tile = (Tile *) (tiles + i / TILE_ROWS * size);

        /* Errors too small for a normal float are within the slack of the scan. */
        for (int ground = 0; ground < GROUNDS; ground++)
            if (chunk.error_unit[ground] >= FLT_MIN)
                tile->error[ground][i % TILE_ROWS] =
                    (int) (errors[GROUNDS * i + ground] / chunk.error_unit[ground]) + 1;
    }
    memcpy(out->data + chunk_at, &chunk, sizeof(chunk));
    host_free(corner);
    host_check_interrupts();
}
