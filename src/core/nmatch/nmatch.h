/* The n-match difference (Zhang 2006): the n-th smallest of the per-dimension differences. */
#ifndef SIMILARITY_CORE_NMATCH_NMATCH_H
#define SIMILARITY_CORE_NMATCH_NMATCH_H

#include "core/base/common.h"

/* A feature vector of floats or doubles. NaN and the infinities are missing values. */
typedef struct Point {
    int dimensions;
    bool is_single;
    const void *values;
} Point;

/* The arrays are padded. The padding counts as missing, so that it never matches. */
typedef struct NMatchQuery {
    int dimensions;
    double *target;
    double *rounded; /* the target rounded to floats, for comparing with points of floats */
    double *scale;   /* the divisor of each dimension's difference, or NULL for none */
} NMatchQuery;

/* Ties between rows are broken by fewer missing values, then by the smaller sum of differences. */
enum {
    TIE_MISSING,
    TIE_SUM
};

static inline double point_value(const Point *point, int dimension)
{
    return point->is_single ? ((const PackedFloat *) point->values)[dimension]
                            : ((const PackedDouble *) point->values)[dimension];
}

static inline const double *nmatch_target(const NMatchQuery *query, bool is_single)
{
    return is_single ? query->rounded : query->target;
}

static inline double nmatch_scale(const NMatchQuery *query, int dimension)
{
    return query->scale ? query->scale[dimension] : 1;
}

/* `scale` may be NULL. The arrays share one allocation, which host_free(query->target) frees. */
void nmatch_query_init(NMatchQuery *query, const Point *target, const Point *scale);

double nmatch_difference(const NMatchQuery *query, const Point *point, int n);
int nmatch_count(const NMatchQuery *query, const Point *point, double tolerance);
void nmatch_tie_breakers(const double *differences, int dimensions, double *tie_breakers);

#endif
