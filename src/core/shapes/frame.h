/*
 * A mesh's frame: three axes that turn with it. Principal axes alone would not do, because they are
 * arbitrary for a cube, a square bar or a nut. The directions of the faces settle those.
 */
#ifndef SIMILARITY_CORE_SHAPES_FRAME_H
#define SIMILARITY_CORE_SHAPES_FRAME_H

#include "core/shapes/mesh.h"

typedef struct Frame {
    Axes axes;     /* by descending spread of the surface */
    double radius; /* the root mean square distance of the surface from its centre of mass */
} Frame;

/* Both move the centre of mass to the origin. Each triangle must have an area. */
Frame find_frame(Triangle *triangles, size_t count);

/* Fills the sides of a tight box around the mesh, longest first, and their directions. */
void find_box(Triangle *triangles, size_t count, double *sides, Axes axes);

#endif
