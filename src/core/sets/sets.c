#include "core/sets/sets.h"

#include "core/base/host.h"
#include "core/base/simd.h"

/* From this many query vectors on, the centroid filter is so much cheaper that it goes first. */
#define CENTROID_FIRST 16

static const double origin[MAX_DIMENSIONS];

int set_compare(const VectorSet *a, const VectorSet *b)
{
    size_t shared = (size_t) min_int(a->count, b->count) * a->dimensions;

    if (a->dimensions != b->dimensions)
        return THREE_WAY(a->dimensions, b->dimensions);
    for (size_t i = 0; i < shared; i++)
        if (a->values[i] != b->values[i])
            return THREE_WAY(a->values[i], b->values[i]);
    return THREE_WAY(a->count, b->count);
}

/*
 * Returns whether `a` gets the matrix's columns. The choice does not depend on the order of the
 * arguments, so that d(a, b) and d(b, a) are the same computation.
 */
static bool takes_columns(const VectorSet *a, const VectorSet *b)
{
    return a->count != b->count ? a->count > b->count : set_compare(a, b) > 0;
}

static void build_problem(Assignment *problem, const VectorSet *a, const VectorSet *b,
                          const SetCosts *costs, Scratch *scratch)
{
    bool a_is_columns = takes_columns(a, b);
    const VectorSet *rows = a_is_columns ? b : a;
    const VectorSet *columns = a_is_columns ? a : b;
    int leftovers = columns->count - rows->count;
    const double *blank = NULL;

    assert(rows->count == 0 || rows->dimensions == columns->dimensions);
    assignment_init(problem, rows->count, columns->count, scratch);
    for (int i = 0; i < rows->count; i++)
        assignment_add_row(problem, 1);
    if (leftovers > 0 && costs->penalty != NO_PENALTY) {
        assignment_add_free_blank(problem, leftovers);
    } else if (leftovers > 0) {
        assignment_add_blank(problem, leftovers);
        blank = costs->omega ? costs->omega : origin;
    }
    kernels.ground_costs(rows, blank, columns, costs->ground, problem->cost, scratch);
    assignment_cap_costs(problem, costs->cap);
}

double set_distance(const VectorSet *a, const VectorSet *b, const SetCosts *costs, double cutoff)
{
    Scratch scratch;
    Assignment problem;

    scratch_init(&scratch);
    build_problem(&problem, a, b, costs, &scratch);
    double distance = kernels.solve_assignment(&problem, cutoff, &scratch);
    scratch_release(&scratch);

    if (costs->penalty != NO_PENALTY)
        distance += costs->penalty * (problem.columns - min_int(a->count, b->count));
    return distance;
}

void set_matching(const VectorSet *a, const VectorSet *b, const SetCosts *costs, MatchedPair *pairs)
{
    Scratch scratch;
    Assignment problem;
    bool a_is_columns = takes_columns(a, b);

    scratch_init(&scratch);
    build_problem(&problem, a, b, costs, &scratch);
    kernels.solve_assignment(&problem, INFINITY, &scratch);
    for (int j = 0; j < problem.columns; j++) {
        int row = problem.owner[j];
        double cost = assignment_row(&problem, row)[j];

        if (problem.has_blank && row == problem.rows - 1) {
            row = UNMATCHED;
            cost = costs->penalty != NO_PENALTY ? costs->penalty : cost;
        }
        pairs[j] = matched_pair(row, j, cost, a_is_columns);
    }
    scratch_release(&scratch);
}

double set_sums(const VectorSet *set, int dimensions, double *sums)
{
    double magnitude = 0;

    memset(sums, 0, sizeof(double) * dimensions);
    for (int i = 0; i < set->count; i++) {
        const PackedFloat *vector = set_vector(set, i);
        double size = 0;

        for (int k = 0; k < dimensions; k++) {
            sums[k] += vector[k];
            size += fabsf(vector[k]);
        }
        magnitude += size;
    }
    return magnitude;
}

/*
 * The centroid filter of Kriegel et al.: the distance between the sums of the two sets' vectors.
 * Terms of the sums can cancel, so the rounding margin scales with the coordinates, not with the
 * bound.
 */
static double centroid_filter(const double *a_sums, double a_magnitude, int a_count,
                              const VectorSet *b, int dimensions, Ground ground)
{
    double b_sums[MAX_DIMENSIONS];
    double magnitude = a_magnitude + set_sums(b, dimensions, b_sums);
    double total = 0;

    for (int k = 0; k < dimensions; k++) {
        double difference = a_sums[k] - b_sums[k];

        total += ground == GROUND_L2 ? difference * difference : fabs(difference);
    }
    total = ground == GROUND_L2 ? sqrt(total) : total;

    int count = max_int(a_count, b->count);
    return round_down(round_down(total, magnitude, count), total, count + 2.0 * dimensions);
}

double centroid_bound(const VectorSet *a, const VectorSet *b, Ground ground)
{
    int dimensions = max_int(a->dimensions, b->dimensions);
    double sums[MAX_DIMENSIONS];
    double magnitude = set_sums(a, dimensions, sums);

    return centroid_filter(sums, magnitude, a->count, b, dimensions, ground);
}

double set_matching_bound(const VectorSet *a, const VectorSet *b, Ground ground)
{
    Scratch scratch;
    Assignment problem;
    SetCosts costs = default_set_costs(ground);

    scratch_init(&scratch);
    build_problem(&problem, a, b, &costs, &scratch);
    double bound = kernels.assignment_bound(&problem, &scratch);
    scratch_release(&scratch);
    return max_double(bound, centroid_bound(a, b, ground));
}

void set_query_init(SetQuery *query, const VectorSet *set, Ground ground)
{
    size_t stride = padded(set->count + 1);
    size_t bytes = sizeof(double) * (stride + set->dimensions) +
                   sizeof(float) * query_pairs_at((int) stride, set->dimensions);
    VectorSet none = {};
    Scratch scratch;

    query->set = *set;
    query->ground = ground;
    query->norms = memset(host_alloc(bytes), 0, bytes);
    query->sums = query->norms + stride;
    query->pairs = (float *) (query->sums + set->dimensions);
    query->magnitude = set_sums(set, set->dimensions, query->sums);
    for (int i = 0; i < set->count; i++)
        for (int k = 0; k < set->dimensions; k++)
            query->pairs[query_pairs_at(i, set->dimensions) + (k & -2) * MAX_LANES + k % 2] =
                set_vector(set, i)[k];

    scratch_init(&scratch);
    none.values = set->values;
    kernels.ground_costs(&none, origin, set, ground, query->norms, &scratch);
    scratch_release(&scratch);
}

double set_query_bound(const SetQuery *query, const VectorSet *set, double cutoff)
{
    assert(query->set.count == 0 || set->count == 0 || query->set.dimensions == set->dimensions);
    if (query->set.count == 0)
        return 0;
    if (query->set.count >= CENTROID_FIRST) {
        double bound = centroid_filter(query->sums, query->magnitude, query->set.count, set,
                                       query->set.dimensions, query->ground);
        if (bound > cutoff)
            return bound;
    }
    return kernels.nearest_vector_bound(query, set, cutoff);
}
