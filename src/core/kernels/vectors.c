/* Coding and bounding single vectors (core/vectors/vector_codes.h). Each lane holds one row. */
#include "core/codes/axis.h"
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

#define REGISTERS (GROUP_ROWS / INT_LANES)

/* This factor covers rough_sqrt() and the rounding of a few more operations. */
#define ROOT_SLACK (1 + 0x1p-12F)

double KERNEL(inner_product)(const double *a, const double *b, int count)
{
    Lanes sums[4] = {};
    int k = 0;

    for (; k + 4 * LANES <= count; k += 4 * LANES) {
        UNROLLED
        for (int r = 0; r < 4; r++)
            sums[r] += lanes_load(a + k + r * LANES) * lanes_load(b + k + r * LANES);
    }
    for (; k < count; k += LANES)
        sums[0] += lanes_load(a + k) * lanes_load(b + k);
    return lanes_sum((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

void KERNEL(round_to_codes)(const double *values, int count, double factor, int least, int most,
                            double *codes)
{
    for (int k = 0; k < padded(count); k += LANES) {
        Lanes x = lanes_min(lanes_load(values + k) * factor, lanes_of(most));

        /* A double of this size has no fraction, so adding it rounds. */
        lanes_store(codes + k, (0x1.8p52 - lanes_min(-x, lanes_of(-least))) - 0x1.8p52);
    }
}

/* The products of a group's rows: with whole bytes, and with the lower halves of 4-bit codes. */
typedef struct LineSums {
    Ints whole[REGISTERS];
    Ints lower[REGISTERS]; /* only with VNNI, and to be multiplied by 16 */
} LineSums;

/* Without VNNI it saves time to add up to four lines of 4-bit codes in 16 bits. */
ALWAYS_INLINE void add_lines_in_16_bits(const int8_t *query, const uint8_t *lines, int count,
                                        Ints *sum)
{
    Halves lower = {};
    Halves whole = {};

    UNROLLED
    for (int i = 0; i < count; i++, lines += LINE_BYTES, query += 8) {
        Octets x = *(const StoredOctets *) lines;

        KEEP_IN_REGISTER(x);
        lower += octet_pair_products(x & 15, (Octets) repeat_int(query));
        whole += octet_pair_products(x, (Octets) repeat_int(query + 4));
        KEEP_IN_REGISTER(lower);
        if (i % 2 == 1 || i == count - 1) {
            *sum = add_pair_products(*sum, (Words) whole, 1 - (Words){});
            KEEP_IN_REGISTER(*sum);
            whole = (Halves){};
        }
    }
    *sum = add_pair_products(*sum, (Words) lower, 16 - (Words){});
}

ALWAYS_INLINE void add_lines(const int8_t *query, const uint8_t *lines, int count, ptrdiff_t ahead,
                             LineSums *sums, int bits)
{
    UNROLLED
    for (int i = 0; i < count; i++)
        prefetch_beyond(lines + LINE_BYTES * i, ahead);
    UNROLLED
    for (int r = 0; r < REGISTERS; r++, lines += REGISTER_BYTES) {
        if (bits == 4 && LANES < 8) {
            add_lines_in_16_bits(query, lines, count, &sums->whole[r]);
            continue;
        }
        UNROLLED
        for (int i = 0; i < count; i++) {
            Octets x = *(const StoredOctets *) (lines + LINE_BYTES * i);

            sums->whole[r] = add_quad_products(
                sums->whole[r], x, (Octets) repeat_int(query + (bits == 4 ? 8 * i + 4 : 4 * i)));
            if (bits == 4)
                sums->lower[r] =
                    add_quad_products(sums->lower[r], x & 15, (Octets) repeat_int(query + 8 * i));
        }
    }
}

/* Adds `count` lines of one group to its products, from line `first` on. */
ALWAYS_INLINE void add_group(const VectorProbe *probe, const uint8_t *lines, int first, int count,
                             ptrdiff_t ahead, StoredInts *products, int bits)
{
    int per_line = codes_per_line((VectorCoding){.bits = bits});
    const int8_t *query = probe->codes + per_line * first;
    LineSums sums = {};

    UNROLLED
    for (int r = 0; r < REGISTERS; r++)
        sums.whole[r] = first == 0 ? -probe->offset - (Ints){} : (Ints) products[r];
    for (; count >= 4; count -= 4, query += 4 * per_line, lines += 4 * LINE_BYTES)
        add_lines(query, lines, 4, ahead, &sums, bits);
    if (count & 2) {
        add_lines(query, lines, 2, ahead, &sums, bits);
        query += 2 * per_line;
        lines += 2 * LINE_BYTES;
    }
    if (count & 1)
        add_lines(query, lines, 1, ahead, &sums, bits);
    UNROLLED
    for (int r = 0; r < REGISTERS; r++)
        products[r] = sums.whole[r] + 16 * sums.lower[r];
}

ALWAYS_INLINE void add_groups(const VectorProbe *probe, const uint8_t *lines, int first, int count,
                              ptrdiff_t ahead, int32_t *products, int bits)
{
    products += first / probe->lines * GROUP_ROWS;
    for (int line = first % probe->lines, part; count > 0;
         line = 0, count -= part, lines += part * LINE_BYTES, products += GROUP_ROWS) {
        part = min_int(probe->lines - line, count);
        add_group(probe, lines, line, part, ahead, (StoredInts *) products, bits);
    }
}

void KERNEL(code_products)(const VectorProbe *probe, const void *lines, int first, int count,
                           const char *ahead, int32_t *products)
{
    const VectorProbe own = *probe;

    if (own.bits == 4)
        add_groups(&own, lines, first, count, distance_ahead(lines, ahead), products, 4);
    else
        add_groups(&own, lines, first, count, distance_ahead(lines, ahead), products, 7);
}

int32_t KERNEL(row_product)(const int8_t *query, const uint8_t *codes, int count)
{
    Ints sums = {};
    int32_t rest = 0;
    int k = 0;

    for (; k + REGISTER_BYTES <= count; k += REGISTER_BYTES)
        sums = add_quad_products(sums, (Octets) * (const StoredOctets *) (codes + k),
                                 (Octets) * (const StoredOctets *) (query + k));
    for (; k < count; k++)
        rest += codes[k] * query[k];
    return ints_sum(sums) + rest;
}

/*
 * The most that the inner product can be, apart from the axis. If the codes meet at an angle of
 * cosine c, and rounding has turned the two vectors by `a` in all, then their own angle has a
 * cosine of at most c + a * sin + max(-c, 0) * a^2 / 2.
 */
ALWAYS_INLINE Singles most_product(const VectorProbe *probe, const VectorGroup *rows, int first,
                                   Ints products)
{
    const VectorTerms *query = &probe->terms;
    Singles cosine = ints_to_singles(products) *
                     (load_singles(rows->per_code_norm + first) * query->per_code_norm);
    Singles angle = load_singles(rows->angle + first) + query->angle;
    Singles slope =
        add_product(rough_sqrt(subtract_product(singles_of(1 + 0x1p-18F), cosine, cosine)),
                    singles_max(-cosine, (Singles){}), angle * 0.5F);

    cosine = singles_min(add_product(cosine, slope, angle), singles_of(1));
    return add_product(load_singles(rows->residual + first) * query->residual,
                       load_singles(rows->norm + first) * query->norm, cosine);
}

/* The squared length of the rows, apart from the axis. */
ALWAYS_INLINE Singles rest_squares(const VectorGroup *rows, int first)
{
    Singles norm = load_singles(rows->norm + first);
    Singles residual = load_singles(rows->residual + first);

    return add_product(norm * norm, residual, residual);
}

/* A lower bound of the squared distance, but for the rounding that along_error() covers. */
ALWAYS_INLINE Singles least_squares(const VectorProbe *probe, const VectorGroup *rows, int first,
                                    Singles most)
{
    const VectorTerms *query = &probe->terms;
    Singles gap = load_singles(rows->along + first) - query->along;
    Singles total = add_product(rest_squares(rows, first) +
                                    (query->norm * query->norm + query->residual * query->residual),
                                gap, gap);

    return total * (1 - probe->coding_slack) - 2 * most;
}

ALWAYS_INLINE Singles along_error(const VectorProbe *probe, const VectorGroup *rows, int first)
{
    return add_product(singles_of(fabsf(probe->terms.along) * 0x1p-22F + (float) UNDERFLOW_ERROR),
                       singles_abs(load_singles(rows->along + first)), singles_of(0x1p-22F));
}

/*
 * Most rows are ruled out by a test that takes no square root and no division, and is a little
 * weaker than their bound: a cosine grows by at most the angle. These are its factors.
 */
typedef struct QuickTest {
    /* The product of the coded parts is at most norm * (the sum of these three terms). */
    float per_product;
    float per_angle;
    float base;
    float along;
    float residual;
    /*
     * By L2, a row is beyond the threshold if a sum of squares reaches `limit`. By the other
     * metrics it is if its product plus `shift` is below `limit` times its length.
     */
    float shift;
    float limit;
} QuickTest;

ALWAYS_INLINE QuickTest scaled_test(const VectorTerms *query, float factor)
{
    return (QuickTest){.per_product = factor * query->norm * query->per_code_norm,
                       .per_angle = factor * query->norm,
                       .base = factor * query->norm * query->angle,
                       .along = factor * query->along,
                       .residual = factor * query->residual};
}

/* The rounding errors are those of register_bounds(), for any row that is within the threshold. */
ALWAYS_INLINE QuickTest quick_test(const VectorProbe *probe, float threshold, VectorMetric metric)
{
    const VectorTerms *query = &probe->terms;
    float slack = probe->coding_slack + probe->distance_slack;
    QuickTest test = scaled_test(query, metric == METRIC_L2       ? -2
                                        : metric == METRIC_COSINE ? 1 / probe->length
                                                                  : 1);

    if (metric == METRIC_L2) {
        float reach = (threshold + (fabsf(query->along) + fabsf(threshold)) * 0x1p-21F +
                       (float) UNDERFLOW_ERROR) *
                      (ROOT_SLACK + 2 * probe->distance_slack);
        float longest = query->norm + query->residual + reach;

        test.limit =
            reach * reach + 3 * probe->coding_slack * longest * longest - query->norm * query->norm;
    } else if (metric == METRIC_COSINE) {
        test.shift = 0x1p-38F;
        test.limit = 1 - 2 * (slack + (ROOT_SLACK - 1)) - threshold;
    } else {
        test.shift = threshold + probe->length * (float) UNDERFLOW_ERROR;
        test.limit = -(probe->length * slack + (float) UNDERFLOW_ERROR);
    }
    return test;
}

ALWAYS_INLINE bool are_all_beyond(const VectorProbe *probe, const QuickTest *test,
                                  const VectorGroup *rows, int first, Ints products,
                                  VectorMetric metric)
{
    Singles along = load_singles(rows->along + first);
    Singles norm = load_singles(rows->norm + first);
    Singles residual = load_singles(rows->residual + first);
    Singles per_norm =
        add_product(add_product(singles_of(test->base), load_singles(rows->angle + first),
                                singles_of(test->per_angle)),
                    ints_to_singles(products) * load_singles(rows->per_code_norm + first),
                    singles_of(test->per_product));

    if (metric == METRIC_L2) {
        along = probe->terms.along - along;
        residual = probe->terms.residual - residual;
        return singles_at_most_bits(singles_of(test->limit),
                                    add_product(add_product(norm * (norm + per_norm), along, along),
                                                residual, residual)) == (1U << INT_LANES) - 1;
    }

    Singles most = add_product(add_product(add_product(singles_of(test->shift), norm, per_norm),
                                           along, singles_of(test->along)),
                               residual, singles_of(test->residual));
    Singles squares = add_product(rest_squares(rows, first) + 0x1p-100F, along, along);

    /* This is most < limit * length, with both sides squared and their signs kept. */
    return singles_at_most_bits(singles_of(FLT_MIN),
                                subtract_product(squares * (test->limit * fabsf(test->limit)), most,
                                                 singles_abs(most))) == (1U << INT_LANES) - 1;
}

/* A row whose `along` is NaN gets NaN. */
ALWAYS_INLINE Singles register_bounds(const VectorProbe *probe, const VectorGroup *rows, int first,
                                      Ints products, VectorMetric metric)
{
    const VectorTerms *query = &probe->terms;
    Singles along = load_singles(rows->along + first);
    Singles squares = rest_squares(rows, first);
    Singles most = most_product(probe, rows, first, products);

    if (metric == METRIC_L2)
        return rough_sqrt(
                   singles_max(least_squares(probe, rows, first, most), singles_of(FLT_MIN))) *
                   (1 / ROOT_SLACK - probe->distance_slack) -
               along_error(probe, rows, first);

    Singles length = rough_sqrt(add_product(squares + 0x1p-100F, along, along));
    float slack = probe->coding_slack + probe->distance_slack;

    most = add_product(most, along, singles_of(query->along));
    if (metric == METRIC_INNER_PRODUCT)
        return -most - length * (probe->length * slack + (float) UNDERFLOW_ERROR) -
               probe->length * (float) UNDERFLOW_ERROR;
    /* The squares of a very short row underflow, which makes its cosine anything at all. */
    return 1 - 2 * (slack + (ROOT_SLACK - 1)) - (most / probe->length + 0x1p-38F) / length;
}

ALWAYS_INLINE void bound_groups(const VectorProbe *probe, const VectorGroup *groups, int count,
                                const int32_t *products, float threshold, const char *ahead,
                                float *bounds, uint16_t *within, VectorMetric metric)
{
    QuickTest test = quick_test(probe, threshold, metric);
    ptrdiff_t distance = distance_ahead(groups, ahead);

    for (int group = 0; group < count; group++) {
        unsigned rows = 0;

        UNROLLED
        for (size_t offset = 0; offset < sizeof(VectorGroup); offset += CACHE_LINE)
            prefetch_beyond((const char *) &groups[group] + offset, distance);
        UNROLLED
        for (int first = 0; first < GROUP_ROWS; first += INT_LANES) {
            int at = group * GROUP_ROWS + first;
            Ints own = *(const StoredInts *) (products + at);

            if (__builtin_expect(are_all_beyond(probe, &test, &groups[group], first, own, metric),
                                 true))
                continue;

            Singles bound = singles_max(register_bounds(probe, &groups[group], first, own, metric),
                                        singles_of(-INFINITY));

            *(StoredSingles *) (bounds + at) = bound;
            rows |= singles_at_most_bits(bound, singles_of(threshold)) << first;
        }
        within[group] = (uint16_t) rows;
    }
}

void KERNEL(vector_bounds)(const VectorProbe *probe, const VectorGroup *groups, int count,
                           const int32_t *products, float threshold, const char *ahead,
                           float *bounds, uint16_t *within)
{
    const VectorProbe own = *probe;

    if (own.metric == METRIC_L2)
        bound_groups(&own, groups, count, products, threshold, ahead, bounds, within, METRIC_L2);
    else if (own.metric == METRIC_COSINE)
        bound_groups(&own, groups, count, products, threshold, ahead, bounds, within,
                     METRIC_COSINE);
    else
        bound_groups(&own, groups, count, products, threshold, ahead, bounds, within,
                     METRIC_INNER_PRODUCT);
}
