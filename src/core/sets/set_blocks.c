#include "core/sets/set_blocks.h"

#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/sets/distinct.h"

/* Interrupts are checked after about this many coordinates of the set. */
#define VALUES_AT_ONCE 262144

/* A sum of products may overflow a float from here on. */
#define LARGEST_PRODUCT 1e38

void block_query_init(BlockQuery *query, const VectorSet *set, Ground ground, CappedMeasure capped)
{
    int lanes = query_blocks(set->count) * BLOCK_LANES;

    *query = (BlockQuery){
        .set = *set,
        .ground = ground,
        .capped = capped,
        .count = set->count,
        .magnitudes = host_alloc((sizeof(double) + sizeof(float) * set->dimensions) * lanes)};
    query->blocks = (float *) (query->magnitudes + lanes);
    for (int i = 0; i < lanes; i++) {
        const PackedFloat *vector = set_vector(set, min_int(i, set->count - 1));
        float *lane =
            query->blocks + (size_t) (i & -BLOCK_LANES) * set->dimensions + i % BLOCK_LANES;

        for (int k = 0; k < set->dimensions; k++)
            lane[(size_t) k * BLOCK_LANES] = vector[k];
        query->magnitudes[i] = 0;
        for (int k = 0; ground == GROUND_DOT && k < set->dimensions; k++)
            query->magnitudes[i] += fabsf(vector[k]);
    }
}

void block_query_free(BlockQuery *query)
{
    host_free(query->magnitudes);
}

const BlockQuery *block_query_without_repeats(const BlockQuery *query)
{
    VectorSet set = query->set;
    int *copies = host_alloc((sizeof(int) + sizeof(float) * set.dimensions) * set.count);
    float *values = (float *) (copies + set.count);

    set.count = distinct_vectors(&query->set, values, copies);
    set.values = values;
    if (set.count == query->count) {
        host_free(copies);
        return query;
    }

    BlockQuery *distinct = host_alloc(sizeof(BlockQuery));

    block_query_init(distinct, &set, query->ground, query->capped);
    distinct->count = query->count;
    distinct->copies = copies;
    return distinct;
}

/* Sums of squares and of absolute values have a relative error, except where they underflow. */
static void set_float_errors(const BlockQuery *query, int number, const VectorSet *set,
                             CostBlock *block)
{
    double underflow = 2.0 * set->dimensions * FLT_MIN;

    if (query->ground != GROUND_DOT) {
        float error = (float) (query->ground == GROUND_L2 ? sqrt(underflow) : underflow);

        for (int lane = 0; lane < BLOCK_LANES; lane++)
            block->errors[lane] = error;
        return;
    }

    double largest = kernels.largest_magnitude(set->values, (size_t) set->count * set->dimensions);

    for (int lane = 0; lane < BLOCK_LANES; lane++) {
        double most = query->magnitudes[number * BLOCK_LANES + lane] * largest;

        block->errors[lane] = most < LARGEST_PRODUCT
                                  ? (float) (most * (set->dimensions + 4) * FLT_EPSILON + underflow)
                                  : INFINITY;
    }
}

void add_float_costs(const BlockQuery *query, int number, const VectorSet *set, CostBlock *block)
{
    const float *lanes = query->blocks + (size_t) number * BLOCK_LANES * set->dimensions;
    int at_once = VALUES_AT_ONCE / set->dimensions;

    assert(set->dimensions == query->set.dimensions);
    for (int first = 0; first < set->count; first += at_once) {
        VectorSet part = {.count = min_int(at_once, set->count - first),
                          .dimensions = set->dimensions,
                          .values = set_vector(set, first)};

        kernels.float_costs(lanes, &part, block);
        host_check_interrupts();
    }
    set_float_errors(query, number, set, block);
}

/* What the blocks so far have shown of a set. */
typedef struct Totals {
    const BlockQuery *query;
    const BlockSource *source;
    double of_query; /* with a cap, this is the overlap that those blocks allow */
    int query_vectors;
    /*
     * For each vector of the set, these hold its least cost and its least reduced cost, which is a
     * cost minus the least cost of the query's vector.
     */
    float *least;
    float *reduced;
} Totals;

static bool takes_maximum(const BlockQuery *query)
{
    return query->capped.measure && query->capped.measure->takes_maximum;
}

static double total_of(const BlockQuery *query, const float *costs, int count)
{
    return kernels.total_costs(costs, count, query->capped.cap, takes_maximum(query));
}

