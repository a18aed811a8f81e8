/*
 * The kernels are the inner loops that use SIMD. Each is written once under core/kernels/ and
 * compiled for every instruction set, and `kernels` points to those of the set in use. Every result
 * that a user can see is bit-identical on all instruction sets.
 */
#ifndef SIMILARITY_CORE_BASE_SIMD_H
#define SIMILARITY_CORE_BASE_SIMD_H

#include "core/assignment/assignment.h"
#include "core/codes/cost_block.h"
#include "core/columns/filter.h"
#include "core/graphs/summary/edge_keys.h"
#include "core/graphs/attribute_space.h"
#include "core/graphs/graph_summary.h"
#include "core/nmatch/nmatch.h"
#include "core/shapes/grid.h"
#include "core/shapes/views.h"
#include "core/tiles/tiles_query.h"
#include "core/vectors/vector_codes.h"

/* Returns the least total cost, or a lower bound above `cutoff` once the cost must exceed that. */
typedef double SolveAssignment(Assignment *problem, double cutoff, Scratch *scratch);

/* Returns a lower bound of the total cost, from column and row reduction alone. */
typedef double AssignmentBound(Assignment *problem, Scratch *scratch);

/*
 * Fills a cost matrix with the ground distance from each vector of `rows` to each of `columns`. If
 * `blank` is not NULL, it gets one more matrix row at the end.
 */
typedef void GroundCosts(const VectorSet *rows, const double *blank, const VectorSet *columns,
                         Ground ground, double *cost, Scratch *scratch);

/*
 * Returns a lower bound of the matching distance: the sum of the distances from each query vector
 * to its nearest vector in the set. It stops early once the sum exceeds `cutoff`.
 */
typedef double NearestVectorBound(const SetQuery *query, const VectorSet *set, double cutoff);

/* Fills the costs of one class of the space's rows against every class of its columns. */
typedef void AttributeCosts(const AttributeSpace *space, int row, double *cost);

/* Fills the costs of one edge against `count` others, from those of its attributes and ends. */
typedef void EdgeCosts(const double *own, const double *source, const double *target, int count,
                       bool directed, double *cost);

/*
 * Sets values[j] = table[indexes[j]], where `count` is padded. It may read GATHER_SPARE entries
 * past the end of the padded table.
 */
#define GATHER_SPARE MAX_LANES
typedef void GatherCosts(const double *table, int size, const uint16_t *indexes, int count,
                         double *values);

/*
 * Fills the point's difference from the query in each dimension. Missing values and the padding get
 * infinity.
 */
typedef void Differences(const NMatchQuery *query, const Point *point, double *differences);

/* Counts the values that are at most `tolerance`. They must be padded with infinity. */
typedef int CountWithin(const double *values, int count, double tolerance);

/* n counts from 1. The values must be padded with infinity, and may be reordered. */
typedef double NthSmallest(double *values, int count, int n);

typedef void SortDoubles(const double *values, int count, double *sorted);

/* Finds the rows of each tile that may be within the probe's threshold. */
typedef void PrefilterTiles(const TileProbe *probe, const void *tiles, int count, TileRows *passed);

/* Fills the bounds of the rows in `within`, and removes from it those above the threshold. */
typedef void TileBounds(const TileProbe *probe, const void *tiles, int count, float *bounds,
                        TileRows *within);

/* Finds the rows of each block of codes that pass any of the filter's first `tests` tests. */
typedef void FilterCodes(const CodeFilter *filter, int tests, const uint8_t *blocks, int count,
                         uint64_t *passed);

/*
 * For each zone of a group (core/columns/columns.h), makes the best row that the zone allows: the
 * one nearest to `codes` in every dimension. Fills `rows` with a block of these, and
 * `zone_distances` with a rough distance of each from `codes`.
 */
typedef void BestInZones(const uint8_t *zones, const uint8_t *codes, int dimensions, uint8_t *rows,
                         uint8_t *zone_distances);

/* Decodes one run of a sorted list (core/columns/columns.h). */
typedef void UnpackRun(const uint8_t *bytes, size_t size, int length, int row_bits,
                       uint64_t first_key, bool is_single, double *values, uint32_t *rows);

/* Fills `gaps` for one dimension. `edges` has the cells' least values, then their greatest. */
typedef void MeasureCells(CellGaps *gaps, Point edges, double target, double scale);

