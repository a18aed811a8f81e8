/* The 48 ways to turn and mirror a box-shaped thing along its axes. */
#ifndef SIMILARITY_CORE_SHAPES_ORIENTATION_H
#define SIMILARITY_CORE_SHAPES_ORIENTATION_H

#include "core/shapes/grid.h"

#define PERMUTATIONS 6
#define SIGN_PATTERNS 8

/* New axis k is old axis axis_orders[permutation][k], reversed if bit k of `signs` is set. */
typedef struct Orientation {
    int permutation;
    int signs;
} Orientation;

/* The even permutations come first. */
extern const int axis_orders[PERMUTATIONS][3];

static inline bool is_reflection(Orientation orientation)
{
    return (__builtin_popcount(orientation.signs) + (orientation.permutation >= 3)) % 2;
}

Orientation inverse_orientation(Orientation orientation);

/* The orientation that makes the least grid: the same one, however the grid was turned before. */
Orientation canonical_orientation(const Grid *grid, const Box *content);

/* Where a box of a grid of that size comes to lie. */
Box turn_box(const Box *box, const int *size, Orientation orientation);

#endif
