#include "core/vectors/vector_box.h"

/* A length is kept as a float, which changes it by less than this share. */
#define LENGTH_SLACK 0x1p-23

static double box_slack(int dimensions)
{
    return projection_slack((VectorCoding){.dimensions = dimensions, .components = BOX_COMPONENTS});
}

ReducedVector reduce_vector(SplitVector split, const float *projected, int dimensions)
{
    if (split.norm < SHORTEST_DIRECTED_VECTOR || split.norm > LONGEST_CODED_VECTOR)
        return (ReducedVector){.length = split.norm < 1 ? 0 : INFINITY};

    ReducedVector reduced = {.length = (float) split.norm};
    double left = split.rest_norm * split.rest_norm * (1 + box_slack(dimensions));

    for (int k = 0; k < BOX_COMPONENTS; k++) {
        reduced.direction[k] = (float) (projected[k] / split.norm);
        left -= (double) projected[k] * projected[k];
    }
    reduced.direction[BOX_COMPONENTS] = (float) (split.along / split.norm);
    reduced.direction[BOX_COMPONENTS + 1] = (float) (sqrt(max_double(left, 0)) / split.norm);
    return reduced;
}

void vector_box_include(Span spans[static BOX_STATISTICS], ReducedVector row)
{
    for (int k = 0; k < BOX_DIRECTIONS; k++)
        span_include(&spans[k], row.direction[k]);
    span_include(&spans[BOX_DIRECTIONS], row.length);
}

double vector_box_bound(const Span spans[static BOX_STATISTICS], const ReducedVector *query,
                        int dimensions, VectorMetric metric)
{
    double shortest = spans[BOX_DIRECTIONS].least;
    double longest = spans[BOX_DIRECTIONS].most;
    double length = query->length;
    double rounding = distance_slack(dimensions) + 2 * LENGTH_SLACK;
    double gaps = 0;

    if (shortest == 0 || longest == INFINITY || length == 0)
        return -INFINITY;
    for (int k = 0; k < BOX_DIRECTIONS; k++) {
        double gap = span_gap(&spans[k], query->direction[k]);

        gaps += gap * gap;
    }

    /* One slack is for the products, and one because the directions may be longer than 1. */
    double cosine = 1 - gaps / 2 + 2 * box_slack(dimensions) + 2 * rounding;

    if (metric == METRIC_COSINE)
        return 1 - cosine;
    if (metric == METRIC_INNER_PRODUCT)
        return -cosine * length * (cosine > 0 ? longest : shortest) -
               (length + longest) * UNDERFLOW_ERROR;

    double nearest = min_double(max_double(cosine * length, shortest), longest);
    double squares = nearest * nearest + length * length - 2 * cosine * nearest * length;

    return sqrt(max_double(squares, 0)) * (1 - rounding) - (length + longest) * LENGTH_SLACK -
           UNDERFLOW_ERROR;
}
