/*
 * From meshes to voxels to the cover sequence model (Kriegel et al. 2004, section 2.1). A cover is
 * a box that is added to or subtracted from an approximation of the object. The error is the number
 * of voxels in which the two differ, and each cover is chosen greedily to reduce it most.
 */
#ifndef SIMILARITY_CORE_SHAPES_GRID_H
#define SIMILARITY_CORE_SHAPES_GRID_H

#include "core/shapes/mesh.h"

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
    ((Box) {.lower = {MAX_RESOLUTION, MAX_RESOLUTION, MAX_RESOLUTION}, .upper = {-1, -1, -1}})

static inline void box_include(Box *box, int x, int y, int z)
{
    *box = (Box) {
        .lower = {min_int(box->lower[0], x), min_int(box->lower[1], y), min_int(box->lower[2], z)},
        .upper = {max_int(box->upper[0], x), max_int(box->upper[1], y), max_int(box->upper[2], z)}};
}

static inline Box whole_grid(const int *size)
{
    return (Box) {.lower = {0, 0, 0}, .upper = {size[0] - 1, size[1] - 1, size[2] - 1}};
}

/* The grid must be an empty cube, and the triangles must have been fitted to it. */
void voxelize(const Triangle *triangles, size_t count, Grid *grid);

typedef struct Cover {
    bool adds;
    Box box;
    int error; /* the symmetric volume difference after this step */
} Cover;

/* A kernel may read this many voxels past the end of a line, to fill its widest register. */
#define VOXEL_PADDING 16

/* The search for the next cover's box, within a part of the grid. */
typedef struct BoxSearch {
    int size[3];
    const uint8_t *states; /* with y varying fastest */
    size_t steps[2];       /* the strides of `states` along x and z */
    int fixed_state;       /* the state of the wrong voxels that the box would correct */
    int broken_state;      /* the state of the correct voxels that it would make wrong */
    int32_t *space;        /* working memory, as long as box_search_space() of the whole grid */
    /* The best box so far has the most negative change of the error, then the least volume. */
    int change;
    int volume;
    Box box;
} BoxSearch;

static inline size_t box_search_space(const int *size)
{
    return (size_t) (size[2] + VOXEL_PADDING) * size[1] * (2 * size[0] + 3);
}

/* Fills up to `most` covers and returns their number, which is less if the error reaches 0. */
int cover_sequence(const Grid *grid, int most, Cover *covers);

/*
 * Fills the box's centre relative to the grid's, then its extent, both in units of the grid's
 * longest side.
 */
void cover_features(const Grid *grid, const Box *box, double *features);

#endif
