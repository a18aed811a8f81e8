/* From the approximate costs of a block (core/codes/cost_block.h) to bounds, and to exact costs. */
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

/* The least that the exact costs can be. */
ALWAYS_INLINE Singles lowered(const CostBlock *block, Singles costs, int lane)
{
    Singles errors = load_singles(block->errors + lane);

    if (block->ground == GROUND_DOT)
        return singles_max(costs - errors, singles_of(-INFINITY));
    costs = singles_min(costs, singles_of(FLT_MAX));
    if (block->ground == GROUND_L2)
        costs = rough_sqrt(singles_max(costs, singles_of(FLT_MIN)));
    return singles_max(costs * BLOCK_SLACK - errors, (Singles){});
}

void KERNEL(lane_minima)(const CostBlock *block, float *least)
{
    for (int lane = 0; lane < block->lanes; lane += INT_LANES)
        *(StoredSingles *) (least + lane) = lowered(block, load_singles(block->least + lane), lane);
}

/*
 * Returns the least of floats that are not negative. In the upper half of a double such floats keep
 * their order, so the minimum of doubles finds it.
 */
ALWAYS_INLINE float least_single(Singles x)
{
    return ((Singles) lanes_least((Lanes) singles_min(x, (Singles) ((LaneBits) x << 32))))[1];
}

void KERNEL(vector_minima)(const CostBlock *block, const float *lane_least, float *least,
                           float *reduced)
{
    assert(block->ground != GROUND_DOT);
    for (int i = 0; i < block->vectors; i++) {
        Singles own = singles_of(least[i]);
        Singles above = singles_of(reduced[i]);

        for (int lane = 0; lane < block->lanes; lane += INT_LANES) {
            Singles costs =
                lowered(block, load_singles(block->costs + (size_t) i * BLOCK_LANES + lane), lane);

            own = singles_min(costs, own);
            above = singles_min(costs - load_singles(lane_least + lane), above);
        }
        least[i] = least_single(own);
        reduced[i] = least_single(singles_max(above, (Singles){}));
    }
}

double KERNEL(total_costs)(const float *costs, int count, double cap, bool takes_maximum)
{
    double per_cap = min_double(1 / cap, DBL_MAX);
    Lanes total = lanes_of(0);

    for (int i = 0; i < count; i += LANES) {
        Lanes x = lanes_load_floats(costs + i);

        if (cap < INFINITY)
            x = 1 - lanes_min(x * per_cap, lanes_of(1));
        x = lanes_select(lanes_before(i, count), x, lanes_of(0));
        total = takes_maximum ? lanes_min(-x, total) : total + x;
    }
    return takes_maximum ? -lanes_least(total)[0] : lanes_sum(total);
}

int KERNEL(find_candidates)(const CostBlock *block, const float *limits, uint32_t *lanes)
{
    int count = 0;

    for (int i = 0; i < block->vectors; i++) {
        uint32_t cleared = 0;

        for (int lane = 0; lane < block->lanes; lane += INT_LANES)
            cleared |= ints_true_bits(load_singles(block->costs + (size_t) i * BLOCK_LANES + lane) >
                                      load_singles(limits + lane))
                       << lane;
        lanes[i] = ~cleared & (UINT32_MAX >> (BLOCK_LANES - block->lanes));
        count += __builtin_popcount(lanes[i]);
    }
    return count;
}

float KERNEL(largest_magnitude)(const PackedFloat *values, size_t count)
{
    int32_t largest = 0;
    float result;

    /* The compiler turns a maximum of integers into SIMD, but not one of floats. */
    for (size_t i = 0; i < count; i++) {
        int32_t bits;

        memcpy(&bits, values + i, sizeof(bits));
        largest = max_int(bits & INT32_MAX, largest);
    }
    memcpy(&result, &largest, sizeof(result));
    return result;
}

ALWAYS_INLINE Lanes pair_term(Lanes a, Lanes b, Ground ground)
{
    return ground == GROUND_DOT  ? -a * b
           : ground == GROUND_L2 ? (a - b) * (a - b)
                                 : lanes_abs(a - b);
}

/* There are always MAX_LANES partial sums, so the result does not depend on the register width. */
ALWAYS_INLINE double pair_cost_by(const PackedFloat *a, const PackedFloat *b, int dimensions,
                                  Ground ground)
{
    Lanes sums[MAX_LANES / LANES] = {};
    double parts[MAX_LANES];
    double total = 0;
    int k = 0;

    for (; k + MAX_LANES <= dimensions; k += MAX_LANES) {
        UNROLLED
        for (int r = 0; r < MAX_LANES / LANES; r++)
            sums[r] += pair_term(lanes_load_floats(a + k + r * LANES),
                                 lanes_load_floats(b + k + r * LANES), ground);
    }
    for (; k < dimensions; k++)
        total += pair_term(lanes_of(a[k]), lanes_of(b[k]), ground)[0];
    memcpy(parts, sums, sizeof(parts));
    total += ((parts[0] + parts[4]) + (parts[2] + parts[6])) +
             ((parts[1] + parts[5]) + (parts[3] + parts[7]));
    return ground == GROUND_L2 ? sqrt(total) : total;
}

double KERNEL(pair_cost)(const PackedFloat *a, const PackedFloat *b, int dimensions, Ground ground)
{
    return ground == GROUND_DOT  ? pair_cost_by(a, b, dimensions, GROUND_DOT)
           : ground == GROUND_L2 ? pair_cost_by(a, b, dimensions, GROUND_L2)
                                 : pair_cost_by(a, b, dimensions, GROUND_L1);
}
