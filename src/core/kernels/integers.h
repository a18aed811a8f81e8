/*
 * SIMD registers for the kernels that work on codes. Octets are uint8, Words int16, Halves uint16,
 * Ints int32 and Singles floats.
 */
#ifndef SIMILARITY_CORE_KERNELS_INTEGERS_H
#define SIMILARITY_CORE_KERNELS_INTEGERS_H

#include "core/kernels/lanes.h"

#define REGISTER_BYTES (LANES * 8)
#define INT_LANES (LANES * 2)

#define REGISTER(type, name) typedef type name __attribute__((vector_size(REGISTER_BYTES)))
#define IN_MEMORY(type, name, count)                                                               \
    typedef type name __attribute__((vector_size(sizeof(type) * (count)), aligned(1), may_alias))

REGISTER(uint8_t, Octets);
REGISTER(int16_t, Words);
REGISTER(uint16_t, Halves);
REGISTER(int32_t, Ints);
REGISTER(uint32_t, Unsigneds);
REGISTER(float, Singles);
IN_MEMORY(uint8_t, StoredOctets, REGISTER_BYTES);
IN_MEMORY(int32_t, StoredInts, INT_LANES);
IN_MEMORY(float, StoredSingles, INT_LANES);
IN_MEMORY(uint8_t, OctetsForWords, 2 * INT_LANES);
IN_MEMORY(uint8_t, OctetsForInts, INT_LANES);
IN_MEMORY(uint16_t, WordsForInts, INT_LANES);

/* These two prefetch one cache line at a time, at a fixed distance from what is being read. */
ALWAYS_INLINE ptrdiff_t distance_ahead(const void *memory, const char *ahead)
{
    return ahead ? (intptr_t) ahead - (intptr_t) memory : 0;
}

ALWAYS_INLINE void prefetch_beyond(const void *memory, ptrdiff_t distance)
{
    __builtin_prefetch((const void *) ((uintptr_t) memory + distance));
}

/* Broadcasts the four bytes at `memory` to every lane. */
ALWAYS_INLINE Ints repeat_int(const void *memory)
{
    int32_t value;

    memcpy(&value, memory, sizeof(value));
    return value - (Ints) {};
}

ALWAYS_INLINE Singles singles_of(float value)
{
    return value - (Singles) {};
}

ALWAYS_INLINE Singles load_singles(const float *memory)
{
    return *(const StoredSingles *) memory;
}

ALWAYS_INLINE Singles singles_abs(Singles x)
{
    return (Singles) ((Ints) x & INT32_MAX);
}

ALWAYS_INLINE Ints ints_select(Ints mask, Ints a, Ints b)
{
    return (mask & a) | (~mask & b);
}

#define singles_select(mask, a, b) ((Singles) ints_select(mask, (Ints) (a), (Ints) (b)))
#define upper_halves(x) ((Ints) ((Unsigneds) (x) >> 16))
#define ints_to_singles(x) __builtin_convertvector(x, Singles)

#ifdef __x86_64__

#if LANES == 8
#define X86(name) _mm512_##name
typedef __m512i Native;
#elif LANES == 4
#define X86(name) _mm256_##name
typedef __m256i Native;
#else
#define X86(name) _mm_##name
typedef __m128i Native;
#endif

/* This keeps GCC from regrouping a long sum, for which it would spill registers. */
#define KEEP_IN_REGISTER(x) __asm__("" : "+v"(x))

#define ON_TWO(type, name, a, b) ((type) X86(name)((Native) (a), (Native) (b)))
#define octets_add_saturated(a, b) ON_TWO(Octets, adds_epu8, a, b)
#define octets_excess(a, b) ON_TWO(Octets, subs_epu8, a, b)
#define octets_halved(x) ON_TWO(Octets, avg_epu8, x, (Octets) {})
#define halves_excess(a, b) ON_TWO(Halves, subs_epu16, a, b)
#define halves_mean(a, b) ON_TWO(Halves, avg_epu16, a, b)
#define words_max(a, b) ON_TWO(Words, max_epi16, a, b)
#define word_differences(a, b) ON_TWO(LaneBits, sad_epu8, a, b)
#define ints_packed(a, b) ON_TWO(Words, packs_epi32, a, b)
#define pair_products(a, b) ON_TWO(Ints, madd_epi16, a, b)
#define singles_min(a, b) ((Singles) X86(min_ps)(a, b))
#define singles_max(a, b) ((Singles) X86(max_ps)(a, b))
#define singles_sqrt(x) ((Singles) X86(sqrt_ps)(x))

#else

#define KEEP_IN_REGISTER(x) ((void) 0)

ALWAYS_INLINE Octets octets_add_saturated(Octets a, Octets b)
{
    return (a + b) | (Octets) (a + b < a);
}

