/* The least matching distance over the orientations of cover sets: centres turn, extents swap. */
#ifndef SIMILARITY_CORE_SETS_ORIENTED_H
#define SIMILARITY_CORE_SETS_ORIENTED_H

#include "core/sets/sets.h"
#include "core/shapes/orientation.h"

#define COVER_DIMENSIONS 6

typedef struct OrientedQuery {
    SetQuery plain;
    SetQuery folded; /* without the centres' signs, which bounds eight orientations at once */
    float *folded_values;
} OrientedQuery;

void oriented_query_init(OrientedQuery *query, const VectorSet *set);
void oriented_query_free(OrientedQuery *query);

/* A cheap lower bound of the distance, which takes less time once it passes `cutoff`. */
double oriented_bound(const OrientedQuery *query, const VectorSet *set, double cutoff);

/* The distance, or some lower bound above `cutoff` if the distance is above it. */
double oriented_distance(const OrientedQuery *query, const VectorSet *set, bool reflections,
                         double cutoff);

/* The paper's centroid filter, at its least. */
double oriented_centroid_bound(const VectorSet *a, const VectorSet *b);

#endif