/* Copies the tiles to `folded`, and applies the fold to their codes. */
typedef void FoldTiles(const TileFold *fold, const void *tiles, int count, const TileProbe *probe,
                       void *folded);

/*
 * Replaces the search's best box if there is a better one. Of equally good boxes, the first in a
 * fixed order wins.
 */
typedef void BestBox(BoxSearch *search);

/* Fills all of the view but its axes. */
typedef void RenderView(const TriangleBlock *blocks, size_t count, View *view);
typedef ViewMoments SumViewMoments(const View *view);

/* The rings lie about `centre`, which is along the view's x and y, and reach to `radius`. */
typedef void SumViewHarmonics(const View *view, const float *centre, float radius,
                              ViewHarmonics harmonics);

/*
 * Spreads a mass of 1 over the rows by their supplies, and returns the least cost of moving it
 * evenly onto the columns. Once that must exceed `cutoff`, it returns a lower bound above the
 * cutoff.
 */
typedef double SolveTransport(const Assignment *problem, double cutoff, Scratch *scratch);

/* Adds the set's vectors to the block. `query` is [dimension][lane]. */
typedef void FloatCosts(const float *query, const VectorSet *set, CostBlock *block);

/* The same for `count` CodedVectors. `ahead` is an address to prefetch, or NULL. */
typedef void CodeCosts(const CodeBlock *query, const void *vectors, int count, const char *ahead,
                       CostBlock *block);

/* Fills a lower bound of each lane's least exact cost. */
typedef void LaneMinima(const CostBlock *block, float *least);

/*
 * For each vector of the set, lowers `least` to a bound of its least cost in the block, and
 * `reduced` to the least amount by which such a bound exceeds that lane's `lane_least`.
 */
typedef void VectorMinima(const CostBlock *block, const float *lane_least, float *least,
                          float *reduced);

/*
 * Returns the sum or the maximum of the padded costs. With a finite cap it returns the sum of
 * max(0, 1 - cost / cap) instead.
 */
typedef double TotalCosts(const float *costs, int count, double cap, bool takes_maximum);

/*
 * For each vector of the set, marks the lanes whose cost is not above their limit. Returns the
 * number of marks.
 */
typedef int FindCandidates(const CostBlock *block, const float *limits, uint32_t *lanes);

typedef float LargestMagnitude(const PackedFloat *values, size_t count);

/* Fills the distance of each row's coded sums (core/sets/sum_codes.h) from the query's, in steps.
 */
typedef void SumDistances(const int16_t *query, int summed, const int16_t *rows, int count,
                          Ground ground, const char *ahead, float *distances);

typedef double PairCost(const PackedFloat *a, const PackedFloat *b, int dimensions, Ground ground);

/*
 * Both arrays must be padded, and at least one of them with zeros. The rounding depends on the
 * instruction set.
 */
typedef double InnerProduct(const double *a, const double *b, int count);

/* Fills the padded `codes` with the values times `factor`, rounded and clamped. */
typedef void RoundToCodes(const double *values, int count, double factor, int least, int most,
                          double *codes);

/*
 * Sums the products of the probe's codes with `count` lines of a chunk's codes, of which `first` is
 * the number of the first. `products` has a sum for each row of the chunk, less the probe's offset.
 */
typedef void CodeProducts(const VectorProbe *probe, const void *lines, int first, int count,
                          const char *ahead, int32_t *products);

/* The sum of the products of a query's codes with those of one row, which have 7 bits. */
typedef int32_t RowProduct(const int8_t *query, const uint8_t *codes, int count);

/* Marks the rows of `count` groups whose bounds are within the threshold, and fills those. */
typedef void VectorBounds(const VectorProbe *probe, const VectorGroup *groups, int count,
                          const int32_t *products, float threshold, const char *ahead,
                          float *bounds, uint16_t *within);

/* Fills the two sides (core/elements/element_measure.h) of each row of a tile. */
typedef void TileSides(const TileProbe *probe, const void *tile, float *of_query, float *of_value);

/* Adds weight * min(value, scales[i] * values[i]) to sums[i]. */
typedef void AddMinima(const float *values, const float *scales, int count, float value,
                       float weight, float *sums);

/*
 * Bounds the edge matching distances of graphs, from the features that they share with a query of
 * that many edges and that total (core/graphs/summary/features.h). `rounding` is the sums' relative
 * error.
 */
