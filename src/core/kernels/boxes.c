/* The box of least total cost: Kadane's scan along z, with one range of y in each lane. */
#include "core/host.h"
#include "core/kernels/kernels.h"
#include "core/kernels/lanes.h"

/* The sum of the negative lines along x: no box of that extent in x costs less. `shares` gets
 * the part of each y. */
ALWAYS_INLINE double slab_bound(const BoxSearch *search, int first_x, int last_x, double *shares)
{
    size_t stride = box_search_stride(search);
    size_t plane = stride * search->size[2];
    const double *low = search->sums + first_x * plane;
    const double *high = search->sums + (last_x + 1) * plane;
    Lanes total = lanes_of(0);
    double bound = 0;

    for (int y = 0; y < search->size[1]; y += LANES) {
        Lanes negative = lanes_of(0);

        for (size_t at = y; at < plane; at += stride) {
            Lanes before = lanes_load(high + at) - lanes_load(low + at);
            Lanes after = lanes_load(high + at + 1) - lanes_load(low + at + 1);

            negative += lanes_min(after - before, lanes_of(0));
        }
        lanes_store(shares + y, negative);
        total += negative;
    }
    for (int lane = 0; lane < LANES; lane++)
        bound += total[lane];
    return bound;
}

ALWAYS_INLINE void cut_slab(const BoxSearch *search, int first_x, int last_x)
{
    size_t plane = box_search_stride(search) * search->size[2];
    const double *low = search->sums + first_x * plane;
    const double *high = search->sums + (last_x + 1) * plane;

    for (size_t at = 0; at < plane; at += LANES)
        lanes_store(search->slab + at, lanes_load(high + at) - lanes_load(low + at));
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

ALWAYS_INLINE void search_slab(BoxSearch *search, int first_x, int last_x, double *shares)
{
    size_t stride = box_search_stride(search);
    double bound = slab_bound(search, first_x, last_x, shares);
    int earliest_end = -1;
    double reach = 0; /* the bound from first_y to earliest_end */

    if (bound >= search->least)
        return;
    cut_slab(search, first_x, last_x);
    for (int first_y = 0; bound < search->least; first_y++) {
        while (reach >= search->least)
            reach += shares[++earliest_end];
        for (int last_y = earliest_end; last_y < search->size[1]; last_y += LANES) {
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
        bound -= shares[first_y];
        reach -= shares[first_y];
    }
}

void KERNEL(cheapest_box)(BoxSearch *search)
{
    /* The planes' own bounds add up to a weaker bound of a slab, which costs nothing. */
    double before[MAX_RESOLUTION + 1] = {0};
    double shares[MAX_RESOLUTION] = {0};

    for (int x = 0; x < search->size[0]; x++)
        before[x + 1] = before[x] + slab_bound(search, x, x, shares);

    /* Thick slabs first: they soon give a box good enough to rule out the thin ones. */
    for (int thickness = search->size[0]; thickness > 0; thickness--) {
        for (int first_x = 0; first_x + thickness <= search->size[0]; first_x++)
            if (before[first_x + thickness] - before[first_x] < search->least)
                search_slab(search, first_x, first_x + thickness - 1, shares);
        host_check_interrupts();
    }
}
