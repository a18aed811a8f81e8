#include "core/sets/oriented.h"

#include "core/base/host.h"

ALWAYS_INLINE VectorSet turn_set(const VectorSet *set, Orientation orientation, bool folds,
                                 float *values)
{
    const int *order = axis_orders[orientation.permutation];

    assert(set->count == 0 || set->dimensions == COVER_DIMENSIONS);
    for (int k = 0; k < 3; k++) {
        float sign = orientation.signs >> k & 1 ? -1 : 1;

        for (size_t at = 0; at < (size_t) COVER_DIMENSIONS * set->count; at += COVER_DIMENSIONS) {
            values[at + k] =
                folds ? fabsf(set->values[at + order[k]]) : sign * set->values[at + order[k]];
            values[at + 3 + k] = set->values[at + 3 + order[k]];
        }
    }
    return (VectorSet){.count = set->count, .dimensions = set->dimensions, .values = values};
}

void oriented_query_init(OrientedQuery *query, const VectorSet *set)
{
    query->folded_values = host_alloc(sizeof(float) * COVER_DIMENSIONS * set->count);

    VectorSet folded =
        turn_set(set, (Orientation){.permutation = 0, .signs = 0}, true, query->folded_values);

    set_query_init(&query->plain, set, GROUND_L2);
    set_query_init(&query->folded, &folded, GROUND_L2);
}

void oriented_query_free(OrientedQuery *query)
{
    host_free(query->plain.norms);
    host_free(query->folded.norms);
    host_free(query->folded_values);
}

typedef struct Search {
    const OrientedQuery *query;
    const VectorSet *set;
    bool reflections;
    float *values;
    double cutoff;
    double least; /* the least distance found, or the least bound that exceeded the cutoff */
} Search;

/* Removes the least bound and returns its index, or -1 if none is left within the cutoff. */
static int take_least(Search *search, double *bounds, int count)
{
    int least = 0;

    for (int i = 1; i < count; i++)
        least = bounds[i] < bounds[least] ? i : least;
    if (bounds[least] == INFINITY || bounds[least] > search->cutoff) {
        search->least = min_double(search->least, bounds[least]);
        return -1;
    }
    bounds[least] = INFINITY;
    return least;
}

/* Always turns the set that sorts later, so that d(a, b) and d(b, a) are the same computation. */
static void solve(Search *search, Orientation orientation)
{
    const VectorSet *query = &search->query->plain.set;
    bool turns_row = set_compare(search->set, query) > 0;
    VectorSet turned =
        turns_row ? turn_set(search->set, orientation, false, search->values)
                  : turn_set(query, inverse_orientation(orientation), false, search->values);
    SetCosts costs = default_set_costs(GROUND_L2);

    search->least = min_double(search->least, set_distance(turns_row ? query : search->set, &turned,
                                                           &costs, search->cutoff));
    search->cutoff = min_double(search->cutoff, search->least);
}

static void try_signs(Search *search, int permutation)
{
    double bounds[SIGN_PATTERNS];

    for (int signs = 0; signs < SIGN_PATTERNS; signs++) {
        Orientation orientation = {.permutation = permutation, .signs = signs};
        VectorSet turned = turn_set(search->set, orientation, false, search->values);

        bounds[signs] = search->reflections || !is_reflection(orientation)
                            ? set_query_bound(&search->query->plain, &turned, search->cutoff)
                            : INFINITY;
    }
    for (int signs; search->least > 0 && (signs = take_least(search, bounds, SIGN_PATTERNS)) >= 0;)
        solve(search, (Orientation){.permutation = permutation, .signs = signs});
}

/* Fills one bound for each permutation, for all its signs. `values` has room for the set. */
static void bound_permutations(const OrientedQuery *query, const VectorSet *set, double cutoff,
                               float *values, double *bounds)
{
    for (int permutation = 0; permutation < PERMUTATIONS; permutation++) {
        VectorSet folded = turn_set(set, (Orientation){.permutation = permutation}, true, values);

        bounds[permutation] = set_query_bound(&query->folded, &folded, cutoff);
    }
}

double oriented_bound(const OrientedQuery *query, const VectorSet *set, double cutoff)
{
    double bounds[PERMUTATIONS];
    double least = INFINITY;
    Scratch scratch;

    scratch_init(&scratch);
    bound_permutations(query, set, cutoff,
                       SCRATCH_ARRAY(&scratch, float, (size_t) COVER_DIMENSIONS * set->count),
                       bounds);
    scratch_release(&scratch);
    for (int permutation = 0; permutation < PERMUTATIONS; permutation++)
        least = min_double(least, bounds[permutation]);
    return least;
}

double oriented_distance(const OrientedQuery *query, const VectorSet *set, bool reflections,
                         double cutoff)
{
    Search search = {.query = query,
                     .set = set,
                     .reflections = reflections,
                     .cutoff = cutoff,
                     .least = INFINITY};
    double bounds[PERMUTATIONS];
    Scratch scratch;

    scratch_init(&scratch);
    search.values = SCRATCH_ARRAY(
        &scratch, float, (size_t) COVER_DIMENSIONS *max_int(set->count, query->plain.set.count));
    bound_permutations(query, set, cutoff, search.values, bounds);
    for (int permutation;
         search.least > 0 && (permutation = take_least(&search, bounds, PERMUTATIONS)) >= 0;)
        try_signs(&search, permutation);
    scratch_release(&scratch);
    return search.least;
}

double oriented_centroid_bound(const VectorSet *a, const VectorSet *b)
{
    float *values = host_alloc(sizeof(float) * COVER_DIMENSIONS * a->count);
    double least = INFINITY;

    for (int i = 0; i < PERMUTATIONS * SIGN_PATTERNS; i++) {
        VectorSet turned =
            turn_set(a, (Orientation){.permutation = i / SIGN_PATTERNS, .signs = i % SIGN_PATTERNS},
                     false, values);

        least = min_double(least, centroid_bound(&turned, b, GROUND_L2));
    }
    host_free(values);
    /* The distance may sum the dimensions in another order. */
    return safely_below(least);
}