/* Saturating subtraction: a - b, or zero if b is larger. */
#define octets_excess(a, b) (((a) - (b)) & (Octets) ((a) > (b)))
#define halves_excess(a, b) (((a) - (b)) & (Halves) ((a) > (b)))
/* These round up. */
#define octets_halved(x) ((x) - ((x) >> 1))
#define halves_mean(a, b) (((a) | (b)) - (((a) ^ (b)) >> 1))
#define words_max(a, b) ((Words) ints_select((Ints) ((a) > (b)), (Ints) (a), (Ints) (b)))

/* Sums the absolute differences in each word of eight octets. */
ALWAYS_INLINE LaneBits word_differences(Octets a, Octets b)
{
    Octets differences = octets_excess(a, b) | octets_excess(b, a);
    LaneBits sums = {};

    for (int i = 0; i < REGISTER_BYTES; i++)
        sums[i / 8] += differences[i];
    return sums;
}

/* Narrows four numbers of `a` and then four of `b`, with saturation. None may be negative. */
ALWAYS_INLINE Words ints_packed(Ints a, Ints b)
{
    Words packed;

    for (int i = 0; i < INT_LANES; i++) {
        packed[i] = (int16_t) min_int(a[i], INT16_MAX);
        packed[INT_LANES + i] = (int16_t) min_int(b[i], INT16_MAX);
    }
    return packed;
}

ALWAYS_INLINE Ints pair_products(Words a, Words b)
{
    Ints sums;

    for (int i = 0; i < INT_LANES; i++)
        sums[i] = a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1];
    return sums;
}

#define singles_min(a, b) singles_select((a) < (b), a, b)
#define singles_max(a, b) singles_select((a) > (b), a, b)

ALWAYS_INLINE Singles singles_sqrt(Singles x)
{
    return (Singles) {sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
}

#endif

ALWAYS_INLINE Words words_abs(Words x)
{
    return words_max(x, -x);
}

/* A NaN becomes `least`. */
ALWAYS_INLINE Singles singles_clamp(Singles x, Singles least, Singles most)
{
    return singles_min(singles_max(x, least), most);
}

/* These may be fused, which changes their rounding, so they are only for bounds. */
#if LANES > 2
#define add_product(sum, a, b) ((Singles) X86(fmadd_ps)(a, b, sum))
#define subtract_product(sum, a, b) ((Singles) X86(fnmadd_ps)(a, b, sum))
#else
#define add_product(sum, a, b) ((sum) + (a) * (b))
#define subtract_product(sum, a, b) ((sum) - (a) * (b))
#endif

#if LANES == 8

/* Adds the products of four octets each. `b` counts as signed, and two products must fit a word. */
#define add_quad_products(sum, a, b)                                                               \
    ((Ints) _mm512_dpbusd_epi32((Native) (sum), (Native) (a), (Native) (b)))
#define add_pair_products(sum, a, b)                                                               \
    ((Ints) _mm512_dpwssd_epi32((Native) (sum), (Native) (a), (Native) (b)))
#define load_words(memory)                                                                         \
    ((Words) _mm512_cvtepu8_epi16(_mm256_loadu_si256((const void *) (memory))))
#define octets_to_ints(memory)                                                                     \
    ((Ints) _mm512_cvtepu8_epi32(_mm_loadu_si128((const void *) (memory))))
#define words_to_ints(memory)                                                                      \
    ((Ints) _mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *) (memory))))
#define singles_at_most_bits(a, b) ((unsigned) _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ))
#define octets_at_most_bits(a, b) ((uint64_t) _mm512_cmple_epu8_mask((Native) (a), (Native) (b)))
#define load_table(memory)                                                                         \
    ((Octets) _mm512_broadcast_i32x4(_mm_loadu_si128((const void *) (memory))))

/* The relative error is at most 2^-14. x must be positive. */
#define rough_sqrt(x) ((x) * (Singles) _mm512_rsqrt14_ps(x))
#define add_rough_sqrt(sum, x) ((Singles) _mm512_fmadd_ps(x, _mm512_rsqrt14_ps(x), sum))

/* Adds one where a < b. */
#define count_less(count, a, b)                                                                    \
    ((Octets) _mm512_mask_add_epi8((Native) (count),                                               \
                                   _mm512_cmplt_epu8_mask((Native) (a), (Native) (b)),             \
                                   (Native) (count), _mm512_set1_epi8(1)))

#else

#define rough_sqrt(x) singles_sqrt(x)
#define add_rough_sqrt(sum, x) ((sum) + rough_sqrt(x))
#define add_pair_products(sum, a, b) ((sum) + pair_products(a, b))
#define add_quad_products(sum, a, b)                                                               \
    add_pair_products(sum, (Words) octet_pair_products(a, b), 1 - (Words) {})
#define count_less(count, a, b) ((count) - (Octets) ((a) < (b)))

#if LANES == 4
#define load_words(memory) ((Words) _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *) (memory))))
#define load_table(memory)                                                                         \
    ((Octets) _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *) (memory))))
