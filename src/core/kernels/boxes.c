/* The box of least total cost: Kadane's scan along z, with one range of y in each lane. */
#include "core/host.h"
#include "core/kernels/kernels.h"
#include "core/kernels/lanes.h"

/* Fills the slab between two x, and returns the sum of its negative lines: no box in it costs less.
 */
ALWAYS_INLINE double cut_slab(const BoxSearch *search, int first_x, int last_x)
{
    size_t stride = box_search_stride(search);
    size_t plane = stride * search->size[2];
    const double *low = search->sums + first_x * plane;
    const double *high = search->sums + (last_x + 1) * plane;
    Lanes negative = lanes_of(0);
    double bound = 0;

    for (size_t line = 0; line < plane; line += stride) {
        for (size_t at = line; at < line + search->size[1]; at += LANES) {
            Lanes before = lanes_load(high + at) - lanes_load(low + at);
            Lanes after = lanes_load(high + at + 1) - lanes_load(low + at + 1);

            negative += lanes_min(after - before, lanes_of(0));
        }
    }
    for (int lane = 0; lane < LANES; lane++)
        bound += negative[lane];
    for (size_t at = 0; bound < search->least && at < plane; at += LANES)
        lanes_store(search->slab + at, lanes_load(high + at) - lanes_load(low + at));
    return bound;
}

/* The same scan for one lane, noting where the box starts and ends. */
static void locate_box(BoxSearch *search, int first_x, int last_x, int first_y, int last_y)
{
    const double *line = search->slab;
    double running = 0;

    for (int z = 0, first_z = 0; z < search->size[2]; z++, line += box_search_stride(search)) {
        if (running >= 0) {
            running = 0;
            first_z = z;
        }
        running += line[last_y + 1] - line[first_y];
        if (running < search->least) {
            search->least = running;
            search->box = (Box){{first_x, first_y, first_z}, {last_x, last_y, z}};
        }
    }
}

ALWAYS_INLINE void search_slab(BoxSearch *search, int first_x, int last_x)
{
    size_t stride = box_search_stride(search);

    for (int first_y = 0; first_y < search->size[1]; first_y++) {
        for (int last_y = first_y; last_y < search->size[1]; last_y += LANES) {
            const double *line = search->slab;
            Lanes running = lanes_of(0);
            Lanes least = lanes_of(0);

            for (int z = 0; z < search->size[2]; z++, line += stride) {
                running = lanes_min(running, lanes_of(0)) +
                          (lanes_load(line + last_y + 1) - line[first_y]);
                least = lanes_min(running, least);
            }
            if (mask_bits(lanes_less(least, lanes_of(search->least))))
                locate_box(search, first_x, last_x, first_y,
                           last_y +
                               __builtin_ctz(mask_bits(lanes_equal(least, lanes_least(least)))));
        }
    }
}

void KERNEL(cheapest_box)(BoxSearch *search)
{
    /* Thick slabs first: they soon give a box good enough to rule out the thin ones. */
    for (int thickness = search->size[0]; thickness > 0; thickness--) {
        for (int first_x = 0; first_x + thickness <= search->size[0]; first_x++)
            if (cut_slab(search, first_x, first_x + thickness - 1) < search->least)
                search_slab(search, first_x, first_x + thickness - 1);
        host_check_interrupts();
    }
}
