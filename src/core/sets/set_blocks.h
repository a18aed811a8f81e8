/* Bounds the distance of a set from blocks of approximate costs (core/codes/cost_block.h). */
#ifndef SIMILARITY_CORE_SETS_SET_BLOCKS_H
#define SIMILARITY_CORE_SETS_SET_BLOCKS_H

#include "core/codes/cost_block.h"
#include "core/elements/element_measure.h"

typedef struct BlockQuery {
    VectorSet set;
    Ground ground;
    CappedMeasure capped; /* its measure is NULL for the matching distance */
    float *blocks;        /* [block][dimension][lane] */
    double *magnitudes;   /* for inner products, by vector: the sum of its absolute values */
    int count;            /* the number of the query's vectors, including repeats */
    const int *copies;    /* if `set` leaves out repeats: how often each of its vectors occurs */
    /* For the matching distance */
    const double *norms;
    const double *norm_sums; /* [i] is the sum of the i smallest norms */
} BlockQuery;

/* The set's values must outlive the query, whose arrays are in the host's memory. */
void block_query_init(BlockQuery *query, const VectorSet *set, Ground ground, CappedMeasure capped);
void block_query_free(BlockQuery *query);

/* Returns a query that has each repeated vector only once. It can only be used for bounds. */
const BlockQuery *block_query_without_repeats(const BlockQuery *query);

/* Adds the costs of the set's vectors to the block, and sets its errors. */
void add_float_costs(const BlockQuery *query, int number, const VectorSet *set, CostBlock *block);

/*
 * A side of SideCosts, from a lower bound of each element's least cost. The array is padded. It
 * need not list the elements that cost the cap.
 */
double side_of_costs(const BlockQuery *query, const float *costs, int listed, int count);

/* Whether every vector of a set of that size has to have a partner, so that its cost counts. */
bool counts_value_side(const BlockQuery *query, int count);

/*
 * A set, stored in any form. `fill` computes its costs against one block of the query. With inner
 * products it may give mere lower bounds as the least costs, if their sum is above `cutoff`.
 */
typedef struct BlockSource BlockSource;
struct BlockSource {
    int count;
    double least_norm; /* of its vectors, under the ground; only the matching distance reads it */
    void (*fill)(const BlockSource *source, int number, double cutoff, CostBlock *block);
};

/* Returns a lower bound of the distance. It stops early once that exceeds `cutoff`. */
double bound_by_blocks(const BlockQuery *query, const BlockSource *source, double cutoff);

#endif
