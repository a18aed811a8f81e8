/* Limits and arithmetic shared by the whole core. */
#ifndef SIMILARITY_CORE_BASE_COMMON_H
#define SIMILARITY_CORE_BASE_COMMON_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MAX_ELEMENTS 8192 /* vectors, vertices or edges in a value */
#define MAX_DIMENSIONS 4096

#define CACHE_LINE 64

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* A short value sits in its table row unaligned, and is read in place. */
typedef float PackedFloat __attribute__((aligned(1)));
typedef double PackedDouble __attribute__((aligned(1)));

/* Arrays that a kernel reads or writes whole are padded to the widest register. */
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

/* Some C libraries make isfinite() a call. */
ALWAYS_INLINE bool is_finite(double x)
{
    return fabs(x) < INFINITY;
}

/* The greatest double below x, or minus infinity for that itself. nextafter() would be a call. */
static inline double next_below(double x)
{
    int64_t bits;

    if (x == 0 || x == -INFINITY)
        return x - DBL_TRUE_MIN;
    memcpy(&bits, &x, sizeof(bits));
    bits += x > 0 ? -1 : 1;
    memcpy(&x, &bits, sizeof(bits));
    return x;
}

#define THREE_WAY(a, b) (((a) > (b)) - ((a) < (b)))

static inline int compare_doubles(const void *a, const void *b)
{
    return THREE_WAY(*(const double *) a, *(const double *) b);
}

/* Takes off more than `steps` roundings of numbers up to `magnitude` can have added. */
static inline double round_down(double bound, double magnitude, double steps)
{
    return max_double(bound - magnitude * (steps + 2) * DBL_EPSILON, 0);
}

/* For internal bounds, whose tightness nobody sees: covers all rounding within the limits. */
static inline double safely_below(double bound)
{
    return bound * (1 - 0x1p-24);
}

#endif
