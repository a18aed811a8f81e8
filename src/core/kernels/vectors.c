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

#if LANES == 8

/* Adds `count` lines of 4-bit codes to the products of one group, from line `first` on. */
ALWAYS_INLINE void add_coarse_lines(const VectorProbe *probe, const uint8_t *lines, int first,
                                    int count, ptrdiff_t ahead, Ints *products)
{
    const int8_t *query = probe->codes + 8 * first;
    Ints lower = {};

#pragma GCC unroll 4
    for (; count > 0; count--, query += 8, lines += LINE_BYTES) {
        Octets x = *(const StoredOctets *) lines;

        prefetch_beyond(lines, ahead);
        lower = add_quad_products(lower, x & 15, (Octets) repeat_int(query));
        *products = add_quad_products(*products, x, (Octets) repeat_int(query + 4));
    }
    *products += 16 * lower;
}

#else

/* The lower halves are 16 times smaller than whole bytes, so their sums last that much longer. */
#define LINES_OF_LOWER_SUM (16 * SUMMED_LINES)

ALWAYS_INLINE void add_summed_lines(const int8_t *query, const uint8_t *lines, int count,
                                    ptrdiff_t ahead, Ints *products, Halves *lower)
{
    UNROLLED
    for (int i = 0; i < count; i++)
        prefetch_beyond(lines + LINE_BYTES * i, ahead);
    UNROLLED
    for (int r = 0; r < REGISTERS; r++) {
        const int8_t *factors = query;
        Halves whole = {};

        /* Otherwise the compiler loads the factors once, in instructions of their own. */
        __asm__ volatile("" : "+r"(factors));
        UNROLLED
        for (int i = 0; i < count; i++, factors += 2 * REPEATED_BYTES) {
            Octets x = ((const StoredOctets *) (lines + LINE_BYTES * i))[r];

            KEEP_IN_REGISTER(x);
            lower[r] += octet_pair_products(x & 15, *(const StoredOctets *) factors);
            whole += octet_pair_products(x, *(const StoredOctets *) (factors + REPEATED_BYTES));
            KEEP_IN_REGISTER(lower[r]);
        }
        products[r] = add_pair_products(products[r], (Words) whole, 1 - (Words){});
    }
}

ALWAYS_INLINE void add_coarse_lines(const VectorProbe *probe, const uint8_t *lines, int first,
                                    int count, ptrdiff_t ahead, Ints *products)
{
    const int8_t *query = probe->repeated_codes + 2 * REPEATED_BYTES * first;

    for (int left; count > 0; count -= LINES_OF_LOWER_SUM) {
        Halves lower[REGISTERS] = {};

        for (left = min_int(count, LINES_OF_LOWER_SUM); left >= SUMMED_LINES;
             left -= SUMMED_LINES) {
            add_summed_lines(query, lines, SUMMED_LINES, ahead, products, lower);
            query += SUMMED_LINES * 2 * REPEATED_BYTES;
            lines += SUMMED_LINES * LINE_BYTES;
        }
        if (left == 3)
            add_summed_lines(query, lines, 3, ahead, products, lower);
        else if (left == 2)
            add_summed_lines(query, lines, 2, ahead, products, lower);
        else if (left == 1)
            add_summed_lines(query, lines, 1, ahead, products, lower);
        UNROLLED
        for (int r = 0; r < REGISTERS; r++)
            products[r] = add_pair_products(products[r], (Words) lower[r], 16 - (Words){});
    }
}

#endif

/* The same for 7-bit codes. */
ALWAYS_INLINE void add_fine_lines(const VectorProbe *probe, const uint8_t *lines, int first,
                                  int count, ptrdiff_t ahead, Ints *products)
{
    const int8_t *query = probe->codes + 4 * first;

#pragma GCC unroll 4
    for (; count > 0; count--, query += 4, lines += LINE_BYTES) {
        prefetch_beyond(lines, ahead);
        UNROLLED
        for (int r = 0; r < REGISTERS; r++)
            products[r] = add_quad_products(products[r], (Octets) ((const StoredOctets *) lines)[r],
                                            (Octets) repeat_int(query));
    }
}

