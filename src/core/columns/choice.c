#include "core/columns/choice.h"

/* The costs are in nanoseconds, as measured with AVX-512. */
#define LOCATE_COST 1300.0 /* AD: finding the query in one dimension of a segment */
#define ENTRY_COST 9.0     /* AD: reading one list entry */
#define FILTER_COST 300.0  /* scan: making the filter for one dimension of a segment */
#define CODE_COST 0.035    /* scan: testing one code */
#define REFINE_COST 1200.0 /* refining one row */

#define NEWTON_STEPS 3

/* Estimates from one block how many of a row's values equal the query's, on average. */
static double count_ties(const ColumnSearch *search)
{
    const ColumnShape *shape = &search->shape;
    size_t block = block_at(shape, (block_count(shape) - 1) / 2);
    const uint8_t *codes = search->stream->view(search->stream, block, block_size(shape));
    int rows = min_int((int) shape->rows, BLOCK_ROWS);
    int tied = 0;

    for (int k = 0; k < shape->dimensions; k++, codes += BLOCK_ROWS) {
        const CellGaps *gaps = &search->filter.gaps[k];

        if (gaps->nearest < gaps->cells && gaps->most[gaps->nearest] == 0)
            for (int row = 0; row < rows; row++)
                tied += codes[row] == gaps->nearest << gaps->shift;
    }
    return (double) tied / rows;
}

/* Estimates how many of a row's values are within the radius, taking each cell to be uniform. */
static double matches_within(const ColumnFilter *filter, double radius)
{
    double matches = 0;

    for (const CellGaps *gaps = filter->gaps; gaps < filter->gaps + filter->dimensions; gaps++)
        for (int cell = 0; cell < gaps->cells; cell++)
            if (gaps->least[cell] <= radius)
                matches +=
                    (gaps->most[cell] <= radius
                         ? 1
                         : (radius - gaps->least[cell]) / (gaps->most[cell] - gaps->least[cell])) /
                    gaps->cells;
    return matches;
}

void survey_segment(ColumnSearch *search)
{
    double radius = level_ranking(search->levels, search->levels->n1)->threshold;

    assert(search->has_filter);
    search->tied = count_ties(search);
    search->in_radius = radius < INFINITY ? matches_within(&search->filter, radius) : INFINITY;
}

/* The mean of a Poisson variable that is n with this probability. Newton's steps rise toward it. */
static double poisson_mean(int n, double probability)
{
    double target = lgamma(n + 1) + log(probability);
    double mean = exp(target / n);

    for (int step = 0; step < NEWTON_STEPS && mean < n; step++)
        mean *= exp((target + mean - n * log(mean)) / (n - mean));
    return min_double(mean, n);
}

/*
 * If the dimensions are independent, the number of a row's values within a radius of the query is
 * roughly Poisson. `matches` is its mean at the distance of the k-th answer, which is how many list
 * entries AD reads per row. The scan sees only whole cells, so its mean is the larger `in_cells`,
 * and the difference gives false positives that it must refine.
 */
bool prefers_ad(const ColumnSearch *search, int n)
{
    double rows = search->shape.rows;
    double dimensions = search->shape.dimensions;
    double share = min_double((double) search->levels->rankings[0].k / search->total_rows, 1);
    double matches = poisson_mean(n, share);

    if (search->in_radius < matches) {
        matches = max_double(search->in_radius, 1 / search->total_rows);
        share = exp(n * log(matches) - lgamma(n + 1) - matches);
    }

    double in_cells = matches + dimensions / cell_room(&search->shape);
    double passing_share =
        min_double(share * pow(in_cells / matches, n) * exp(matches - in_cells), 1);
    double by_ad = dimensions * LOCATE_COST + rows * max_double(matches, search->tied) * ENTRY_COST;
    double by_scan = dimensions * (FILTER_COST + rows * CODE_COST);

    /*
     * If many rows tie at zero, AD reports them all, whereas the scan rejects most of them by their
     * sums of differences.
     */
    if (search->tied >= matches)
        return by_ad +
                   rows * min_double(pow(search->tied, n) / tgamma(n + 1), 1) * REFINE_COST / 10 <
               by_scan;
    return by_ad <
           by_scan + rows * (in_cells >= max_double(n, 2 * matches) ? 1 : passing_share - share) *
                         REFINE_COST;
}
