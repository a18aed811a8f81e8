/*
 * The least matching distance over all orientations of a cover set. Each vector of such a set
 * describes a box (core/shapes/grid.h) by its centre and its extent. An orientation permutes the
 * axes of both, and may negate those of the centre.
 */
#ifndef SIMILARITY_CORE_SETS_ORIENTED_H
#define SIMILARITY_CORE_SETS_ORIENTED_H

#include "core/sets/sets.h"
#include "core/shapes/orientation.h"

#define COVER_DIMENSIONS 6

typedef struct OrientedQuery {
    SetQuery plain;
    /*
     * The query with the absolute values of its centres. Comparing two sets that are folded in this
     * way gives one lower bound for all eight patterns of signs.
     */
    SetQuery folded;
    float *folded_values;
} OrientedQuery;

void oriented_query_init(OrientedQuery *query, const VectorSet *set);
void oriented_query_free(OrientedQuery *query);

/* Returns a cheap lower bound of the distance. It stops early above `cutoff`. */
double oriented_bound(const OrientedQuery *query, const VectorSet *set, double cutoff);

/* Returns the distance. If that exceeds `cutoff`, it may return a lower bound above the cutoff. */
double oriented_distance(const OrientedQuery *query, const VectorSet *set, bool reflections,
                         double cutoff);

/* Returns the minimum of centroid_bound() over all orientations. */
double oriented_centroid_bound(const VectorSet *a, const VectorSet *b);

#endif
