/* From meshes to voxels to the cover sequence model (Kriegel et al. 2004, section 2.1). */
#ifndef SIMILARITY_CORE_SHAPES_GRID_H
#define SIMILARITY_CORE_SHAPES_GRID_H

#include "core/base/common.h"

#define MAX_RESOLUTION 128

typedef struct Grid {
    int size[3];
    bool *voxels; /* [x][y][z] */
} Grid;

/* Corners are inclusive, and count from 0. */
typedef struct Box {
    int lower[3];
    int upper[3];
} Box;

static inline size_t voxel_at(const int *size, int x, int y, int z)
{
    return ((size_t) x * size[1] + y) * size[2] + z;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its arguments */
#define FOR_EACH_VOXEL(box, x, y, z)                                                               \
    for (int x = (box).lower[0]; (x) <= (box).upper[0]; (x)++)                                     \
        for (int y = (box).lower[1]; (y) <= (box).upper[1]; (y)++)                                 \
            for (int z = (box).lower[2]; (z) <= (box).upper[2]; (z)++)

/* NOLINTEND(bugprone-macro-parentheses) */

#define EMPTY_BOX                                                                                  \
    ((Box){.lower = {MAX_RESOLUTION, MAX_RESOLUTION, MAX_RESOLUTION}, .upper = {-1, -1, -1}})

static inline void box_include(Box *box, int x, int y, int z)
{
    *box = (Box){
        .lower = {min_int(box->lower[0], x), min_int(box->lower[1], y), min_int(box->lower[2], z)},
        .upper = {max_int(box->upper[0], x), max_int(box->upper[1], y), max_int(box->upper[2], z)}};
}

static inline Box whole_grid(const int *size)
{
    return (Box){.lower = {0, 0, 0}, .upper = {size[0] - 1, size[1] - 1, size[2] - 1}};
}

typedef double Triangle[3][3];

/* Scales and moves the triangles so that their bounding box is centred in [0, side]^3. False for a
 * point. */
bool fit_triangles(Triangle *triangles, size_t count, double side);

/* Turns them to their principal axes, the longest first. */
void align_triangles(Triangle *triangles, size_t count);

/* The triangles are fitted to the grid, which is an empty cube. */
void voxelize(const Triangle *triangles, size_t count, Grid *grid);

typedef struct Cover {
    bool adds;
    Box box;
    int error; /* the symmetric volume difference after this step */
} Cover;

/* The widest register, in voxels: so many may be read past the end of a line. */
#define VOXEL_PADDING 16

/* The search for a step's box, within a range of the voxels. */
typedef struct BoxSearch {
    int size[3];
    const uint8_t *states; /* with y varying fastest */
    size_t steps[2];       /* along x and z */
    int fixed_state;       /* the state that a box puts right */
    int broken_state;
    int32_t *space; /* box_search_space() of the whole grid */
    /* The best so far: the least change of the error, then the least volume */
    int change;
    int volume;
    Box box;
} BoxSearch;

static inline size_t box_search_space(const int *size)
{
    return (size_t) (size[2] + VOXEL_PADDING) * size[1] * (2 * size[0] + 3);
}

/* Returns how many covers there are: at most `most`. */
int cover_sequence(const Grid *grid, int most, Cover *covers);

/* Its centre relative to the grid's, then its extent, in units of the grid's longest side. */
void cover_features(const Grid *grid, const Box *box, double *features);

#endif
