/* The 48 orientations that rotate or mirror a grid onto its own axes. */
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

/*
 * Returns the orientation under which the grid sorts first. Applying it gives the same grid however
 * the input was oriented. `content` is the bounding box of the set voxels.
 */
Orientation canonical_orientation(const Grid *grid, const Box *content);

/* Returns where a box lies after its grid, of the given size, is put in the orientation. */
Box turn_box(const Box *box, const int *size, Orientation orientation);

#endif
