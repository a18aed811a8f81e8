/* Seeded property tests of the core, run once on each instruction set that the processor has. */
#ifndef SIMILARITY_TEST_HARNESS_H
#define SIMILARITY_TEST_HARNESS_H

#include "core/elements/element_measure.h"
#include "core/tiles/chunk_list.h"

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
void check(bool passed, const char *condition, const char *file, int line);

/* Adds a result to the test's digest, which must be the same on every instruction set. */
double same_everywhere(double value);

/* Returns whether the two are equal up to rounding, relative to the larger. */
bool close_to(double a, double b);

int random_below(int end);
double random_unit(void);

/* Each style is a distribution of floats. Most are meant to provoke ties or rounding errors. */
#define NUMBER_STYLES 7
float random_number(int style);

/* The least cost of a perfect matching in a square matrix, by no method that the core uses. */
#define MAX_REFERENCE 160
double reference_assignment(int size, double cost[MAX_REFERENCE][MAX_REFERENCE]);

/*
 * A measure by its definition, from the costs of the query's elements (the rows) and the value's.
 * NaN for an earth mover's distance that is beyond reference_assignment().
 */
double reference_measure(CappedMeasure capped, int rows, int columns,
                         double cost[MAX_REFERENCE][MAX_REFERENCE]);

/* Any measure, with a cap of about the size of `cost` if it takes one. */
CappedMeasure random_measure(double cost, bool allows_products);

/* A stream that hands out as few items at a time as it likes. */
MemoryStream ragged_stream(void);

/* Checks, for several thresholds, that the query skips no row of the summary that is within it. */
void check_summary(MemoryStream *summary, ChunkQuery *query, const double *distances, int rows);

/*
 * Checks early abandoning: a cutoff at or above the distance changes nothing, and one below it
 * gives a lower bound above the cutoff.
 */
typedef double DistanceWithCutoff(const void *pair, double cutoff);
void check_abandoning(DistanceWithCutoff *compute, const void *pair, double distance);

void test_sets(void);
void test_large_sets(void);
void test_set_measures(void);
void test_summaries(void);
void test_wide_summaries(void);
void test_sum_codes(void);
void test_repeated_vectors(void);
void test_worst_rounding(void);
void test_vector_summaries(void);
void test_greatest_code_sums(void);
void test_shared_bases(void);
void test_graph_measures(void);
void test_graph_summaries(void);
void test_edge_boxes(void);
void test_graphs(void);
void test_sparse_matching(void);
void test_large_graphs(void);
void test_edit_distance(void);
void test_covers(void);
void test_orientations(void);
void test_views(void);
void test_nmatch(void);
void test_ad(void);
void test_long_arrays(void);
void test_next_below(void);
void test_row_set(void);
void test_ranking(void);
void test_radix_sort(void);

#endif
