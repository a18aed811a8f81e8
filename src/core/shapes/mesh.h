/* A mesh is a list of triangles. These functions move it into a standard position. */
#ifndef SIMILARITY_CORE_SHAPES_MESH_H
#define SIMILARITY_CORE_SHAPES_MESH_H

#include "core/base/common.h"

typedef double Triangle[3][3];

/* Three orthogonal unit vectors, one in each row. */
typedef double Axes[3][3];

static inline double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void cross(const double *a, const double *b, double *product)
{
    for (int k = 0; k < 3; k++)
        product[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

static inline void rotate_pair(double *x, double *y, double cosine, double sine)
{
    double old = *x;

    *x = cosine * old - sine * *y;
    *y = sine * old + cosine * *y;
}

/* The normal's length is twice the triangle's area. */
static inline void triangle_normal(const Triangle t, double *normal)
{
    cross((double[]) {t[1][0] - t[0][0], t[1][1] - t[0][1], t[1][2] - t[0][2]},
          (double[]) {t[2][0] - t[0][0], t[2][1] - t[0][1], t[2][2] - t[0][2]}, normal);
}

/*
 * Scales and moves the triangles so that their bounding box is centred in [0, side]^3. Returns half
 * of what its longest side was, which is 0 if all corners are the same point.
 */
double fit_triangles(Triangle *triangles, size_t count, double side);

/*
 * Removes the triangles that have no area or repeat an earlier one, and returns how many stay. They
 * must have been fitted to a side of 1.
 */
size_t keep_distinct_faces(Triangle *triangles, size_t count);

/*
 * Moves the surface's centre of mass to the origin. Fills its second moments, multiplied by twelve
 * times its area, and its principal axes, the longest first. Returns the area.
 */
double find_principal_axes(Triangle *triangles, size_t count, double moments[3][3], Axes axes);

/* Rotates the triangles to their principal axes. */
void align_triangles(Triangle *triangles, size_t count);

#endif
