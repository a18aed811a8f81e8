/* Declares the kernels with the suffix of INSTRUCTION_SET, the one that is being compiled. */
#ifndef SIMILARITY_CORE_KERNELS_KERNELS_H
#define SIMILARITY_CORE_KERNELS_KERNELS_H

#include "core/base/simd.h"

#define KERNEL_PASTE(name, set) name##_##set
#define KERNEL_EXPAND(name, set) KERNEL_PASTE(name, set)
#define KERNEL(name) KERNEL_EXPAND(name, INSTRUCTION_SET)

SolveAssignment KERNEL(solve_assignment);
AssignmentBound KERNEL(assignment_bound);
GroundCosts KERNEL(ground_costs);
NearestVectorBound KERNEL(nearest_vector_bound);
AttributeCosts KERNEL(attribute_costs);
EdgeCosts KERNEL(edge_costs);
GatherCosts KERNEL(gather);
Differences KERNEL(differences);
CountWithin KERNEL(count_within);
NthSmallest KERNEL(nth_smallest);
SortDoubles KERNEL(sort_doubles);
PrefilterTiles KERNEL(prefilter_tiles);
TileBounds KERNEL(tile_bounds);
FilterCodes KERNEL(filter_codes);
BestInZones KERNEL(best_in_zones);
UnpackRun KERNEL(unpack_run);
MeasureCells KERNEL(measure_cells);
FoldTiles KERNEL(fold_tiles);
BestBox KERNEL(best_box);
RenderView KERNEL(render_view);
SumViewMoments KERNEL(view_moments);
SumViewHarmonics KERNEL(view_harmonics);
SolveTransport KERNEL(solve_transport);
FloatCosts KERNEL(float_costs);
CodeCosts KERNEL(code_costs);
LaneMinima KERNEL(lane_minima);
VectorMinima KERNEL(vector_minima);
TotalCosts KERNEL(total_costs);
FindCandidates KERNEL(find_candidates);
LargestMagnitude KERNEL(largest_magnitude);
SumDistances KERNEL(sum_distances);
PairCost KERNEL(pair_cost);
InnerProduct KERNEL(inner_product);
RoundToCodes KERNEL(round_to_codes);
CodeProducts KERNEL(code_products);
RowProduct KERNEL(row_product);
VectorBounds KERNEL(vector_bounds);
TileSides KERNEL(tile_sides);
AddMinima KERNEL(add_minima);
MatchingBounds KERNEL(matching_bounds);
LeastDifferences KERNEL(least_differences);
FindCloseLanes KERNEL(close_lanes);
EdgesNearBox KERNEL(edges_near_box);
QuantiseEdges KERNEL(quantise_edges);
CopyCosts KERNEL(copy_costs);
EvenCells KERNEL(even_cells);
CountInRanges KERNEL(count_in_ranges);
CellDistance KERNEL(cell_distance);

extern const Kernels KERNEL(table);

#endif
