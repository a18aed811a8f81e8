/*
 * jaccard and containment. Both rest on the overlap, which is the greatest sum of max(0, 1 - cost /
 * cap) over a matching. The formulas here use the loss instead: the size of the smaller side minus
 * the overlap. That keeps the precision of small distances.
 */
#include "core/elements/element_measure.h"

#include <stdlib.h>

/* Returns the loss, or a lower bound above `most` if the loss exceeds that. */
static double find_loss(const ElementPair *pair, double cap, double most)
{
    int pairs = min_int(pair->query_count, pair->value_count);

    if (most < 0)
        return 0;

    double loss = pair->matching_cost(pair, cap, most * cap + DBL_MIN) / cap;

    /* Values that have nothing in common are at distance 1 exactly, however the caps add up. */
    return loss >= pairs * (1 - pairs * DBL_EPSILON) ? pairs : loss;
}

static double least_loss(const SideCosts *sides)
{
    int pairs = min_int(sides->query_count, sides->value_count);

    return max_double(max_double(sides->of_query - (sides->query_count - pairs),
                                 sides->of_value - (sides->value_count - pairs)),
                      0);
}

/* With this margin, a loss above the one at the cutoff gives a distance above the cutoff. */
static double with_margin(double cutoff)
{
    return min_double(cutoff, 1) + 16 * DBL_EPSILON;
}

static double jaccard_of(int query_count, int value_count, double loss)
{
    return (abs(query_count - value_count) + 2 * loss) / (max_int(query_count, value_count) + loss);
}

static double jaccard(const ElementPair *pair, double cap, double cutoff)
{
    int larger = max_int(pair->query_count, pair->value_count);
    double most = (with_margin(cutoff) * larger - abs(pair->query_count - pair->value_count)) /
                  (2 - with_margin(cutoff));

    return jaccard_of(pair->query_count, pair->value_count, find_loss(pair, cap, most));
}

static double jaccard_bound(const SideCosts *sides)
{
    return jaccard_of(sides->query_count, sides->value_count, least_loss(sides));
}

static double jaccard_of_empty(int query_count, int value_count)
{
    return query_count != value_count;
}

const ElementMeasure jaccard_measure = {
    .name = "jaccard",
    .partners = ONE_PARTNER,
    .is_symmetric = true,
    .of_empty = jaccard_of_empty,
    .distance = jaccard,
    .bound = jaccard_bound,
};

static double containment_of(int query_count, int value_count, double loss)
{
    return (max_int(query_count - value_count, 0) + loss) / query_count;
}

static double containment(const ElementPair *pair, double cap, double cutoff)
{
    double most =
        with_margin(cutoff) * pair->query_count - max_int(pair->query_count - pair->value_count, 0);

    return containment_of(pair->query_count, pair->value_count, find_loss(pair, cap, most));
}

static double containment_bound(const SideCosts *sides)
{
    return containment_of(sides->query_count, sides->value_count, least_loss(sides));
}

static double containment_of_empty(int query_count, int value_count)
{
    return query_count > 0;
}

const ElementMeasure containment_measure = {
    .name = "containment",
    .partners = ONE_PARTNER,
    .of_empty = containment_of_empty,
    .distance = containment,
    .bound = containment_bound,
};
