/*
 * Finds the box that most reduces the error of a cover sequence. For each slab, which is a range of
 * x, it runs Kadane's maximum-subarray algorithm along z, with one range of y in each lane. A
 * lane's value is VOXEL_WEIGHT times the change of the error, plus the length in z, so that the
 * shortest of the best boxes wins.
 */
#include "core/base/host.h"
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

#define LENGTH_BITS 8
#define VOXEL_WEIGHT (1 << LENGTH_BITS)
static_assert(MAX_RESOLUTION < VOXEL_WEIGHT, "a length must weigh less than one voxel");

ALWAYS_INLINE Ints load_ints(const int32_t *memory)
{
    return *(const StoredInts *) memory;
}

/* Prefix sums over x of the voxels' weighted changes of the error, laid out as [x][z][y]. */
typedef struct Sums {
    size_t stride;
    size_t plane;
    int32_t *of_lines;
    int32_t *of_strips; /* also summed over all smaller y */
    int32_t *slab;      /* `of_strips` for the current slab alone */
} Sums;

ALWAYS_INLINE void add_up(const BoxSearch *search, const Sums *sums)
{
    memset(sums->of_lines, 0, sizeof(int32_t) * sums->plane);
    memset(sums->of_strips, 0, sizeof(int32_t) * sums->plane);
    for (int x = 0; x < search->size[0]; x++) {
        for (int z = 0; z < search->size[2]; z++) {
            const uint8_t *states = search->states + x * search->steps[0] + z * search->steps[1];
            size_t at = x * sums->plane + z * sums->stride;
            int32_t carried = 0;

            for (int y = 0; y <= search->size[1]; y += INT_LANES, at += INT_LANES) {
                Ints state = octets_to_ints(states + y);
                Ints change = ((state == search->fixed_state) - (state == search->broken_state)) &
                              (INT_LANE_NUMBERS < search->size[1] - y);
                Ints line = load_ints(sums->of_lines + at) + change * VOXEL_WEIGHT;
                Ints strip = ints_running_sums(line) + carried;

                *(StoredInts *) (sums->of_lines + at + sums->plane) = line;
                *(StoredInts *) (sums->of_strips + at + sums->plane) = strip - line;
                carried = strip[INT_LANES - 1];
            }
        }
    }
}

/*
 * Returns a lower bound for every box of the slab: the sum of those lines along x whose own sum is
 * negative. Fills `shares` with the part of the bound that each y contributes.
 */
ALWAYS_INLINE int slab_bound(const BoxSearch *search, const Sums *sums, int first_x, int last_x,
                             int32_t *shares)
{
    const int32_t *low = sums->of_lines + first_x * sums->plane;
    const int32_t *high = sums->of_lines + (last_x + 1) * sums->plane;
    Ints total = {};

    for (int y = 0; y < search->size[1]; y += INT_LANES) {
        Ints negative = {};

        for (size_t at = y; at < sums->plane; at += sums->stride)
            negative += ints_min(load_ints(high + at) - load_ints(low + at), (Ints){});
        *(StoredInts *) (shares + y) = negative;
        total += negative;
    }
    return ints_sum(total);
}

/*
 * Returns whether a box with this bound could beat the best so far. An equal change wins only by a
 * smaller volume, which is impossible if the best box fixes every voxel in it.
 */
ALWAYS_INLINE bool may_win(const BoxSearch *search, int bound)
{
    return bound < (search->change + (search->volume > -search->change)) * VOXEL_WEIGHT;
}

/* Repeats the scan for one range of y, to find where the box starts and ends in z. */
static void locate_box(BoxSearch *search, const Sums *sums, Box box)
{
    int area = (box.upper[0] - box.lower[0] + 1) * (box.upper[1] - box.lower[1] + 1);
    const int32_t *line = sums->slab;
    int running = 0;

    for (int z = 0; z < search->size[2]; z++, line += sums->stride) {
        box.lower[2] = running < 0 ? box.lower[2] : z;
        box.upper[2] = z;
        running = min_int(running, 0) + line[box.upper[1] + 1] - line[box.lower[1]] + 1;

        int change = running >> LENGTH_BITS;
        int volume = area * (running & (VOXEL_WEIGHT - 1));

        if (change < search->change || (change == search->change && volume < search->volume)) {
            search->change = change;
            search->volume = volume;
            search->box = box;
        }
    }
}

