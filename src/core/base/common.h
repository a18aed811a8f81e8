/* Limits and arithmetic shared by the whole core. */
#ifndef SIMILARITY_CORE_BASE_COMMON_H
#define SIMILARITY_CORE_BASE_COMMON_H

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MAX_ELEMENTS 8192 /* vectors, vertices or edges in a value */
#define MAX_DIMENSIONS 4096

#define CACHE_LINE 64

/* With the sanitizers' checks in every copy, the inlined kernels would take minutes to compile. */
#ifdef __SANITIZE_ADDRESS__
#define ALWAYS_INLINE static inline
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#endif

/* A varlena with a short header is not aligned, and these types let it be read in place. */
typedef float PackedFloat __attribute__((aligned(1)));
typedef double PackedDouble __attribute__((aligned(1)));

/*
 * The doubles in the widest SIMD register. An array is "padded" if its length is rounded up to a
 * multiple of this, so that a kernel (simd.h) can read and write whole registers.
 */
#define MAX_LANES 8

ALWAYS_INLINE int padded(int count)
{
    return (count + MAX_LANES - 1) & -MAX_LANES;
}

ALWAYS_INLINE int min_int(int a, int b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE int max_int(int a, int b)
{
    return a > b ? a : b;
}

ALWAYS_INLINE double min_double(double a, double b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE double max_double(double a, double b)
{
    return a > b ? a : b;
}

/* Some C libraries implement isfinite() as a function call, which is too slow for inner loops. */
ALWAYS_INLINE bool is_finite(double x)
{
    return fabs(x) < INFINITY;
}

static inline uint32_t bits_of_float(float value)
{
    uint32_t bits;

    memcpy(&bits, &value, sizeof(bits));
    return bits;
}

/* Returns nextafter(x, -INFINITY) without the cost of a library call. x must not be NaN. */
static inline double next_below(double x)
{
    int64_t bits;

    assert(!isnan(x));
    if (x == 0 || x == -INFINITY)
        return x - DBL_TRUE_MIN;
    memcpy(&bits, &x, sizeof(bits));
    bits += x > 0 ? -1 : 1;
    memcpy(&x, &bits, sizeof(bits));
    return x;
}

/*
 * The finaliser of SplitMix64. Sums of its results hash multisets, whatever their order. Stored
 * values depend on it, so it must never change.
 */
static inline uint64_t mix_bits(uint64_t bits)
{
    bits += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

/*
 * Prefetches `size` bytes at `ahead`, unless that is NULL, and returns their end. Prefetching a
 * little with each item hides the memory latency behind the arithmetic.
 */
ALWAYS_INLINE const char *prefetch_on(const char *ahead, size_t size)
{
    if (!ahead)
        return NULL;
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch(ahead + offset);
    return ahead + size;
}

/* How many bits it takes to write the number. */
ALWAYS_INLINE int bits_of(uint64_t number)
{
    return number ? 64 - __builtin_clzll(number) : 0;
}

#define THREE_WAY(a, b) (((a) > (b)) - ((a) < (b)))

static inline int compare_doubles(const void *a, const void *b)
{
    return THREE_WAY(*(const double *) a, *(const double *) b);
}

/*
 * Keeps a lower bound valid in spite of rounding: subtracts more than the error of `steps`
 * floating-point operations on numbers up to `magnitude`. The result is never negative.
 */
static inline double round_down(double bound, double magnitude, double steps)
{
    return max_double(bound - magnitude * (steps + 2) * DBL_EPSILON, 0);
}

/*
 * A coarser round_down() for bounds that users never see. The margin covers the rounding of any
 * computation within MAX_ELEMENTS and MAX_DIMENSIONS.
 */
static inline double safely_below(double bound)
{
    return bound * (1 - 0x1p-24);
}

#endif
