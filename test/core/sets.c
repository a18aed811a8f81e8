#include "harness.h"

#include "core/base/host.h"
#include "core/sets/set_elements.h"

#define MAX_TEST_DIMENSIONS 140

typedef struct TestSet {
    VectorSet set;
    float values[MAX_REFERENCE * MAX_TEST_DIMENSIONS];
} TestSet;

typedef struct SetPair {
    const VectorSet *a;
    const VectorSet *b;
    SetCosts costs;
} SetPair;

/* Some of its vectors are taken from `like`, if that has any. */
static void make_set(TestSet *test, int count, int dimensions, int style, const VectorSet *like)
{
    test->set =
        (VectorSet){.count = count, .dimensions = count ? dimensions : 0, .values = test->values};
    for (int i = 0; i < count; i++) {
        int copied = like && like->count > 0 && !random_below(3) ? random_below(like->count) : -1;

        for (int k = 0; k < dimensions; k++)
            test->values[i * dimensions + k] =
                copied < 0 ? random_number(style) : set_vector(like, copied)[k];
    }
}

static double coordinate(const SetPair *pair, const VectorSet *set, int index, int k)
{
    if (index >= 0 && index < set->count)
        return set_vector(set, index)[k];
    return pair->costs.omega ? pair->costs.omega[k] : 0;
}

static double reference_cost(const SetPair *pair, int i, int j)
{
    double sum = 0;

    if (pair->costs.penalty >= 0 && (i < 0 || j < 0 || i >= pair->a->count || j >= pair->b->count))
        return pair->costs.penalty;
    for (int k = 0; k < max_int(pair->a->dimensions, pair->b->dimensions); k++) {
        double gap = coordinate(pair, pair->a, i, k) - coordinate(pair, pair->b, j, k);

        sum += pair->costs.ground == GROUND_L2 ? gap * gap : fabs(gap);
    }
    return pair->costs.ground == GROUND_L2 ? sqrt(sum) : sum;
}

static double distance_with_cutoff(const void *context, double cutoff)
{
    const SetPair *pair = context;

    return set_distance(pair->a, pair->b, &pair->costs, cutoff);
}

static void check_matching(const SetPair *pair, int size, double distance)
{
    MatchedPair lines[MAX_REFERENCE];
    int a_uses[MAX_REFERENCE + 1] = {};
    int b_uses[MAX_REFERENCE + 1] = {};
    double total = 0;

    set_matching(pair->a, pair->b, &pair->costs, lines);
    for (int i = 0; i < size; i++) {
        CHECK(close_to(lines[i].cost, reference_cost(pair, lines[i].a, lines[i].b)));
        same_everywhere(lines[i].a * 1000 + lines[i].b);
        total += lines[i].cost;
        a_uses[lines[i].a + 1]++;
        b_uses[lines[i].b + 1]++;
    }
    for (int i = 0; i < size; i++)
        CHECK(a_uses[i + 1] == (i < pair->a->count) && b_uses[i + 1] == (i < pair->b->count));
    CHECK(close_to(total, distance));
}

static void check_bounds(const SetPair *pair, double distance)
{
    Ground ground = pair->costs.ground;
    double centroid = same_everywhere(centroid_bound(pair->a, pair->b, ground));
    double tight = same_everywhere(set_matching_bound(pair->a, pair->b, ground));
    SetQuery query;

    CHECK(0 <= centroid && centroid <= tight && tight <= distance);
    CHECK(centroid == centroid_bound(pair->b, pair->a, ground));
    CHECK(tight == set_matching_bound(pair->b, pair->a, ground));
    set_query_init(&query, pair->a, ground);
    CHECK(set_query_bound(&query, pair->b, INFINITY) <= distance);
    CHECK(set_query_bound(&query, pair->b, 0) <= distance);
    host_free(query.norms);
}

static double check_pair(const SetPair *pair)
{
    static double cost[MAX_REFERENCE][MAX_REFERENCE];
    int size = max_int(pair->a->count, pair->b->count);
    double distance = same_everywhere(distance_with_cutoff(pair, INFINITY));

    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++)
            cost[i][j] = reference_cost(pair, i, j);
    CHECK(close_to(distance, reference_assignment(size, cost)));
    CHECK(distance == set_distance(pair->b, pair->a, &pair->costs, INFINITY));
    CHECK(set_distance(pair->a, pair->a, &pair->costs, INFINITY) == 0);
    check_abandoning(distance_with_cutoff, pair, distance);
    check_matching(pair, size, distance);
    if (!pair->costs.omega && pair->costs.penalty == NO_PENALTY)
        check_bounds(pair, distance);
    return distance;
}

