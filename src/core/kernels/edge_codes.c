/* Coding edges, and summing the differences of their codes (core/graphs/coded_edges.h). */
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

/* A step takes a register from each part of a block, whose sums fill one register of 16 bits. */
#define EDGE_LANES (BLOCK_PARTS * LANES)

IN_MEMORY(uint16_t, StoredHalves, EDGE_LANES);

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a macro */
/* Calls `step` with a constant for the usual numbers of words, so that their loop is unrolled. */
#define WITH_WORDS(words, step)                                                                    \
    ((words) == 1 ? step(1) : (words) == 2 ? step(2) : (words) == 3 ? step(3) : step(words))
/* NOLINTEND(bugprone-macro-parentheses) */

ALWAYS_INLINE Octets repeat_word(const uint8_t *codes)
{
    int64_t bytes;

    memcpy(&bytes, codes, CODE_WORD);
    return (Octets) (bytes - (LaneBits){});
}

/* `stride` is the number of bytes from one word of the edge to its next. */
ALWAYS_INLINE void load_edge(const uint8_t *codes, size_t stride, int words, Octets *edge)
{
    for (int word = 0; word < words; word++)
        edge[word] = repeat_word(codes + stride * word);
}

/*
 * The sums of an edge against the lanes of a block from `first` on. They saturate at INT16_MAX,
 * which only lowers a bound.
 */
ALWAYS_INLINE Halves sum_differences(const uint8_t *block, int first, const Octets *edge, int words)
{
    Ints sums[BLOCK_PARTS] = {};

    UNROLLED
    for (int part = 0; part < BLOCK_PARTS; part++) {
        const uint8_t *lanes =
            block + lane_offset(2 * part) + (size_t) first / BLOCK_PARTS * CODE_WORD;

        for (int word = 0; word < words; word++)
            sums[part] += (Ints) word_differences(
                edge[word], *(const StoredOctets *) (lanes + edge_block_size(word)));
    }
    return (Halves) ints_packed((Ints) ints_packed(sums[0], sums[1]),
                                (Ints) ints_packed(sums[2], sums[3]));
}

ALWAYS_INLINE uint16_t halves_least(Halves x)
{
    uint16_t values[EDGE_LANES];
    uint16_t least = UINT16_MAX;

    memcpy(values, &x, sizeof(x));
    for (int i = 0; i < EDGE_LANES; i++)
        least = values[i] < least ? values[i] : least;
    return least;
}

ALWAYS_INLINE uint16_t least_differences_by(const CodedEdges *query, const uint8_t *lane,
                                            uint16_t *restrict least, int words)
{
    const uint8_t *blocks = query->blocks;
    Octets edge[MOST_EDGE_DIMENSIONS / CODE_WORD];
    Halves least_of_all = UINT16_MAX - (Halves){};

    load_edge(lane, edge_block_size(1), words, edge);
    for (size_t first = 0, count = query->count; first < count; first += EDGE_LANES) {
        Halves sums = sum_differences(blocks + edge_block_size(words) * (first / BLOCK_LANES),
                                      (int) (first % BLOCK_LANES), edge, words);

        least_of_all = halves_min(least_of_all, sums);
        *(StoredHalves *) (least + first) = halves_min(*(StoredHalves *) (least + first), sums);
    }
    return halves_least(least_of_all);
}

uint16_t KERNEL(least_differences)(const CodedEdges *query, const uint8_t *lane, uint16_t *least)
{
#define LEAST_DIFFERENCES(words) least_differences_by(query, lane, least, words)
    return WITH_WORDS(query->words, LEAST_DIFFERENCES);
}

/* Returns two bits for each lane, which are both set if it is within the limit. */
ALWAYS_INLINE uint64_t within_limit(Halves sums, Halves limit)
{
    return octets_at_most_bits((Octets) halves_excess(sums, limit), (Octets){});
}

/* Turns the bits of within_limit() into those of CloseLanes. */
ALWAYS_INLINE uint64_t lane_bits(uint64_t bits)
{
    return bits & bits >> 1 & ALL_LANES;
}

ALWAYS_INLINE uint64_t close_lanes_by(const uint8_t *block, const uint8_t *codes, uint64_t edges,
                                      Halves limit, CloseLanes *found, int words)
{
    uint64_t close = 0;

    for (; edges; edges &= edges - 1) {
        size_t number = __builtin_ctzll(edges);
        Octets edge[MOST_EDGE_DIMENSIONS / CODE_WORD];
        uint64_t bits = 0;

        load_edge(codes + number * edge_codes_size(words), CODE_WORD, words, edge);
        UNROLLED
        for (int first = 0; first < BLOCK_LANES; first += EDGE_LANES) {
            Halves sums = sum_differences(block, first, edge, words);

            *(StoredHalves *) (found[number].differences + first) = sums;
            bits |= within_limit(sums, limit) << 2 * first;
        }
        found[number].lanes = lane_bits(bits);
        close |= (uint64_t) (lane_bits(bits) != 0) << number;
    }
    return close;
}

