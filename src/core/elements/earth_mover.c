/* The earth mover's distance between two even distributions of mass. */
#include "core/elements/element_measure.h"

static double earth_mover(const ElementPair *pair, double cap, double cutoff)
{
    int count = pair->query_count;

    /* With equal masses some best transport is a matching, which is quicker to find. */
    if (count == pair->value_count)
        return pair->matching_cost(pair, cap, cutoff_of_sum(cutoff, count)) / count;
    return pair->transport_cost(pair, cutoff);
}

static double earth_mover_bound(const SideCosts *sides)
{
    return safely_below(
        max_double(sides->of_query / sides->query_count, sides->of_value / sides->value_count));
}

const ElementMeasure earth_mover_measure = {
    .name = "earth_mover",
    .partners = SHARED_MASS,
    .is_symmetric = true,
    .of_empty = infinite_unless_both_empty,
    .distance = earth_mover,
    .bound = earth_mover_bound,
};
