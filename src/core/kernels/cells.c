/* Comparing a query with the zones and the cells of a VA-file, before its codes are scanned. */
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

void KERNEL(best_in_zones)(const uint8_t *zones, const uint8_t *codes, int dimensions,
                           uint8_t *rows, uint8_t *zone_distances)
{
    size_t size = (size_t) BLOCK_ROWS * dimensions;

    for (int row = 0; row < BLOCK_ROWS; row += REGISTER_BYTES) {
        Octets sum = {};

        for (size_t at = row; at < size; at += BLOCK_ROWS) {
            Octets code = codes[at / BLOCK_ROWS] - (Octets){};
            Octets up = octets_excess(*(const StoredOctets *) (zones + at), code);
            Octets down = octets_excess(code, *(const StoredOctets *) (zones + size + at));

            *(StoredOctets *) (rows + at) = code + up - down;
            sum = octets_add_saturated(sum, (up | down) >> 2);
        }
        *(StoredOctets *) (zone_distances + row) = sum;
    }
}

ALWAYS_INLINE void measure(CellGaps *gaps, const Point *edges, double target, double scale,
                           bool is_scaled)
{
    double *restrict least = gaps->least;
    double *restrict most = gaps->most;
    int room = edges->dimensions / 2;
    int nearest = 0;

    for (int cell = 0, cells = gaps->cells; cell < cells; cell++) {
        double above = point_value(edges, cell) - target;
        double below = target - point_value(edges, room + cell);

        least[cell] = max_double(max_double(above, below), 0) / (is_scaled ? scale : 1);
        most[cell] = max_double(fabs(above), fabs(below)) / (is_scaled ? scale : 1);
        nearest += below > 0;
    }
    gaps->nearest = nearest;
}

void KERNEL(measure_cells)(CellGaps *gaps, Point edges, double target, double scale)
{
    if (scale == 1)
        measure(gaps, &edges, target, 1, false);
    else
        measure(gaps, &edges, target, scale, true);
}