uint64_t KERNEL(close_lanes)(const uint8_t *block, const uint8_t *codes, int words, uint64_t edges,
                             int limit, CloseLanes *found)
{
#define CLOSE_LANES(words)                                                                         \
    close_lanes_by(block, codes, edges, (uint16_t) limit - (Halves){}, found, words)
    return WITH_WORDS(words, CLOSE_LANES);
}

ALWAYS_INLINE Halves gaps_from_box(const uint16_t (*keys)[EDGE_BATCH / 2], int first,
                                   const KeyBox *box)
{
    Halves gaps = {};

    UNROLLED
    for (int k = 0; k < EDGE_KEYS; k++) {
        Halves x = *(const StoredHalves *) (keys[k] + first);

        gaps += halves_excess(x, box->most.values[k] - (Halves){}) |
                halves_excess(box->least.values[k] - (Halves){}, x);
    }
    return gaps;
}

uint64_t KERNEL(edges_near_box)(const KeyBatch *keys, const KeyBox *box, int limit)
{
    Halves most = (uint16_t) limit - (Halves){};
    uint64_t even = 0;
    uint64_t odd = 0;

    UNROLLED
    for (int first = 0; first < EDGE_BATCH / 2; first += EDGE_LANES) {
        even |= within_limit(gaps_from_box(keys->values[0], first, box), most) << 2 * first;
        odd |= within_limit(gaps_from_box(keys->values[1], first, box), most) << 2 * first;
    }
    return lane_bits(even) | lane_bits(odd) << 1;
}

/* Errors are summed as integers in these units, so every instruction set gets the same sum. */
#define UNIT_BITS 16

/* This covers three roundings of a float below 256, and its truncation to units. */
#define ROUNDING_UNITS 5

/* Stores a register of codes, and returns their errors. */
ALWAYS_INLINE Ints quantise(Singles values, const float *origin, float factor, uint8_t *codes)
{
    /* Halving the numbers keeps their difference finite. */
    Singles place = singles_clamp((0.5F * values - 0.5F * load_singles(origin)) * factor,
                                  (Singles){}, singles_of(UINT8_MAX));
    Ints units = __builtin_convertvector(place * (1 << UNIT_BITS), Ints);
    Ints rounded = (units + (1 << (UNIT_BITS - 1))) >> UNIT_BITS;
    Ints errors = units - (rounded << UNIT_BITS);

    *(OctetsForInts *) codes = __builtin_convertvector(rounded, OctetsForInts);
    return -ints_min(errors, -errors);
}

/* Returns the errors of an edge's codes. */
ALWAYS_INLINE Ints quantise_edge(const PackedFloat *vector, const float *origin, int dimensions,
                                 float factor, uint8_t *codes)
{
    int size = (int) edge_codes_size(edge_code_words(dimensions));
    int whole = dimensions & -INT_LANES;
    Ints units = {};

    for (int k = 0; k < whole; k += INT_LANES)
        units += quantise(*(const StoredSingles *) (vector + k), origin + k, factor, codes + k);
    if (whole < size) {
        uint8_t last[2 * CODE_WORD] = {};
        Singles rest = {};

        memcpy(&rest, vector + whole, sizeof(float) * (dimensions - whole));
        units += quantise(rest, origin + whole, factor, last);
        memcpy(codes + whole, last, size - whole);
    }
    return units;
}

float KERNEL(quantise_edges)(const EdgeQuantiser *quantiser, const VectorSet *vectors,
                             uint8_t *codes, float *errors)
{
    const VectorSet set = *vectors;
    int dimensions = quantiser->dimensions;
    size_t size = edge_codes_size(edge_code_words(dimensions));
    float factor = (float) (2.0 / quantiser->step);
    double unit = (double) quantiser->step / (1 << UNIT_BITS) / BLOCK_SLACK;
    int largest = 0;

    for (int i = 0; i < set.count; i++, codes += size) {
        int units = ints_sum(quantise_edge(set_vector(&set, i), quantiser->origin, dimensions,
                                           factor, codes)) +
                    ROUNDING_UNITS * dimensions;

        largest = max_int(units, largest);
        if (errors)
            errors[i] = (float) (unit * units);
    }
    return (float) (unit * largest);
}
