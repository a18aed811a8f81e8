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

/* Without VNNI, the products of 4-bit codes are summed in 16 bits for as long as they fit. */
#define LINES_IN_WORDS (LANES == 8 ? 0 : 4)

ALWAYS_INLINE Octets upper_codes(Octets x)
{
    return (Octets) ((Halves) x >> 4) & 15;
}

ALWAYS_INLINE void add_lines_in_words(const int8_t *query, const uint8_t *lines, ptrdiff_t ahead,
                                      Ints sums[REGISTERS])
{
    Halves words[REGISTERS] = {};

    UNROLLED
    for (int i = 0; i < LINES_IN_WORDS; i++, lines += LINE_BYTES, query += 8) {
        prefetch_beyond(lines, ahead);
        UNROLLED
        for (int r = 0; r < REGISTERS; r++) {
            Octets x = ((const StoredOctets *) lines)[r];

            words[r] += octet_pair_products(x & 15, (Octets) repeat_int(query)) +
                        octet_pair_products(upper_codes(x), (Octets) repeat_int(query + 4));
        }
    }
    UNROLLED
    for (int r = 0; r < REGISTERS; r++)
        sums[r] = add_pair_products(sums[r], (Words) words[r], 1 - (Words){});
}

/* Adds `count` lines of one group to its sums. */
ALWAYS_INLINE void add_lines(const int8_t *query, const uint8_t *lines, int count, ptrdiff_t ahead,
                             bool is_new, int32_t *products, int bits)
{
    Ints lower[REGISTERS] = {};
    Ints upper[REGISTERS] = {};
    int i = 0;

    for (; bits == 4 && LINES_IN_WORDS > 0 && i + LINES_IN_WORDS <= count; i += LINES_IN_WORDS)
        add_lines_in_words(query + 8 * i, lines + LINE_BYTES * i, ahead, lower);
    for (; i < count; i++) {
        const uint8_t *line = lines + LINE_BYTES * i;
        const int8_t *own = query + (bits == 4 ? 8 : 4) * i;

        prefetch_beyond(line, ahead);
        UNROLLED
        for (int r = 0; r < REGISTERS; r++) {
            Octets x = ((const StoredOctets *) line)[r];

            lower[r] =
                add_quad_products(lower[r], bits == 4 ? x & 15 : x, (Octets) repeat_int(own));
            if (bits == 4)
                upper[r] =
                    add_quad_products(upper[r], upper_codes(x), (Octets) repeat_int(own + 4));
        }
    }
    UNROLLED
    for (int r = 0; r < REGISTERS; r++) {
        StoredInts *sums = (StoredInts *) products + r;

        *sums = lower[r] + upper[r] + (is_new ? (Ints){} : (Ints) *sums);
    }
}

void KERNEL(code_products)(const VectorProbe *probe, const void *lines, int first, int count,
                           const char *ahead, int32_t *products)
{
    ptrdiff_t distance = distance_ahead(lines, ahead);
    const uint8_t *next = lines;

    products += first / probe->lines * GROUP_ROWS;
    for (int line = first % probe->lines, part; count > 0;
         line = 0, count -= part, next += part * LINE_BYTES, products += GROUP_ROWS) {
        part = min_int(probe->lines - line, count);
        if (probe->bits == 4)
            add_lines(probe->codes + 8 * line, next, part, distance, line == 0, products, 4);
        else
            add_lines(probe->codes + 4 * line, next, part, distance, line == 0, products, 7);
    }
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
 * cosine of at most c + a * sin + max(-c, 0) * a^2 / 2. The quick form takes the sine for 1.
 */
ALWAYS_INLINE Singles most_product(const VectorProbe *probe, const VectorGroup *rows, int first,
                                   Ints products, bool is_quick)
{
    const VectorTerms *query = &probe->terms;
    Singles cosine = ints_to_singles(products - probe->offset) *
                     (load_singles(rows->per_code_norm + first) * query->per_code_norm);
    Singles angle = load_singles(rows->angle + first) + query->angle;
    Singles slope =
        is_quick
            ? add_product(singles_of(1), angle, singles_of(0.5F))
            : add_product(rough_sqrt(subtract_product(singles_of(1 + 0x1p-18F), cosine, cosine)),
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

/* Without AVX-512 square roots are slow, and most rows can be ruled out with none. */
ALWAYS_INLINE bool are_all_beyond(const VectorProbe *probe, const VectorGroup *rows, int first,
                                  Ints products, float threshold)
{
    Singles most = most_product(probe, rows, first, products, true);
    Singles reach =
        (threshold + along_error(probe, rows, first)) * (ROOT_SLACK + 2 * probe->distance_slack);

    return singles_at_most_bits(add_product(singles_of(FLT_MIN), reach, reach),
                                least_squares(probe, rows, first, most)) == (1U << INT_LANES) - 1;
}

/* A row whose `along` is NaN gets NaN. */
ALWAYS_INLINE Singles register_bounds(const VectorProbe *probe, const VectorGroup *rows, int first,
                                      Ints products, VectorMetric metric)
{
    const VectorTerms *query = &probe->terms;
    Singles along = load_singles(rows->along + first);
    Singles squares = rest_squares(rows, first);
    Singles most = most_product(probe, rows, first, products, false);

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
    for (int group = 0; group < count; group++) {
        unsigned rows = 0;

        ahead = prefetch_on(ahead, sizeof(VectorGroup));
        for (int first = 0; first < GROUP_ROWS; first += INT_LANES) {
            int at = group * GROUP_ROWS + first;
            Ints own = *(const StoredInts *) (products + at);

            if (LANES < 8 && metric == METRIC_L2 &&
                are_all_beyond(probe, &groups[group], first, own, threshold))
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
