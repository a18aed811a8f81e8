#include "core/elements/element_measure.h"

const ElementMeasure *const element_measures[] = {
    &jaccard_measure,
    &containment_measure,
    &earth_mover_measure,
    &chamfer_measure,
    &hausdorff_measure,
    &maxsim_measure,
    NULL,
};

double infinite_unless_both_empty(int query_count, int value_count)
{
    return query_count == value_count ? 0 : INFINITY;
}