ALWAYS_INLINE void add_group(const VectorProbe *probe, const uint8_t *lines, int first, int count,
                             ptrdiff_t ahead, StoredInts *products, int bits)
{
    Ints sums[REGISTERS];

    UNROLLED
    for (int r = 0; r < REGISTERS; r++)
        sums[r] = first == 0 ? -probe->offset - (Ints){} : (Ints) products[r];
    if (bits == 4)
        add_coarse_lines(probe, lines, first, count, ahead, sums);
    else
        add_fine_lines(probe, lines, first, count, ahead, sums);
    UNROLLED
    for (int r = 0; r < REGISTERS; r++)
        products[r] = sums[r];
}

ALWAYS_INLINE void add_whole_groups(const VectorProbe *probe, const uint8_t *lines, int groups,
                                    ptrdiff_t ahead, int32_t *products, int bits, int per_group)
{
    for (; groups > 0; groups--, lines += per_group * LINE_BYTES, products += GROUP_ROWS)
        add_group(probe, lines, 0, per_group, ahead, (StoredInts *) products, bits);
}

/* A page may begin and end within a group. */
ALWAYS_INLINE void add_groups(const VectorProbe *probe, const uint8_t *lines, int first, int count,
                              ptrdiff_t ahead, int32_t *products, int bits)
{
    products += first / probe->lines * GROUP_ROWS;
    for (int line = first % probe->lines; count > 0; line = 0) {
        int groups = line == 0 ? count / probe->lines : 0;
        int done = groups > 0 ? groups * probe->lines : min_int(probe->lines - line, count);

        /* Short groups are common, and would spend a quarter of their time on counting lines. */
        if (groups > 0 && probe->lines == 4)
            add_whole_groups(probe, lines, groups, ahead, products, bits, 4);
        else if (groups > 0 && probe->lines == 6)
            add_whole_groups(probe, lines, groups, ahead, products, bits, 6);
        else if (groups > 0 && probe->lines == 8)
            add_whole_groups(probe, lines, groups, ahead, products, bits, 8);
        else if (groups > 0)
            add_whole_groups(probe, lines, groups, ahead, products, bits, probe->lines);
        else
            add_group(probe, lines, line, done, ahead, (StoredInts *) products, bits);
        count -= done;
        lines += done * LINE_BYTES;
        products += max_int(groups, 1) * GROUP_ROWS;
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

/* The VectorTerms of a register of rows. */
typedef struct RowTerms {
    Singles along;
    Singles norm;
    Singles per_code_norm;
    Singles angle_units;
    Singles residual;
} RowTerms;

ALWAYS_INLINE RowTerms unpack_terms(const VectorProbe *probe, const VectorGroup *rows, int first)
{
    Unsigneds lengths = (Unsigneds) * (const StoredInts *) (rows->lengths + first);
    Ints rounding = (Ints) * (const StoredInts *) (rows->rounding + first);
    Singles root = ints_to_singles(rounding & ((1 << ANGLE_BITS) - 1));

    return (RowTerms){.along = load_singles(rows->along + first),
                      .norm = (Singles) lengths,
                      .per_code_norm = (Singles) rounding,
                      .angle_units = root * root,
                      .residual =
                          (Singles) (lengths << RESIDUAL_BITS & -(uint32_t) probe->is_projected)};
}

/*
 * The most that the inner product can be, apart from the axis. If the codes meet at an angle of
 * cosine c, and rounding has turned the two vectors by `a` in all, then their own angle has a
 * cosine of at most c + a * sin + max(-c, 0) * a^2 / 2.
 */
ALWAYS_INLINE Singles most_product(const VectorProbe *probe, RowTerms rows, Ints products)
{
    const VectorTerms *query = &probe->terms;
    Singles cosine = ints_to_singles(products) * (rows.per_code_norm * query->per_code_norm);
    Singles angle = rows.angle_units * ANGLE_UNIT + query->angle;
    Singles slope =
        add_product(rough_sqrt(subtract_product(singles_of(1 + 2 * PACKED_COSINE_SLACK + 0x1p-18F),
                                                cosine, cosine)),
                    singles_max(-cosine, (Singles){}), angle * 0.5F);

    cosine = singles_min(add_product(cosine, slope, angle), singles_of(1));
    return add_product(rows.residual * query->residual, rows.norm * query->norm, cosine);
}

/* The squared length of the rows, apart from the axis. */
ALWAYS_INLINE Singles rest_squares(RowTerms rows)
{
    return add_product(rows.norm * rows.norm, rows.residual, rows.residual);
}

/* A lower bound of the squared distance, but for the rounding that along_error() covers. */
ALWAYS_INLINE Singles least_squares(const VectorProbe *probe, RowTerms rows, Singles most)
{
    const VectorTerms *query = &probe->terms;
    Singles gap = rows.along - query->along;
    Singles total = add_product(rest_squares(rows) +
                                    (query->norm * query->norm + query->residual * query->residual),
                                gap, gap);

    return total * (1 - probe->coding_slack) - 2 * most;
}

ALWAYS_INLINE Singles along_error(const VectorProbe *probe, RowTerms rows)
{
    return add_product(singles_of(fabsf(probe->terms.along) * 0x1p-22F + (float) UNDERFLOW_ERROR +
                                  probe->packing_error),
                       singles_abs(rows.along), singles_of(0x1p-22F));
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
                       .per_angle = factor * query->norm * ANGLE_UNIT,
                       .base = factor * query->norm * query->angle,
                       .along = factor * query->along,
                       .residual = factor * query->residual};
}

/* The rounding errors are those of register_bounds(), for any row that is within the threshold. */
ALWAYS_INLINE QuickTest quick_test(const VectorProbe *probe, float threshold, VectorMetric metric)
{
    const VectorTerms *query = &probe->terms;
    float slack = probe->coding_slack + probe->distance_slack + probe->length_slack;
    QuickTest test = scaled_test(query, metric == METRIC_L2       ? -2
                                        : metric == METRIC_COSINE ? 1 / probe->length
                                                                  : 1);

    if (metric == METRIC_L2) {
        float reach = (threshold + (fabsf(query->along) + fabsf(threshold)) * 0x1p-21F +
                       (float) UNDERFLOW_ERROR + probe->packing_error) *
                      (ROOT_SLACK + 2 * probe->distance_slack + 1.01F * probe->length_slack);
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

ALWAYS_INLINE bool are_all_beyond(const VectorProbe *probe, const QuickTest *test, RowTerms rows,
                                  Ints products, VectorMetric metric)
{
    Singles along = rows.along;
    Singles norm = rows.norm;
    Singles residual = rows.residual;
    Singles per_norm = add_product(
        add_product(singles_of(test->base), rows.angle_units, singles_of(test->per_angle)),
        ints_to_singles(products) * rows.per_code_norm, singles_of(test->per_product));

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
    Singles squares = add_product(rest_squares(rows) + 0x1p-100F, along, along);

    /* This is most < limit * length, with both sides squared and their signs kept. */
    return singles_at_most_bits(singles_of(FLT_MIN),
                                subtract_product(squares * (test->limit * fabsf(test->limit)), most,
                                                 singles_abs(most))) == (1U << INT_LANES) - 1;
}

/* A row whose `along` is NaN gets NaN. */
ALWAYS_INLINE Singles register_bounds(const VectorProbe *probe, RowTerms rows, Ints products,
                                      VectorMetric metric)
{
    const VectorTerms *query = &probe->terms;
    Singles along = rows.along;
    Singles squares = rest_squares(rows);
    Singles most = most_product(probe, rows, products);

    if (metric == METRIC_L2)
        return rough_sqrt(singles_max(least_squares(probe, rows, most), singles_of(FLT_MIN))) *
                   (1 / ROOT_SLACK - probe->distance_slack - probe->length_slack) -
               along_error(probe, rows);

    Singles length = rough_sqrt(add_product(squares + 0x1p-100F, along, along));
    float slack = probe->coding_slack + probe->distance_slack + probe->length_slack;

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
            RowTerms terms = unpack_terms(probe, &groups[group], first);

            if (__builtin_expect(are_all_beyond(probe, &test, terms, own, metric), true))
                continue;

            Singles bound =
                singles_max(register_bounds(probe, terms, own, metric), singles_of(-INFINITY));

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
