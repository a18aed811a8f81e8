/*
 * The measures that treat sets and graphs alike. The elements of a set are its vectors, and those
 * of a graph its edges. A measure here is a formula over the costs of pairs of elements, which sets
 * and graphs supply through an ElementPair.
 */
#ifndef SIMILARITY_CORE_ELEMENTS_ELEMENT_MEASURE_H
#define SIMILARITY_CORE_ELEMENTS_ELEMENT_MEASURE_H

#include "core/assignment/assignment.h"

/* Adds up the cost of each element's nearest partner, or finds the largest such cost. */
typedef struct NearestCosts {
    bool takes_maximum;
    double cutoff;
    double total;
    MatchedPair *pairs; /* if not NULL, it gets each element as `b` and its partner as `a` */
} NearestCosts;

/* Returns false once the total has passed the cutoff. */
static inline bool nearest_add(NearestCosts *nearest, int element, int partner, double cost)
{
    if (nearest->pairs)
        nearest->pairs[element] = (MatchedPair) {.a = partner, .b = element, .cost = cost};
    nearest->total =
        nearest->takes_maximum ? max_double(nearest->total, cost) : nearest->total + cost;
    return !(nearest->total > nearest->cutoff);
}

/*
 * A query and a row's value. The callbacks need at least one element on each side. Where the result
 * exceeds `cutoff`, they may return a lower bound above the cutoff.
 */
typedef struct ElementPair ElementPair;
struct ElementPair {
    int query_count;
    int value_count;
    /* The least cost of matching all of the smaller side, if no pair costs more than `cap`. */
    double (*matching_cost)(const ElementPair *pair, double cap, double cutoff);
    /* The least cost of moving a mass of 1, spread evenly over one side, onto the other. */
    double (*transport_cost)(const ElementPair *pair, double cutoff);
    /* Gives nearest_add() the elements of the query, or else those of the value. */
    void (*find_nearest)(const ElementPair *pair, bool of_query, NearestCosts *nearest);
};

/*
 * What a summary knows of a row: for each side, a lower bound of the total cost of its elements.
 * That total is a maximum if the measure `takes_maximum`. With a cap, each element counts as its
 * cost over the cap, and as 1 at most. A side of which nothing is known is 0.
 */
typedef struct SideCosts {
    int query_count;
    int value_count;
    double of_query;
    double of_value;
} SideCosts;

/*
 * Returns the cost of a side under a cap. `overlap` is an upper bound of the sum of
 * max(0, 1 - cost / cap), computed in single precision, so a margin covers its rounding.
 */
static inline double capped_side(int count, double overlap)
{
    return overlap > 0 ? max_double(count - overlap * (1 + 0x1p-10) - 0x1p-20, 0) : count;
}

/* How many partners an element may have. */
typedef enum Partners {
    ONE_PARTNER,     /* these measures have a cap */
    SHARED_MASS,     /* several, in proportion to the sizes of the two sides */
    NEAREST_PARTNER, /* any number, since each element takes its nearest */
} Partners;

typedef struct ElementMeasure {
    const char *name;
    Partners partners;
    bool is_symmetric;
    bool takes_maximum;
    bool is_inner_product; /* the cost of two vectors is their negated inner product */
    double (*of_empty)(int query_count, int value_count);
    /* These two are called only if neither side is empty. */
    double (*distance)(const ElementPair *pair, double cap, double cutoff);
    double (*bound)(const SideCosts *sides);
} ElementMeasure;

extern const ElementMeasure jaccard_measure;
extern const ElementMeasure containment_measure;
extern const ElementMeasure earth_mover_measure;
extern const ElementMeasure chamfer_measure;
extern const ElementMeasure hausdorff_measure;
extern const ElementMeasure maxsim_measure;

/* All of them, then NULL. Stored values name a measure by its position, so new ones go last. */
extern const ElementMeasure *const element_measures[];

/* A measure with its cap, which is infinite if it has none. */
typedef struct CappedMeasure {
    const ElementMeasure *measure;
    double cap;
} CappedMeasure;

/* Returns the distance. If that exceeds `cutoff`, it may return a lower bound above the cutoff. */
static inline double element_distance(CappedMeasure capped, const ElementPair *pair, double cutoff)
{
    return pair->query_count == 0 || pair->value_count == 0
               ? capped.measure->of_empty(pair->query_count, pair->value_count)
               : capped.measure->distance(pair, capped.cap, cutoff);
}

static inline double element_bound(const ElementMeasure *measure, const SideCosts *sides)
{
    return sides->query_count == 0 || sides->value_count == 0
               ? measure->of_empty(sides->query_count, sides->value_count)
               : measure->bound(sides);
}

/* The cutoff for a sum, such that a sum above it still exceeds `cutoff` once divided by `count`. */
static inline double cutoff_of_sum(double cutoff, int count)
{
    return (cutoff + fabs(cutoff) * 8 * DBL_EPSILON + DBL_MIN) * count;
}

/* The `of_empty` of the measures that need a partner for every element of both sides. */
double infinite_unless_both_empty(int query_count, int value_count);

#endif