/* Tries the ranges of y that start at `first_y` and end at `last_y` plus the lane's number. */
ALWAYS_INLINE void search_ranges(BoxSearch *search, const Sums *sums, int first_x, int last_x,
                                 int first_y, int last_y)
{
    Ints running = {};
    Ints least = {};

    for (const int32_t *line = sums->slab; line < sums->slab + sums->plane; line += sums->stride) {
        running = ints_min(running, (Ints){}) + (load_ints(line + last_y + 1) - line[first_y] + 1);
        least = ints_min(running, least);
    }

    Ints change = least >> LENGTH_BITS;
    Ints volume = (least & (VOXEL_WEIGHT - 1)) * (INT_LANE_NUMBERS + (last_y - first_y + 1)) *
                  (last_x - first_x + 1);
    unsigned wins = ints_true_bits((change + (volume < search->volume) < search->change) &
                                   (INT_LANE_NUMBERS < search->size[1] - last_y));

    if (!wins)
        return;

    int best = __builtin_ctz(wins);

    for (; wins; wins &= wins - 1) {
        int lane = __builtin_ctz(wins);

        if (change[lane] - (volume[lane] < volume[best]) < change[best])
            best = lane;
    }
    locate_box(search, sums, (Box){.lower = {first_x, first_y}, .upper = {last_x, last_y + best}});
}

ALWAYS_INLINE void search_slab(BoxSearch *search, const Sums *sums, int first_x, int last_x)
{
    int32_t shares[MAX_RESOLUTION];
    int bound = slab_bound(search, sums, first_x, last_x, shares);
    const int32_t *low = sums->of_strips + first_x * sums->plane;
    const int32_t *high = sums->of_strips + (last_x + 1) * sums->plane;
    int earliest_end = -1;
    int reach = 0; /* the bound from first_y to earliest_end */

    if (!may_win(search, bound))
        return;
    for (size_t at = 0; at < sums->plane; at += INT_LANES)
        *(StoredInts *) (sums->slab + at) = load_ints(high + at) - load_ints(low + at);
    for (int first_y = 0; may_win(search, bound); first_y++) {
        while (!may_win(search, reach))
            reach += shares[++earliest_end];
        for (int last_y = earliest_end; last_y < search->size[1]; last_y += INT_LANES)
            search_ranges(search, sums, first_x, last_x, first_y, last_y);
        bound -= shares[first_y];
        reach -= shares[first_y];
    }
}

void KERNEL(best_box)(BoxSearch *search)
{
    Sums sums = {.stride = align_up(search->size[1] + 1, INT_LANES)};
    int32_t shares[MAX_RESOLUTION];
    /* Prefix sums of the single planes' bounds give a weaker bound of any slab in constant time. */
    int before[MAX_RESOLUTION + 1] = {};

    sums.plane = sums.stride * search->size[2];
    sums.slab = search->space;
    sums.of_lines = sums.slab + sums.plane;
    sums.of_strips = sums.of_lines + sums.plane * (search->size[0] + 1);
    add_up(search, &sums);
    for (int x = 0; x < search->size[0]; x++)
        before[x + 1] = before[x] + slab_bound(search, &sums, x, x, shares);

    /* Thick slabs first: they soon give a box good enough to rule out the thin ones. */
    for (int thickness = search->size[0]; thickness > 0; thickness--) {
        for (int first_x = 0; first_x + thickness <= search->size[0]; first_x++)
            if (may_win(search, before[first_x + thickness] - before[first_x]))
                search_slab(search, &sums, first_x, first_x + thickness - 1);
        host_check_interrupts();
    }
}
