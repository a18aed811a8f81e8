/* Sums of absolute differences between the codes of edges (core/graphs/coded_edges.h). */
#include "core/base/host.h"
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

/* A step takes four registers of the query's edges, whose sums fill one register of 16 bits. */
#define PARTS 4
#define EDGE_LANES (PARTS * LANES)

#define EDGES_BETWEEN_INTERRUPTS 512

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

/* The sums of one edge of the row against a register of the query's edges. */
ALWAYS_INLINE LaneBits sum_differences(const uint8_t *query, size_t stride, const Octets *edge,
                                       int words)
{
    LaneBits sums = {};

    for (int word = 0; word < words; word++)
        sums += word_differences(edge[word], *(const StoredOctets *) (query + stride * word));
    return sums;
}

ALWAYS_INLINE void load_edge(const uint8_t *codes, int number, int words, Octets *edge)
{
    for (int word = 0; word < words; word++)
        edge[word] = repeat_word(codes + CODE_WORD * ((size_t) number * words + word));
    if (number % EDGES_BETWEEN_INTERRUPTS == EDGES_BETWEEN_INTERRUPTS - 1)
        host_check_interrupts();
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

ALWAYS_INLINE void least_differences_by(const CodedEdges *query, const uint8_t *codes, int edges,
                                        uint16_t *restrict of_query, uint16_t *restrict of_row,
                                        int words)
{
    const CodedEdges own = {.count = query->count, .stride = query->stride, .codes = query->codes};
    uint16_t shuffled[MAX_ELEMENTS];

    for (int first = 0; first < own.count; first += EDGE_LANES)
        *(StoredHalves *) (shuffled + first) = UINT16_MAX - (Halves){};
    for (int number = 0; number < edges; number++) {
        Octets edge[MOST_EDGE_DIMENSIONS / CODE_WORD];
        Halves least = UINT16_MAX - (Halves){};

        load_edge(codes, number, words, edge);
        for (int first = 0; first < own.count; first += EDGE_LANES) {
            StoredHalves *of_lanes = (StoredHalves *) (shuffled + first);
            Halves sums = {};

            UNROLLED
            for (int part = 0; part < PARTS; part++)
                sums |= (Halves) (sum_differences(own.codes + CODE_WORD * (first + part * LANES),
                                                  own.stride, edge, words)
                                  << 16 * part);
            least = halves_min(least, sums);
            *of_lanes = halves_min(*of_lanes, sums);
        }
        of_row[number] = halves_least(least);
    }
    for (int i = 0; i < own.count; i++)
        of_query[i] = shuffled[(i & -EDGE_LANES) + i % LANES * PARTS + i % EDGE_LANES / LANES];
}

void KERNEL(least_differences)(const CodedEdges *query, const uint8_t *codes, int edges,
                               uint16_t *of_query, uint16_t *of_row)
{
#define LEAST_DIFFERENCES(words) least_differences_by(query, codes, edges, of_query, of_row, words)
    WITH_WORDS(query->words, LEAST_DIFFERENCES);
}

/* Returns a bit for each sum up to the limit. With this exponent, they compare as doubles. */
ALWAYS_INLINE unsigned lanes_within(LaneBits sums, int limit)
{
    constexpr int64_t exponent = INT64_C(1) << 62;

    return mask_bits(
        lanes_less((Lanes) (sums | exponent), (Lanes) (exponent + limit + 1 - (LaneBits){})));
}

/* Lists the close ones among `count` pairs from `first` on. Returns false if there is no room. */
ALWAYS_INLINE bool list_pairs(const LaneBits sums[PARTS], int limit, ClosePair first, int count,
                              ClosePair *pairs, int *found, int room)
{
    int64_t values[EDGE_LANES];
    unsigned close = 0;

    UNROLLED
    for (int part = 0; part < PARTS; part++) {
        LaneBits own = sums[part];

        memcpy(values + part * LANES, &own, sizeof(own));
        close |= lanes_within(own, limit) << part * LANES;
    }
    for (; close && __builtin_ctz(close) < count; close &= close - 1) {
        if (*found == room)
            return false;
        pairs[(*found)++] = (ClosePair){.position = first.position + __builtin_ctz(close),
                                        .edge = first.edge,
                                        .differences = values[__builtin_ctz(close)]};
    }
    return true;
}

ALWAYS_INLINE int close_pairs_by(const CodedEdges *query, const uint8_t *codes, int edges,
                                 int limit, ClosePair *pairs, int room, int words)
{
    const uint8_t *own = query->codes;
    size_t stride = query->stride;
    int found = 0;

    for (int number = 0; number < edges; number++) {
        Octets edge[MOST_EDGE_DIMENSIONS / CODE_WORD];
        LaneBits keys = {};

        load_edge(codes, number, words, edge);
        for (int word = 0; word < words; word++)
            keys += word_differences(edge[word], repeat_word(query->corner + CODE_WORD * word));

        int key = (int) keys[0];
        int first = query->level_starts[max_int(key - limit, 0) >> query->key_shift];
        int end = query->level_starts[min_int(((key + limit) >> query->key_shift) + 1, KEY_LEVELS)];

        for (; first < end; first += EDGE_LANES) {
            LaneBits sums[PARTS];

            UNROLLED
            for (int part = 0; part < PARTS; part++)
                sums[part] =
                    sum_differences(own + CODE_WORD * (first + part * LANES), stride, edge, words);

            Halves least = halves_min(halves_min((Halves) sums[0], (Halves) sums[1]),
                                      halves_min((Halves) sums[2], (Halves) sums[3]));

            if (__builtin_expect(lanes_within((LaneBits) least, limit) != 0, 0) &&
                !list_pairs(sums, limit, (ClosePair){.position = first, .edge = number},
                            end - first, pairs, &found, room))
                return -1;
        }
    }
    return found;
}

int KERNEL(close_pairs)(const CodedEdges *query, const uint8_t *codes, int edges, int limit,
                        ClosePair *pairs, int room)
{
#define CLOSE_PAIRS(words) close_pairs_by(query, codes, edges, limit, pairs, room, words)
    return WITH_WORDS(query->words, CLOSE_PAIRS);
}