static void check_triple(int most_vectors, int dimensions, int style)
{
    static TestSet sets[3];
    double omega[MAX_TEST_DIMENSIONS];
    SetCosts costs = default_set_costs(random_below(2));
    int same_count = random_below(3) ? -1 : random_below(most_vectors + 1);

    for (int k = 0; k < dimensions; k++)
        omega[k] = random_number(style);
    costs.omega = random_below(5) ? NULL : omega;
    costs.penalty = random_below(5) ? NO_PENALTY : fabsf(random_number(style));
    for (int i = 0; i < 3; i++)
        make_set(&sets[i], same_count < 0 ? random_below(most_vectors + 1) : same_count, dimensions,
                 style, i > 0 ? &sets[i - 1].set : NULL);

    double ab = check_pair(&(SetPair){.a = &sets[0].set, .b = &sets[1].set, .costs = costs});
    double bc = set_distance(&sets[1].set, &sets[2].set, &costs, INFINITY);
    double ac = set_distance(&sets[0].set, &sets[2].set, &costs, INFINITY);

    CHECK(costs.penalty != NO_PENALTY || ac <= (ab + bc) * (1 + 1e-13));
}

void test_sets(void)
{
    for (int round = 0; round < 30000; round++)
        check_triple(10, 1 + random_below(9), round % NUMBER_STYLES);
}

void test_large_sets(void)
{
    static const int moderate_styles[] = {0, 1, 6};

    for (int round = 0; round < 150; round++)
        check_triple(round % 5 ? 70 : MAX_REFERENCE,
                     round % 7 ? 1 + random_below(6) : MAX_TEST_DIMENSIONS,
                     moderate_styles[round % 3]);
}

typedef struct MeasuredPair {
    BlockQuery query;
    const VectorSet *set;
} MeasuredPair;

static double measure_with_cutoff(const void *context, double cutoff)
{
    const MeasuredPair *pair = context;

    return set_element_distance(&pair->query, pair->set, cutoff);
}

static double measure_between(CappedMeasure capped, Ground ground, const VectorSet *query,
                              const VectorSet *set)
{
    MeasuredPair pair = {.set = set};

    block_query_init(&pair.query, query, ground, capped);

    double distance = same_everywhere(measure_with_cutoff(&pair, INFINITY));

    if (distance >= 0)
        check_abandoning(measure_with_cutoff, &pair, distance);
    CHECK(set_element_bound(&pair.query, set, INFINITY) <= distance);
    CHECK(set_element_bound(&pair.query, set, distance / 2) <= distance);
    block_query_free(&pair.query);
    return distance;
}

/* Fills the negated inner products, and returns the sum of their terms' magnitudes. */
static double reference_products(const SetPair *pair, double cost[MAX_REFERENCE][MAX_REFERENCE])
{
    double magnitude = 0;

    for (int i = 0; i < pair->a->count; i++) {
        for (int j = 0; j < pair->b->count; j++) {
            cost[i][j] = 0;
            for (int k = 0; k < pair->a->dimensions; k++) {
                double term = coordinate(pair, pair->a, i, k) * coordinate(pair, pair->b, j, k);

                cost[i][j] -= term;
                magnitude += fabs(term);
            }
        }
    }
    return magnitude;
}

static void check_measure(int most_vectors, int dimensions, int style)
{
    static TestSet sets[2];
    static double cost[MAX_REFERENCE][MAX_REFERENCE];
    SetPair pair = {
        .a = &sets[0].set, .b = &sets[1].set, .costs = default_set_costs(random_below(2))};

    make_set(&sets[0], random_below(most_vectors + 1), dimensions, style, NULL);
    make_set(&sets[1], random_below(most_vectors + 1), dimensions, style, pair.a);
    for (int i = 0; i < pair.a->count; i++)
        for (int j = 0; j < pair.b->count; j++)
            cost[i][j] = reference_cost(&pair, i, j);

    CappedMeasure capped = random_measure(reference_cost(&pair, 0, 0), true);
    Ground ground = capped.measure->is_inner_product ? GROUND_DOT : pair.costs.ground;
    double scale = ground == GROUND_DOT ? reference_products(&pair, cost) : capped.cap < INFINITY;
    double expected = reference_measure(capped, pair.a->count, pair.b->count, cost);
    double distance = measure_between(capped, ground, pair.a, pair.b);

    CHECK(isnan(expected) || distance == expected || close_to(distance, expected) ||
          fabs(distance - expected) <= 1e-13 * scale);
    CHECK(!capped.measure->is_symmetric ||
          distance == measure_between(capped, ground, pair.b, pair.a));
    CHECK(ground == GROUND_DOT || measure_between(capped, ground, pair.a, pair.a) == 0);
}

void test_set_measures(void)
{
    for (int round = 0; round < 12000; round++)
        check_measure(round % 40 ? 9 : 80, 1 + random_below(round % 9 ? 6 : MAX_TEST_DIMENSIONS),
                      round % NUMBER_STYLES);
}
