/*
 * A SIMD register of doubles, each of which is a lane. Arithmetic uses the compiler's vector
 * operators, and this file adds what they lack. lanes_min(a, b) is a < b ? a : b, so a NaN in `a`
 * is ignored and one in `b` is kept.
 */
#ifndef SIMILARITY_CORE_KERNELS_LANES_H
#define SIMILARITY_CORE_KERNELS_LANES_H

#include "core/base/common.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
#define LANES 8
#elif defined(__AVX2__)
#define LANES 4
#else
#define LANES 2
#endif

/* Unrolls a loop over a small array, so that the compiler can keep the array in registers. */
#define UNROLLED _Pragma("GCC unroll 8")

typedef double Lanes __attribute__((vector_size(LANES * 8)));
typedef double PackedLanes __attribute__((vector_size(LANES * 8), aligned(1), may_alias));
typedef int64_t LaneBits __attribute__((vector_size(LANES * 8)));
typedef int PackedIntLanes __attribute__((vector_size(LANES * 4), aligned(1), may_alias));

ALWAYS_INLINE Lanes lanes_load(const void *memory)
{
    return *(const PackedLanes *) memory;
}

ALWAYS_INLINE void lanes_store(double *memory, Lanes x)
{
    *(PackedLanes *) memory = x;
}

ALWAYS_INLINE void lanes_store_ints(int *memory, Lanes x)
{
    *(PackedIntLanes *) memory = __builtin_convertvector(x, PackedIntLanes);
}

ALWAYS_INLINE Lanes lanes_of(double x)
{
    return x - (Lanes) {};
}

ALWAYS_INLINE Lanes lanes_abs(Lanes x)
{
    return (Lanes) ((LaneBits) x & INT64_MAX);
}

#if LANES == 8

typedef __mmask8 LaneMask;

#define lanes_less(a, b) _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ)
#define lanes_at_most(a, b) _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ)
#define lanes_equal(a, b) _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ)
#define lanes_select(mask, a, b) ((Lanes) _mm512_mask_blend_pd(mask, b, a))
/* GCC may turn the plain form into a comparison and a blend, which takes three times as long. */
#define lanes_min(a, b) ((Lanes) _mm512_min_round_pd(a, b, _MM_FROUND_NO_EXC))
#define lanes_sqrt(x) ((Lanes) _mm512_sqrt_pd(x))
#define lanes_load_floats(memory)                                                                  \
    ((Lanes) _mm512_cvtps_pd(_mm256_loadu_ps((const void *) (memory))))
#define lanes_load_ints(memory)                                                                    \
    ((Lanes) _mm512_cvtepi32_pd(_mm256_loadu_si256((const void *) (memory))))
#define mask_bits(mask) ((unsigned) (mask))
#define LANE_NUMBERS ((Lanes) {0, 1, 2, 3, 4, 5, 6, 7})

/* Returns the minimum of all lanes, in every lane. */
ALWAYS_INLINE Lanes lanes_least(Lanes x)
{
    x = lanes_min(x, _mm512_shuffle_f64x2(x, x, 0x4e));
    x = lanes_min(x, _mm512_permutex_pd(x, 0x4e));
    return lanes_min(x, _mm512_permute_pd(x, 0x55));
}

#else

typedef LaneBits LaneMask;

#define lanes_less(a, b) ((LaneMask) ((a) < (b)))
#define lanes_at_most(a, b) ((LaneMask) ((a) <= (b)))
#define lanes_equal(a, b) ((LaneMask) ((a) == (b)))

#if LANES == 4

#define lanes_select(mask, a, b) ((Lanes) _mm256_blendv_pd(b, a, (Lanes) (mask)))
#define lanes_min(a, b) ((Lanes) _mm256_min_pd(a, b))
#define lanes_sqrt(x) ((Lanes) _mm256_sqrt_pd(x))
#define lanes_load_floats(memory) ((Lanes) _mm256_cvtps_pd(_mm_loadu_ps((const void *) (memory))))
#define lanes_load_ints(memory)                                                                    \
    ((Lanes) _mm256_cvtepi32_pd(_mm_loadu_si128((const void *) (memory))))
#define mask_bits(mask) ((unsigned) _mm256_movemask_pd((Lanes) (mask)))
#define LANE_NUMBERS ((Lanes) {0, 1, 2, 3})

ALWAYS_INLINE Lanes lanes_least(Lanes x)
{
    x = lanes_min(x, _mm256_permute2f128_pd(x, x, 1));
    return lanes_min(x, _mm256_permute_pd(x, 5));
}

#else

#define LANE_NUMBERS ((Lanes) {0, 1})

ALWAYS_INLINE Lanes lanes_select(LaneMask mask, Lanes a, Lanes b)
{
    return (Lanes) ((mask & (LaneBits) a) | (~mask & (LaneBits) b));
}

ALWAYS_INLINE Lanes lanes_min(Lanes a, Lanes b)
{
#ifdef __x86_64__
    return _mm_min_pd(a, b);
#else
    return lanes_select(lanes_less(a, b), a, b);
#endif
}

ALWAYS_INLINE unsigned mask_bits(LaneMask mask)
{
#ifdef __x86_64__
    return (unsigned) _mm_movemask_pd((Lanes) mask);
#else
    return (unsigned) ((mask[0] & 1) | (mask[1] & 2));
#endif
}

ALWAYS_INLINE Lanes lanes_sqrt(Lanes x)
{
    return (Lanes) {sqrt(x[0]), sqrt(x[1])};
}

ALWAYS_INLINE Lanes lanes_load_floats(const PackedFloat *memory)
{
    return (Lanes) {memory[0], memory[1]};
}

ALWAYS_INLINE Lanes lanes_load_ints(const int *memory)
{
    return (Lanes) {memory[0], memory[1]};
}

ALWAYS_INLINE Lanes lanes_least(Lanes x)
{
    return lanes_min(x, (Lanes) {x[1], x[0]});
}

#endif
#endif

/* For a register that holds the elements from `first` on, marks the lanes before `count`. */
ALWAYS_INLINE LaneMask lanes_before(int first, int count)
{
    return lanes_less(LANE_NUMBERS, lanes_of(count - first));
}

/*
 * The order of the additions depends on the instruction set, so use this only for bounds and for
 * integers.
 */
ALWAYS_INLINE double lanes_sum(Lanes x)
{
#if LANES == 8
    return _mm512_reduce_add_pd(x);
#elif LANES == 4
    return (x[0] + x[2]) + (x[1] + x[3]);
#else
    return x[0] + x[1];
#endif
}

ALWAYS_INLINE int mask_count(LaneMask mask)
{
    unsigned bits = mask_bits(mask);

    return LANES == 2 ? (int) ((bits + 1) / 2) : __builtin_popcount(bits);
}

#endif