typedef void MatchingBounds(const GraphTotals *rows, const float *shared, int count, int edges,
                            double total, double rounding, double *bounds);

/*
 * Lowers each of `least` to the sum of absolute differences of that edge of the query from an edge
 * in a block, and returns the least of those sums. `least` is padded to whole blocks.
 */
typedef uint16_t LeastDifferences(const CodedEdges *query, const uint8_t *lane, uint16_t *least);

/*
 * Compares a block with the chosen `edges` of a batch of codes, and fills their entries of `found`.
 * Returns those whose sum of absolute differences from some lane is at most `limit`.
 */
typedef uint64_t FindCloseLanes(const uint8_t *block, const uint8_t *codes, int words,
                                uint64_t edges, int limit, CloseLanes *found);

/* Returns the edges of a batch whose keys are within `limit` of the box. */
typedef uint64_t EdgesNearBox(const KeyBatch *keys, const KeyBox *box, int limit);

/*
 * Fills the codes of each edge's vector, and an upper bound of their distance from the vector once
 * that is clamped to their range. Clamping adds no error, since it never moves two vectors apart.
 * Returns the largest error. `errors` may be NULL.
 */
typedef float QuantiseEdges(const EdgeQuantiser *quantiser, const VectorSet *vectors,
                            uint8_t *codes, float *errors);

/* Adds to a block the costs of `count` vectors, which are those rows of `costs`. */
typedef void CopyCosts(const float *costs, const uint16_t *rows, int count, CostBlock *block);

/* The next three work on the codes of core/columns/wide.h. This one fills those of a point. */
typedef void EvenCells(const Point *point, const double *starts, const double *per_unit,
                       uint8_t *codes);

/* Counts the codes that are in [first, first + width). */
typedef int CountInRanges(const uint8_t *codes, const uint8_t *first, const uint8_t *width,
                          size_t size);

/* The weighted number of whole cells that lie between two rows of codes. */
typedef double CellDistance(const uint8_t *a, const uint8_t *b, const float *weights, size_t size);

typedef struct Kernels {
    int float_lanes; /* in one register */
    SolveAssignment *solve_assignment;
    AssignmentBound *assignment_bound;
    GroundCosts *ground_costs;
    NearestVectorBound *nearest_vector_bound;
    AttributeCosts *attribute_costs;
    EdgeCosts *edge_costs;
    GatherCosts *gather;
    Differences *differences;
    CountWithin *count_within;
    NthSmallest *nth_smallest;
    SortDoubles *sort_doubles;
    PrefilterTiles *prefilter_tiles;
    TileBounds *tile_bounds;
    FilterCodes *filter_codes;
    BestInZones *best_in_zones;
    UnpackRun *unpack_run;
    MeasureCells *measure_cells;
    FoldTiles *fold_tiles;
    BestBox *best_box;
    RenderView *render_view;
    SumViewMoments *view_moments;
    SumViewHarmonics *view_harmonics;
    SolveTransport *solve_transport;
    FloatCosts *float_costs;
    CodeCosts *code_costs;
    LaneMinima *lane_minima;
    VectorMinima *vector_minima;
    TotalCosts *total_costs;
    FindCandidates *find_candidates;
    LargestMagnitude *largest_magnitude;
    SumDistances *sum_distances;
    PairCost *pair_cost;
    InnerProduct *inner_product;
    RoundToCodes *round_to_codes;
    CodeProducts *code_products;
    RowProduct *row_product;
    VectorBounds *vector_bounds;
    TileSides *tile_sides;
    AddMinima *add_minima;
    MatchingBounds *matching_bounds;
    LeastDifferences *least_differences;
    FindCloseLanes *close_lanes;
    EdgesNearBox *edges_near_box;
    QuantiseEdges *quantise_edges;
    CopyCosts *copy_costs;
    EvenCells *even_cells;
    CountInRanges *count_in_ranges;
    CellDistance *cell_distance;
} Kernels;

typedef enum SimdLevel {
    SIMD_AUTO,
    SIMD_BASELINE,
    SIMD_AVX2,
    SIMD_AVX512
} SimdLevel;

extern Kernels kernels;

bool simd_supported(SimdLevel level);
/* Does nothing if the processor lacks the instruction set. */
void simd_select(SimdLevel level);

#endif
