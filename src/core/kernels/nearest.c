/*
 * The nearest-vector bound on a set as it is stored, without quantisation. It works on floats, so
 * that the set needs no conversion. Each 64-bit lane holds two dimensions of one query vector.
 */
#include "core/base/host.h"
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

/* This many of the set's vectors share each load of the query. */
#define GROUP 4

/* This factor covers the rounding of a sum of MAX_DIMENSIONS floats. */
#define SINGLE_SLACK (1 - 0x1p-12)

typedef uint64_t LaneWords __attribute__((vector_size(REGISTER_BYTES)));
typedef int EvenLanes __attribute__((vector_size(LANES * 4)));

/* Broadcasts `count` floats, which is 1 or 2, to every pair of lanes. */
ALWAYS_INLINE Singles repeat_floats(const PackedFloat *values, int count)
{
    int64_t bits = 0;

    memcpy(&bits, values, sizeof(float) * count);
    return (Singles) (bits - (LaneBits){});
}

ALWAYS_INLINE void add_terms(Singles *sums, int group, const float *query,
                             const PackedFloat *values, int count, int dimensions, Ground ground)
{
    UNROLLED
    for (int i = 0; i < group; i++) {
        Singles difference =
            *(const StoredSingles *) query - repeat_floats(values + (size_t) i * dimensions, count);

        sums[i] += ground == GROUND_L2 ? difference * difference : singles_abs(difference);
    }
}

/* Only the even lanes of `least` count. */
ALWAYS_INLINE Singles least_of_group(const float *query, const PackedFloat *vectors, int group,
                                     int dimensions, Ground ground, Singles least)
{
    Singles sums[GROUP] = {};
    int k = 0;

    for (; k + 2 <= dimensions; k += 2, query += 2 * MAX_LANES)
        add_terms(sums, group, query, vectors + k, 2, dimensions, ground);
    if (k < dimensions)
        add_terms(sums, group, query, vectors + k, 1, dimensions, ground);
    UNROLLED
    for (int i = 0; i < group; i++)
        least = singles_min(sums[i] + (Singles) ((LaneWords) sums[i] >> 32), least);
    return least;
}

/*
 * For a register of query vectors, returns lower bounds of their distances to the nearest vector of
 * the set.
 */
ALWAYS_INLINE Lanes nearest_vectors(const SetQuery *query, int first, const VectorSet *set,
                                    Ground ground)
{
    int dimensions = query->set.dimensions;
    const float *pairs = query->pairs + query_pairs_at(first, dimensions);
    Singles least = singles_of(FLT_MAX);

    if (set->count < GROUP)
        for (int i = 0; i < set->count; i++)
            least = least_of_group(pairs, set_vector(set, i), 1, dimensions, ground, least);
    else
        for (int i = 0; i < set->count; i += GROUP)
            least = least_of_group(pairs, set_vector(set, min_int(i, set->count - GROUP)), GROUP,
                                   dimensions, ground, least);

    EvenLanes even = __builtin_convertvector((LaneBits) least, EvenLanes);
    Lanes sums = lanes_load_floats((const PackedFloat *) &even);

    /* A subnormal float may have been rounded up by a large factor, so subtract FLT_MIN. */
    sums -= lanes_min(sums, lanes_of(FLT_MIN));
    return ground == GROUND_L2 ? lanes_sqrt(sums) : sums;
}

double KERNEL(nearest_vector_bound)(const SetQuery *query, const VectorSet *set, double cutoff)
{
    int count = query->set.count;
    int blanks = max_int(set->count - count, 0);
    double bound = 0;

    /* The lane after the query's vectors holds the origin, which stands for all its blanks. */
    for (int first = 0; first < count + (blanks > 0) && bound <= cutoff; first += LANES) {
        Lanes nearest = query->ground == GROUND_L2 ? nearest_vectors(query, first, set, GROUND_L2)
                                                   : nearest_vectors(query, first, set, GROUND_L1);

        if (set->count < count)
            nearest = lanes_min(nearest, lanes_load(query->norms + first));
        nearest *= lanes_select(
            lanes_before(first, count), lanes_of(1),
            lanes_select(lanes_before(first, count + 1), lanes_of(blanks), lanes_of(0)));

        bound += lanes_sum(nearest) * SINGLE_SLACK;
        if (first > 0)
            host_check_interrupts();
    }
    return bound;
}
