/* The measures in which each element takes its nearest partner: chamfer, hausdorff and maxsim. */
#include "core/elements/element_measure.h"

static double infinite_unless_query_empty(int query_count, int value_count)
{
    return query_count == 0 ? 0 : INFINITY;
}

static double chamfer(const ElementPair *pair, double cap, double cutoff)
{
    NearestCosts nearest = {.cutoff = cutoff_of_sum(cutoff, pair->query_count)};

    pair->find_nearest(pair, true, &nearest);
    return nearest.total / pair->query_count;
}

static double chamfer_bound(const SideCosts *sides)
{
    return safely_below(sides->of_query / sides->query_count);
}

const ElementMeasure chamfer_measure = {
    .name = "chamfer",
    .partners = NEAREST_PARTNER,
    .of_empty = infinite_unless_query_empty,
    .distance = chamfer,
    .bound = chamfer_bound,
};

static double hausdorff(const ElementPair *pair, double cap, double cutoff)
{
    NearestCosts nearest = {.takes_maximum = true, .cutoff = cutoff};

    pair->find_nearest(pair, true, &nearest);
    if (nearest.total <= cutoff)
        pair->find_nearest(pair, false, &nearest);
    return nearest.total;
}

static double hausdorff_bound(const SideCosts *sides)
{
    return max_double(sides->of_query, sides->of_value);
}

const ElementMeasure hausdorff_measure = {
    .name = "hausdorff",
    .partners = NEAREST_PARTNER,
    .is_symmetric = true,
    .takes_maximum = true,
    .of_empty = infinite_unless_both_empty,
    .distance = hausdorff,
    .bound = hausdorff_bound,
};

/* Its costs may be negative, so a part of their sum says nothing of the whole. */
static double maxsim(const ElementPair *pair, double cap, double cutoff)
{
    NearestCosts nearest = {.cutoff = INFINITY};

    pair->find_nearest(pair, true, &nearest);
    return nearest.total;
}

static double maxsim_bound(const SideCosts *sides)
{
    return sides->of_query;
}

const ElementMeasure maxsim_measure = {
    .name = "maxsim",
    .partners = NEAREST_PARTNER,
    .is_inner_product = true,
    .of_empty = infinite_unless_query_empty,
    .distance = maxsim,
    .bound = maxsim_bound,
};
