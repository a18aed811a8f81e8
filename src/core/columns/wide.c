/* Writing the summary of a segment of long feature vectors. */
#include "core/columns/wide.h"

#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/columns/packed.h"

#define SAMPLE 48

/*
 * The usual range ends at Tukey's fences, this many interquartile ranges beyond the quartiles, or
 * at the extremes of the sample if those are nearer.
 */
#define FENCE 1.5

static void fit_cells(const Record *records, const ColumnShape *shape, int dimension, double *start,
                      double *per_unit)
{
    int sampled = min_int((int) shape->rows, SAMPLE);
    double values[SAMPLE + MAX_LANES];
    double sorted[SAMPLE + MAX_LANES];
    int count = 0;

    for (int i = 0; i < sampled; i++) {
        values[count] =
            record_value(&records[(size_t) i * shape->rows / sampled], dimension, shape->is_single);
        count += is_finite(values[count]);
    }
    for (int i = count; i < padded(count); i++)
        values[i] = INFINITY;
    *start = 0;
    *per_unit = 1;
    if (count == 0)
        return;
    kernels.sort_doubles(values, count, sorted);

    double lower = sorted[count / 4];
    double upper = sorted[count - 1 - count / 4];
    double reach = upper > lower ? FENCE * (upper - lower) : INFINITY;
    double width =
        min_double(sorted[count - 1], upper + reach) - max_double(sorted[0], lower - reach);

    *start = max_double(sorted[0], lower - reach);
    if (width > 0x1p-500 && width < 0x1p500)
        *per_unit = USUAL_CELLS / width;
}

void wide_encode(Bytes *out, const Record *records, const ColumnShape *shape)
{
    size_t size = wide_row_size(shape->dimensions);
    double *cells = bytes_extend(out, wide_codes_at(shape->dimensions) + size * shape->rows);
    uint8_t *codes =
        memset((char *) cells + wide_codes_at(shape->dimensions), MISSING_CODE, size * shape->rows);

    for (int k = 0; k < shape->dimensions; k++)
        fit_cells(records, shape, k, &cells[k], &cells[size + k]);
    for (uint32_t row = 0; row < shape->rows; row++) {
        Point point = record_point(&records[row], shape);
        double unpacked[MAX_DIMENSIONS];

        if (is_packed(&records[row], shape->is_single)) {
            unpack_values(&records[row], unpacked);
            point.values = unpacked;
        }
        kernels.even_cells(&point, cells, cells + size, codes + size * row);
        host_check_interrupts();
    }
}