static double side_of(const BlockQuery *query, int count, double total)
{
    return query->capped.cap < INFINITY ? capped_side(count, total) : total;
}

double side_of_costs(const BlockQuery *query, const float *costs, int listed, int count)
{
    return side_of(query, count, total_of(query, costs, listed));
}

static void add_query_side(Totals *totals, int number, const float *least, int lanes)
{
    const BlockQuery *query = totals->query;
    float or_blank[BLOCK_LANES] = {};

    /* Against a smaller set, a query vector may stay unmatched at the cost of its norm. */
    if (!query->capped.measure && totals->source->count < query->set.count) {
        for (int lane = 0; lane < lanes; lane++)
            or_blank[lane] = (float) min_double(
                least[lane],
                max_double(query->norms[number * BLOCK_LANES + lane] * BLOCK_SLACK - FLT_MIN, 0));
        least = or_blank;
    }

    double total = total_of(query, least, lanes);

    totals->of_query =
        takes_maximum(query) ? max_double(totals->of_query, total) : totals->of_query + total;
    totals->query_vectors += lanes;
    for (int lane = 0; query->copies && !takes_maximum(query) && lane < lanes; lane++) {
        int repeats = query->copies[number * BLOCK_LANES + lane] - 1;

        if (repeats > 0)
            totals->of_query += repeats * total_of(query, (float[MAX_LANES]){least[lane]}, 1);
        totals->query_vectors += repeats;
    }
}

bool counts_value_side(const BlockQuery *query, int count)
{
    const ElementMeasure *measure = query->capped.measure;

    return measure ? measure->is_symmetric || measure->partners == ONE_PARTNER
                   : count <= query->set.count;
}

static double current_bound(const Totals *totals, bool has_value_side)
{
    const BlockQuery *query = totals->query;
    const ElementMeasure *measure = query->capped.measure;
    SideCosts sides = {.query_count = query->count,
                       .value_count = totals->source->count,
                       .of_query = side_of(query, totals->query_vectors, totals->of_query)};
    int surplus = sides.value_count - sides.query_count;

    if (has_value_side) {
        sides.of_value = side_of_costs(query, totals->least, sides.value_count, sides.value_count);
        /* Where all mass has to move, the least costs and the reduced ones add up, as prices do. */
        if (!measure || measure->partners == SHARED_MASS)
            sides.of_query += total_of(query, totals->reduced, sides.value_count) *
                              (measure ? (double) sides.query_count / sides.value_count : 1);
    }
    if (measure)
        return element_bound(measure, &sides);
    return safely_below(
        max_double(sides.of_query + max_int(surplus, 0) * totals->source->least_norm,
                   sides.of_value + query->norm_sums[max_int(-surplus, 0)]));
}

static double add_blocks(Totals *totals, CostBlock *block, double cutoff, Scratch *scratch)
{
    const BlockQuery *query = totals->query;
    int count = totals->source->count;
    int blocks = query_blocks(query->set.count);
    double bound = 0;

    for (int number = 0; number < blocks; number++) {
        float least[BLOCK_LANES];

        cost_block_begin(block, lanes_in_block(query->set.count, number));
        totals->source->fill(totals->source, number,
                             number == blocks - 1 ? cutoff - totals->of_query : INFINITY, block);
        kernels.lane_minima(block, least);
        add_query_side(totals, number, least, block->lanes);
        bound = current_bound(totals, false);
        /* Later blocks may lower a sum of inner products again. */
        if (bound > cutoff && query->ground != GROUND_DOT)
            return bound;
        if (!counts_value_side(query, count))
            continue;
        if (number == 0) {
            totals->least = SCRATCH_ARRAY(scratch, float, 2 * padded(count));
            totals->reduced = totals->least + padded(count);
            for (int i = 0; i < 2 * padded(count); i++)
                totals->least[i] = FLT_MAX;
        }
        kernels.vector_minima(block, least, totals->least, totals->reduced);
    }
    return totals->least ? current_bound(totals, true) : bound;
}

double bound_by_blocks(const BlockQuery *query, const BlockSource *source, double cutoff)
{
    Totals totals = {.query = query, .source = source};
    Scratch scratch;
    CostBlock block;

    if (query->set.count == 0 || source->count == 0)
        return current_bound(&totals, false);
    scratch_init(&scratch);
    block.ground = query->ground;
    block.costs = cost_block_space(&scratch, source->count);

    double bound = add_blocks(&totals, &block, cutoff, &scratch);

    scratch_release(&scratch);
    return bound;
}
