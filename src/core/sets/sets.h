/* The minimal matching distance of vector sets (Kriegel et al. 2004, Definition 2). */
#ifndef SIMILARITY_CORE_SETS_SETS_H
#define SIMILARITY_CORE_SETS_SETS_H

#include "core/assignment/assignment.h"

/* In a pair, the dimensions agree unless a set is empty. */
typedef struct VectorSet {
    int count;
    int dimensions;
    const PackedFloat *values;
} VectorSet;

typedef enum Ground {
    GROUND_L2,
    GROUND_L1
} Ground;

typedef struct SetCosts {
    Ground ground;
    const double *omega; /* NULL for the origin */
    double penalty;      /* or NO_PENALTY */
} SetCosts;

/* A query laid out once for the bounds of many rows. */
typedef struct SetQuery {
    VectorSet set;
    Ground ground;
    double *norms; /* the one allocation, which the other arrays share */
    double *sums;
    double magnitude;
    float *pairs; /* [group of MAX_LANES vectors][pair of dimensions][vector][2]; then the origin */
} SetQuery;

/* Where a query vector's first pair of dimensions is. */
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
    return (SetCosts){.ground = ground, .penalty = NO_PENALTY};
}

/* By dimensions, then lexicographically. */
int set_compare(const VectorSet *a, const VectorSet *b);

/* The distance, or some lower bound above `cutoff` if the distance is. */
double set_distance(const VectorSet *a, const VectorSet *b, const SetCosts *costs, double cutoff);

/* Fills one pair for each vector of the larger set. */
void set_matching(const VectorSet *a, const VectorSet *b, const SetCosts *costs,
                  MatchedPair *pairs);

/* Fills the sum of the vectors, and returns that of all absolute values. */
double set_sums(const VectorSet *set, int dimensions, double *sums);

double centroid_bound(const VectorSet *a, const VectorSet *b, Ground ground);
double set_matching_bound(const VectorSet *a, const VectorSet *b, Ground ground);

/* The query's values must outlive it; its arrays live in the host's memory. */
void set_query_init(SetQuery *query, const VectorSet *set, Ground ground);

/* A bound that takes a fraction of the distance's time, and less once it passes `cutoff`. */
double set_query_bound(const SetQuery *query, const VectorSet *set, double cutoff);

/* Roughly the nanoseconds that it takes for a set as large as the query. */
static inline double set_query_bound_cost(const SetQuery *query)
{
    return 20 + 0.08 * query->set.count * query->set.count * query->set.dimensions;
}

#endif
