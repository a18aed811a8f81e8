#include "core/kernels/kernels.h"

const Kernels KERNEL(table) = {
    .solve_assignment = KERNEL(solve_assignment),
    .assignment_bound = KERNEL(assignment_bound),
    .ground_costs = KERNEL(ground_costs),
    .nearest_vector_bound = KERNEL(nearest_vector_bound),
    .attribute_costs = KERNEL(attribute_costs),
    .edge_costs = KERNEL(edge_costs),
    .gather = KERNEL(gather),
    .differences = KERNEL(differences),
    .count_within = KERNEL(count_within),
    .nth_smallest = KERNEL(nth_smallest),
    .sort_doubles = KERNEL(sort_doubles),
    .prefilter_tiles = KERNEL(prefilter_tiles),
    .tile_bounds = KERNEL(tile_bounds),
    .filter_codes = KERNEL(filter_codes),
    .best_in_zones = KERNEL(best_in_zones),
    .unpack_run = KERNEL(unpack_run),
    .measure_cells = KERNEL(measure_cells),
    .fold_tiles = KERNEL(fold_tiles),
    .best_box = KERNEL(best_box),
};
