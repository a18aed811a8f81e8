/*
 * The kernels of the instruction set in use. Each is written once under kernels/ and compiled per
 * instruction set. Whatever reaches a user is the same to the bit on all of them.
 */
#ifndef SIMILARITY_CORE_BASE_SIMD_H
#define SIMILARITY_CORE_BASE_SIMD_H

#include "core/assignment/assignment.h"
#include "core/columns/filter.h"
#include "core/graphs/attribute_space.h"
#include "core/nmatch/nmatch.h"
#include "core/shapes/grid.h"
#include "core/tiles/tiles_query.h"

/* The least total cost, or, once that is known to pass `cutoff`, a lower bound above the cutoff. */
typedef double SolveAssignment(Assignment *problem, double cutoff, Scratch *scratch);

/* The bound that the solver starts from: row and column reduction, rounded down. */
typedef double AssignmentBound(Assignment *problem, Scratch *scratch);

/* Ground distances to each of `columns`, a matrix row for each of `rows`, then `blank` if given. */
typedef void GroundCosts(const VectorSet *rows, const double *blank, const VectorSet *columns,
                         Ground ground, double *cost, Scratch *scratch);

/* A lower bound: each query vector pays for its nearest one. Stops once it passes `cutoff`. */
typedef double NearestVectorBound(const SetQuery *query, const VectorSet *set, double cutoff);

/* The costs of one class of the space's rows against all classes of its columns. */
typedef void AttributeCosts(const AttributeSpace *space, int row, double *cost);

/* The costs of one edge against all others, from those of its attributes and its ends. */
typedef void EdgeCosts(const double *own, const double *source, const double *target, int count,
                       bool directed, double *cost);

/* values[j] = table[indexes[j]], for a padded count. It may read GATHER_SPARE past the padded
 * table. */
#define GATHER_SPARE MAX_LANES
typedef void GatherCosts(const double *table, int size, const uint16_t *indexes, int count,
                         double *values);

/* Fills padded(dimensions) differences, the padding with infinity. */
typedef void Differences(const NMatchQuery *query, const Point *point, double *differences);

/* How many of the values are at most `tolerance`. */
typedef int CountWithin(const double *values, int count, double tolerance);

/* n counts from 1. The values are padded with infinity, and may be left in another order. */
typedef double NthSmallest(double *values, int count, int n);

typedef void SortDoubles(const double *values, int count, double *sorted);

/* For each tile, the rows that may be within the threshold. */
typedef void PrefilterTiles(const TileProbe *probe, const void *tiles, int count, TileRows *passed);

/* Fills the bounds of the rows in `within`, and leaves there those within the threshold. */
typedef void TileBounds(const TileProbe *probe, const void *tiles, int count, float *bounds,
                        TileRows *within);

/* For each block of codes, the rows that pass any of the first `tests` of the filter. */
typedef void FilterCodes(const CodeFilter *filter, int tests, const uint8_t *blocks, int count,
                         uint64_t *passed);

/* A block of the rows nearest to `codes` in a group of zones, and roughly how far each is. */
typedef void BestInZones(const uint8_t *zones, const uint8_t *codes, int dimensions, uint8_t *rows,
                         uint8_t *zone_distances);

typedef void UnpackRun(const uint8_t *bytes, size_t size, int length, uint64_t first_key,
                       bool is_single, double *values, uint32_t *rows);

/* `edges` has the cells' least values, then their greatest. */
typedef void MeasureCells(CellGaps *gaps, Point edges, double target, double scale);

typedef void FoldTiles(const TileFold *fold, const void *tiles, int count, const TileProbe *probe,
                       void *folded);

/* Improves on the best box so far, if it can. Among equals the first in a fixed order wins. */
typedef void BestBox(BoxSearch *search);

typedef struct Kernels {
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
} Kernels;

typedef enum SimdLevel {
    SIMD_AUTO,
    SIMD_BASELINE,
    SIMD_AVX2,
    SIMD_AVX512
} SimdLevel;

extern Kernels kernels;

bool simd_supported(SimdLevel level);
void simd_select(SimdLevel level);

#endif
