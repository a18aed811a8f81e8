/*
 * A mesh as a set of views. It is rendered along the 13 axes of a cube that lies in its frame
 * (frame.h). Each view gives three images: how squarely the surface faces the viewer, how thin the
 * part is, and its outline. A view's vector holds the magnitudes of their angular harmonics on a
 * few rings, which do not change when the view is turned, mirrored or seen from behind.
 *
 * Users store these vectors, so a change to any constant makes their old rows and new queries
 * differ.
 */
#ifndef SIMILARITY_CORE_SHAPES_VIEWS_H
#define SIMILARITY_CORE_SHAPES_VIEWS_H

#include "core/shapes/mesh.h"

#define VIEW_COUNT 13
#define VIEW_IMAGES 3
#define VIEW_RINGS 4
#define VIEW_HARMONICS 5
#define VIEW_DIMENSIONS (VIEW_IMAGES * VIEW_RINGS * VIEW_HARMONICS)

/* Both are multiples of the floats in the widest register. */
#define VIEW_PIXELS 48 /* on each side */
#define BLOCK_TRIANGLES 16

/* The depth of a pixel that shows nothing: this in front, and its negative at the back. */
#define NO_DEPTH 1e9F

/* Lengths are in units of the frame's radius, from the centre of mass. */
typedef struct TriangleBlock {
    float corners[3][3][BLOCK_TRIANGLES]; /* [corner][coordinate][triangle] */
} TriangleBlock;

/* Empty pixels surround an image, so that each pixel's neighbours can be read. */
#define VIEW_STRIDE (VIEW_PIXELS + BLOCK_TRIANGLES)
#define VIEW_FLOATS ((VIEW_PIXELS + 2) * VIEW_STRIDE)

static inline int pixel_at(int row, int column)
{
    return (row + 1) * VIEW_STRIDE + column;
}

/* The pixels cover the mesh's outline tightly, so they are oblong for a long or thin part. */
typedef struct View {
    float axes[3][3]; /* the images' x and y, and the line of sight */
    float first[2];   /* the centre of the first pixel */
    float pixel[2];   /* a pixel's sides */
    /* The least and the greatest depth, to be indexed by pixel_at(). */
    alignas(CACHE_LINE) float front[VIEW_FLOATS];
    float back[VIEW_FLOATS];
} View;

/* Sums over the points that a view shows, in front and at the back, weighted by their area. */
typedef struct ViewMoments {
    double weight;
    double position[3]; /* along the view's axes */
    double square;      /* of the distance from the origin */
} ViewMoments;

/* The real and imaginary parts of each harmonic, integrated over the area of its ring. */
typedef float ViewHarmonics[VIEW_IMAGES][VIEW_RINGS][VIEW_HARMONICS][2];

/* Moves the triangles, each of which must have an area. */
void describe_views(Triangle *triangles, size_t count, double vectors[VIEW_COUNT][VIEW_DIMENSIONS]);

#endif