#else
#define load_words(memory) __builtin_convertvector(*(const OctetsForWords *) (memory), Words)
#define load_table(memory) ((Octets) * (const StoredOctets *) (memory))
#endif
#define octets_to_ints(memory) __builtin_convertvector(*(const OctetsForInts *) (memory), Ints)
#define words_to_ints(memory) __builtin_convertvector(*(const WordsForInts *) (memory), Ints)

#ifdef __x86_64__
#define singles_at_most_bits(a, b) ((unsigned) X86(movemask_ps)((Singles) ((a) <= (b))))
#define octets_at_most_bits(a, b) ((uint64_t) (uint32_t) X86(movemask_epi8)((Native) ((a) <= (b))))
#else

ALWAYS_INLINE unsigned singles_at_most_bits(Singles a, Singles b)
{
    Ints bits = (a <= b) & (Ints) {1, 2, 4, 8};

    return bits[0] | bits[1] | bits[2] | bits[3];
}

ALWAYS_INLINE uint64_t octets_at_most_bits(Octets a, Octets b)
{
    /* The multiplication gathers the lowest bit of each byte in the top byte. */
    LaneBits ones = (LaneBits) ((Octets) (a <= b) & 1);

    return (uint64_t) ones[0] * 0x0102040810204080 >> 56 |
           (uint64_t) ones[1] * 0x0102040810204080 >> 56 << 8;
}

#endif
#endif

/* Turns the result of a comparison into one bit for each lane. */
#define ints_true_bits(mask) singles_at_most_bits(ints_to_singles(mask), singles_of(-1))

#if LANES == 8
#define INT_LANE_NUMBERS ((Ints) {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
#define ints_shifted_up(x, lanes)                                                                  \
    ((Ints) _mm512_alignr_epi32((Native) (x), (Native) {}, 16 - (lanes)))
#elif LANES == 4
#define INT_LANE_NUMBERS ((Ints) {0, 1, 2, 3, 4, 5, 6, 7})
#define ints_shifted_up(x, lanes)                                                                  \
    (ON_TWO(Ints, permutevar8x32_epi32, x, INT_LANE_NUMBERS - (lanes)) &                           \
     (INT_LANE_NUMBERS >= (lanes)))
#else
#define INT_LANE_NUMBERS ((Ints) {0, 1, 2, 3})
#define ints_shifted_up(x, lanes)                                                                  \
    ((lanes) == 1 ? (Ints) {0, (x)[0], (x)[1], (x)[2]} : (Ints) {0, 0, (x)[0], (x)[1]})
#endif

ALWAYS_INLINE int ints_sum(Ints x)
{
    int sum = 0;

    for (int lane = 0; lane < INT_LANES; lane++)
        sum += x[lane];
    return sum;
}

/* Each step adds one half of the lanes to the other. */
ALWAYS_INLINE float singles_sum(Singles x)
{
    float values[INT_LANES];

    memcpy(values, &x, sizeof(x));
    UNROLLED
    for (int half = INT_LANES / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; lane++)
            values[lane] += values[half + lane];
    return values[0];
}

/* Returns the inclusive prefix sums of the lanes. */
ALWAYS_INLINE Ints ints_running_sums(Ints x)
{
    x += ints_shifted_up(x, 1);
    x += ints_shifted_up(x, 2);
#if LANES > 2
    x += ints_shifted_up(x, 4);
#endif
#if LANES > 4
    x += ints_shifted_up(x, 8);
#endif
    return x;
}

ALWAYS_INLINE int octets_greatest(Octets x)
{
    uint8_t values[REGISTER_BYTES];
    uint8_t greatest = 0;

    memcpy(values, &x, sizeof(x));
    for (int i = 0; i < REGISTER_BYTES; i++)
        greatest = values[i] > greatest ? values[i] : greatest;
    return greatest;
}

#if LANES > 2
#define ints_min(a, b) ON_TWO(Ints, min_epi32, a, b)
#define halves_min(a, b) ON_TWO(Halves, min_epu16, a, b)
/* `b` counts as signed. The sum of two products must fit a signed word. */
#define octet_pair_products(a, b) ON_TWO(Halves, maddubs_epi16, a, b)
/* `table` has 16 entries, from load_table(). */
#define look_up(table, index) ON_TWO(Octets, shuffle_epi8, table, index)
#else

ALWAYS_INLINE Ints ints_min(Ints a, Ints b)
{
    return ints_select(a < b, a, b);
}

ALWAYS_INLINE Halves halves_min(Halves a, Halves b)
{
    return (Halves) ints_select((Ints) (a < b), (Ints) a, (Ints) b);
}

ALWAYS_INLINE Halves octet_pair_products(Octets a, Octets b)
{
    return ((Halves) a & UINT8_MAX) * (Halves) ((Words) ((Halves) b << 8) >> 8) +
           ((Halves) a >> 8) * (Halves) ((Words) b >> 8);
}

ALWAYS_INLINE Octets look_up(Octets table, Octets index)
{
    Octets found;

    for (int i = 0; i < REGISTER_BYTES; i++)
        found[i] = table[index[i]];
    return found;
}

#endif

#endif
