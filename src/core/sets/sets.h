/* The minimal matching distance of vector sets (Kriegel et al. 2004, Definition 2). */
#ifndef SIMILARITY_CORE_SETS_SETS_H
#define SIMILARITY_CORE_SETS_SETS_H

#include "core/assignment/assignment.h"

/* Two sets that are compared must have the same dimensions, unless one is empty. */
typedef struct VectorSet {
    int count;
    int dimensions;
    const PackedFloat *values;
} VectorSet;

/* The ground distance is the distance between two single vectors. */
typedef enum Ground {
    GROUND_L2,
    GROUND_L1,
    GROUND_DOT /* the negated inner product, which no matching uses */
} Ground;

typedef struct SetCosts {
    Ground ground;
    const double *omega; /* an unmatched vector costs its distance from this; NULL for the origin */
    double penalty;      /* a constant cost to use instead, or NO_PENALTY */
    double cap;          /* the most that a pair costs; infinite for no limit */
} SetCosts;

/* A query, prepared once for bounding its distance from many rows. */
typedef struct SetQuery {
    VectorSet set;
    Ground ground;
    double *norms;    /* by vector; the other arrays share this allocation */
    double *sums;     /* by dimension */
    double magnitude; /* the sum of all absolute values, which bounds the rounding error */
    float *pairs; /* [group of MAX_LANES vectors][pair of dimensions][vector][2]; then the origin */
} SetQuery;

/* Returns the index in `pairs` of a query vector's first pair of dimensions. */
static inline size_t query_pairs_at(int vector, int dimensions)
{
    return (size_t) (vector & -MAX_LANES) * ((dimensions + 1) & -2) +
           2 * (vector & (MAX_LANES - 1));
}

static inline const PackedFloat *set_vector(const VectorSet *set, int index)
{
    return set->values + (size_t) index * set->dimensions;
}

static inline SetCosts default_set_costs(Ground ground)
{
    return (SetCosts) {.ground = ground, .penalty = NO_PENALTY, .cap = INFINITY};
}

/* Orders sets by their dimensions, then lexicographically. */
int set_compare(const VectorSet *a, const VectorSet *b);

/* Returns the distance. If that exceeds `cutoff`, it may return a lower bound above the cutoff. */
double set_distance(const VectorSet *a, const VectorSet *b, const SetCosts *costs, double cutoff);

/* Fills one pair for each vector of the larger set. */
void set_matching(const VectorSet *a, const VectorSet *b, const SetCosts *costs,
                  MatchedPair *pairs);

/* Fills `sums` with the sum of the vectors, and returns the sum of all their absolute values. */
double set_sums(const VectorSet *set, int dimensions, double *sums);

double centroid_bound(const VectorSet *a, const VectorSet *b, Ground ground);
double set_matching_bound(const VectorSet *a, const VectorSet *b, Ground ground);

/* The query's values must outlive it; its arrays live in the host's memory. */
void set_query_init(SetQuery *query, const VectorSet *set, Ground ground);

/* Returns a lower bound in a fraction of the distance's time. It stops early above `cutoff`. */
double set_query_bound(const SetQuery *query, const VectorSet *set, double cutoff);

/* Estimates the nanoseconds that set_query_bound() takes for a set as large as the query. */
static inline double set_query_bound_cost(const SetQuery *query)
{
    return 20 + 0.08 * query->set.count * query->set.count * query->set.dimensions;
}

#endif
