#include "core/sets/set_elements.h"

#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/sets/distinct.h"

typedef struct SetPair {
    ElementPair elements;
    const BlockQuery *query;
    const VectorSet *set;
} SetPair;

static double matching_cost(const ElementPair *elements, double cap, double cutoff)
{
    const SetPair *pair = (const SetPair *) elements;
    SetCosts costs = {.ground = pair->query->ground, .penalty = 0, .cap = cap};

    return set_distance(pair->set, &pair->query->set, &costs, cutoff);
}

/* The solver is quickest with the larger set as its rows, and equal rows as one. */
static double transport_cost(const ElementPair *elements, double cutoff)
{
    const SetPair *pair = (const SetPair *) elements;
    bool query_is_rows = elements->query_count > elements->value_count;
    const VectorSet *larger = query_is_rows ? &pair->query->set : pair->set;
    const VectorSet *columns = query_is_rows ? pair->set : &pair->query->set;
    Assignment problem;
    Scratch scratch;

    scratch_init(&scratch);

    float *values = SCRATCH_ARRAY(&scratch, float, (size_t) larger->count * larger->dimensions);
    int *copies = SCRATCH_ARRAY(&scratch, int, larger->count);
    VectorSet rows = {.count = distinct_vectors(larger, values, copies),
                      .dimensions = larger->dimensions,
                      .values = values};

    assignment_init(&problem, rows.count, columns->count, &scratch);
    for (int i = 0; i < rows.count; i++)
        assignment_add_row(&problem, copies[i]);
    kernels.ground_costs(&rows, NULL, columns, pair->query->ground, problem.cost, &scratch);

    double cost = kernels.solve_transport(&problem, cutoff, &scratch);

    scratch_release(&scratch);
    return cost;
}

/* For each lane, the greatest approximate cost that the nearest vector can have. */
static void set_limits(const CostBlock *block, float *limits)
{
    for (int lane = 0; lane < BLOCK_LANES; lane++) {
        float error = block->errors[lane];

        limits[lane] = block->ground == GROUND_DOT
                           ? block->least[lane] + 2 * error
                           : block->least[lane] * (1 / (BLOCK_SLACK * BLOCK_SLACK)) +
                                 2 * (block->ground == GROUND_L2 ? error * error : error);
    }
}

/*
 * Finds each lane's nearest vector, by computing in double precision the pairs that single
 * precision cannot rule out. Returns false once the total has passed the cutoff.
 */
static bool settle_block(const BlockQuery *query, int first, const VectorSet *set,
                         const CostBlock *block, uint32_t *candidates, NearestCosts *nearest)
{
    float limits[BLOCK_LANES];
    MatchedPair best[BLOCK_LANES];

    set_limits(block, limits);
    kernels.find_candidates(block, limits, candidates);
    for (int lane = 0; lane < BLOCK_LANES; lane++)
        best[lane] = (MatchedPair){.cost = INFINITY};
    for (int i = 0; i < set->count; i++) {
        for (uint32_t lanes = candidates[i]; lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            double cost = kernels.pair_cost(set_vector(&query->set, first + lane),
                                            set_vector(set, i), set->dimensions, query->ground);

            if (cost < best[lane].cost)
                best[lane] = (MatchedPair){.a = i, .cost = cost};
        }
        if (i % 256 == 255)
            host_check_interrupts();
    }
    for (int lane = 0; lane < block->lanes; lane++)
        if (!nearest_add(nearest, first + lane, best[lane].a, best[lane].cost))
            return false;
    return true;
}

static void nearest_in_set(const BlockQuery *query, const VectorSet *set, NearestCosts *nearest)
{
    Scratch scratch;

    scratch_init(&scratch);

    uint32_t *candidates = SCRATCH_ARRAY(&scratch, uint32_t, set->count);
    CostBlock block = {.ground = query->ground, .costs = cost_block_space(&scratch, set->count)};

    for (int number = 0; number < query_blocks(query->set.count); number++) {
        cost_block_begin(&block, lanes_in_block(query->set.count, number));
        add_float_costs(query, number, set, &block);
        if (!settle_block(query, number * BLOCK_LANES, set, &block, candidates, nearest))
            break;
    }
    scratch_release(&scratch);
}

static void find_nearest(const ElementPair *elements, bool of_query, NearestCosts *nearest)
{
    const SetPair *pair = (const SetPair *) elements;
    BlockQuery reversed;

    if (of_query) {
        nearest_in_set(pair->query, pair->set, nearest);
        return;
    }
    block_query_init(&reversed, pair->set, pair->query->ground, pair->query->capped);
    nearest_in_set(&reversed, &pair->query->set, nearest);
    block_query_free(&reversed);
}

double set_element_distance(const BlockQuery *query, const VectorSet *set, double cutoff)
{
    SetPair pair = {.elements = {.query_count = query->set.count,
                                 .value_count = set->count,
                                 .matching_cost = matching_cost,
                                 .transport_cost = transport_cost,
                                 .find_nearest = find_nearest},
                    .query = query,
                    .set = set};

    return element_distance(query->capped, &pair.elements, cutoff);
}

typedef struct FloatSource {
    BlockSource source;
    const BlockQuery *query;
    const VectorSet *set;
} FloatSource;

static void fill_from_floats(const BlockSource *source, int number, double cutoff, CostBlock *block)
{
    const FloatSource *self = (const FloatSource *) source;

    add_float_costs(self->query, number, self->set, block);
}

double set_element_bound(const BlockQuery *query, const VectorSet *set, double cutoff)
{
    FloatSource floats = {
        .source = {.count = set->count, .fill = fill_from_floats}, .query = query, .set = set};

    return bound_by_blocks(query, &floats.source, cutoff);
}

void set_nearest_pairs(const BlockQuery *query, const VectorSet *set, MatchedPair *pairs)
{
    nearest_in_set(query, set, &(NearestCosts){.cutoff = INFINITY, .pairs = pairs});
}
