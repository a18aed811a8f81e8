/*
 * The frame maximises the sum over its axes of a polynomial of degree four. One part of that is the
 * square of the second moment along the axis, which alone would give the principal axes. The other
 * rewards faces that are perpendicular to the axis.
 *
 * If two axes p and q are turned by an angle t in their plane, the sum changes as the real part of
 * P(p + iq) * exp(-4it). So the best angle has a closed form, and the planes take turns as in
 * Jacobi's method.
 */
#include "core/shapes/frame.h"

#include <complex.h>

#include "core/base/host.h"

#define FACE_WEIGHT 0.3 /* of the faces' part, beside the moments' */
#define MAX_SWEEPS 16
#define SETTLED_ANGLE 1e-9

/* This pull to the present axes keeps rounding errors from turning a symmetric part. */
#define INERTIA 1e-6

/* A quadratic form in the products xx, yy, zz, xy, yz and zx of a vector's coordinates. */
#define PRODUCTS 6
typedef struct Quartic {
    double terms[PRODUCTS][PRODUCTS];
} Quartic;

typedef struct Face {
    double normal[3]; /* of length 1 */
    double share;     /* of the whole area */
} Face;

typedef struct Surface {
    Face *faces;
    size_t count;
    double moments[3][3]; /* their trace is 1 */
} Surface;

/* Adds weight * (the sum of factors[i] * the i-th product)^2. */
static inline void add_square(Quartic *quartic, const double *factors, double weight)
{
    for (int i = 0; i < PRODUCTS; i++)
        for (int j = 0; j < PRODUCTS; j++)
            quartic->terms[i][j] += weight * factors[i] * factors[j];
}

/* Adds weight * (normal . v)^4. */
static inline void add_face(Quartic *quartic, const Face *face, double weight)
{
    const double *n = face->normal;

    add_square(quartic,
               (double[]){n[0] * n[0], n[1] * n[1], n[2] * n[2], 2 * n[0] * n[1], 2 * n[1] * n[2],
                          2 * n[2] * n[0]},
               weight);
}

/* The polynomial's value at p + iq, where p and q are the two axes other than `fixed`. */
static double complex in_plane(const Quartic *quartic, const Axes axes, int fixed)
{
    const double *p = axes[(fixed + 1) % 3];
    const double *q = axes[(fixed + 2) % 3];
    double complex z[3] = {p[0] + I * q[0], p[1] + I * q[1], p[2] + I * q[2]};
    double complex products[PRODUCTS];
    double complex value = 0;

    for (int k = 0; k < 3; k++) {
        products[k] = z[k] * z[k];
        products[3 + k] = z[k] * z[(k + 1) % 3];
    }
    for (int i = 0; i < PRODUCTS; i++)
        for (int j = 0; j < PRODUCTS; j++)
            value += quartic->terms[i][j] * products[i] * products[j];
    return value;
}

static void turn_about(Axes axes, int fixed, double angle)
{
    for (int k = 0; k < 3; k++)
        rotate_pair(&axes[(fixed + 1) % 3][k], &axes[(fixed + 2) % 3][k], cos(angle), -sin(angle));
}

static void maximize(const Quartic *quartic, double inertia, Axes axes)
{
    double turned = INFINITY;

    for (int sweep = 0; sweep < MAX_SWEEPS && turned > SETTLED_ANGLE; sweep++) {
        turned = 0;
        for (int fixed = 0; fixed < 3; fixed++) {
            double angle = carg(in_plane(quartic, axes, fixed) + inertia) / 4;

            turn_about(axes, fixed, angle);
            turned += fabs(angle);
        }
    }
}

/*
 * A polynomial of degree four cannot see the corners of a triangle or a hexagon. In the plane where
 * it is weakest, a higher harmonic of the faces' directions decides if that is stronger.
 */
static void settle_polygon(const Surface *surface, const Quartic *quartic, Axes axes)
{
    enum {
        LEAST_ORDER = 6,
        ORDERS = 4
    }; /* 6, 8, 10 and 12 */
    double complex harmonics[ORDERS] = {};
    double strength = INFINITY;
    double angle = 0;
    int fixed = 0;

    for (int k = 0; k < 3; k++) {
        double own = cabs(in_plane(quartic, axes, k));

        fixed = own < strength ? k : fixed;
        strength = min_double(own, strength);
    }
    for (size_t n = 0; n < surface->count; n++) {
        const Face *face = &surface->faces[n];
        double complex z =
            dot(face->normal, axes[(fixed + 1) % 3]) + I * dot(face->normal, axes[(fixed + 2) % 3]);
        double complex square = z * z;
        double complex power = face->share * square * square;

        for (int i = 0; i < ORDERS; i++)
            harmonics[i] += power *= square;
    }
    for (int i = 0; i < ORDERS; i++) {
        int order = LEAST_ORDER + 2 * i;
        double own = FACE_WEIGHT * cabs(harmonics[i]) * 3 / order;
        /* Of the equally good angles take the least, counting those a quarter turn on as well. */
        int choices = order % 4 ? 2 * order : order;

        if (own > strength + INERTIA) {
            strength = own;
            angle = remainder(carg(harmonics[i]) / order, 2 * M_PI / choices);
        }
    }
    turn_about(axes, fixed, angle);
}

/* Sorts the keys in descending order, and the axes with them. */
static void sort_axes(double *keys, Axes axes)
{
    for (int step = 0; step < 3; step++) {
        int at = step % 2;

        if (keys[at] >= keys[at + 1])
            continue;

        double key = keys[at];

        keys[at] = keys[at + 1];
        keys[at + 1] = key;
        for (int k = 0; k < 3; k++)
            rotate_pair(&axes[at][k], &axes[at + 1][k], 0, -1);
    }
}

/* The caller frees the surface's faces. */
static Frame frame_of(Triangle *triangles, size_t count, Surface *surface)
{
    *surface = (Surface){.faces = host_alloc(sizeof(Face) * count), .count = count};

    Frame frame;
    Quartic quartic = {};
    double (*m)[3] = surface->moments;
    double area = find_principal_axes(triangles, count, m, frame.axes);
    double trace = m[0][0] + m[1][1] + m[2][2];
    double spreads[3];

    frame.radius = sqrt(trace / (12 * area));
    for (int i = 0; i < 9; i++)
        m[i / 3][i % 3] /= trace;
    add_square(&quartic,
               (double[]){m[0][0], m[1][1], m[2][2], 2 * m[0][1], 2 * m[1][2], 2 * m[2][0]}, 1);
    for (size_t n = 0; n < count; n++) {
        Face *face = &surface->faces[n];

        triangle_normal(triangles[n], face->normal);

        /* Moving a sliver to the centre may have rounded its area to 0. */
        double length = sqrt(dot(face->normal, face->normal)) + DBL_MIN;

        for (int k = 0; k < 3; k++)
            face->normal[k] /= length;
        face->share = length / (2 * area);
        add_face(&quartic, face, FACE_WEIGHT * face->share);
    }
    host_check_interrupts();
    maximize(&quartic, INERTIA, frame.axes);
    settle_polygon(surface, &quartic, frame.axes);
    for (int k = 0; k < 3; k++) {
        const double *axis = frame.axes[k];

        spreads[k] = dot(axis, (double[]){dot(m[0], axis), dot(m[1], axis), dot(m[2], axis)});
    }
    sort_axes(spreads, frame.axes);
    return frame;
}

Frame find_frame(Triangle *triangles, size_t count)
{
    Surface surface;
    Frame frame = frame_of(triangles, count, &surface);

    host_free(surface.faces);
    return frame;
}

/*
 * Turns the axes toward the faces that are nearly perpendicular to one. A face's weight is the
 * squared cosine of that angle, squared again `squarings` times.
 */
static void snap_to_faces(const Surface *surface, int squarings, Axes axes)
{
    double negligible = 1 - 20.0 / (1 << squarings); /* the weight is below exp(-20) */
    Quartic quartic = {};
    double total = 0;

    for (size_t n = 0; n < surface->count; n++) {
        const Face *face = &surface->faces[n];
        double weight = 0;

        for (int k = 0; k < 3; k++)
            weight = max_double(weight, dot(face->normal, axes[k]) * dot(face->normal, axes[k]));
        if (weight < negligible)
            continue;
        for (int i = 0; i < squarings; i++)
            weight *= weight;
        add_face(&quartic, face, weight * face->share);
        total += weight * face->share;
    }
    host_check_interrupts();
    maximize(&quartic, INERTIA * total, axes);
}

/* Fills the sides of the box along the axes, and returns half of its surface area. */
static double measure_box(const Triangle *triangles, size_t count, const Axes axes, double *sides)
{
    double least[3] = {INFINITY, INFINITY, INFINITY};
    double most[3] = {-INFINITY, -INFINITY, -INFINITY};

    for (size_t i = 0; i < 3 * count; i++) {
        for (int k = 0; k < 3; k++) {
            double along = dot((const double *) triangles + 3 * i, axes[k]);

            least[k] = min_double(along, least[k]);
            most[k] = max_double(along, most[k]);
        }
    }
    for (int k = 0; k < 3; k++)
        sides[k] = most[k] - least[k];
    return dot(sides, (double[]){sides[1], sides[2], sides[0]});
}

/*
 * The frame of an L-shaped bracket is a compromise between its faces and its diagonal. The box that
 * an engineer means lies along the faces, and is taken unless it is clearly the larger.
 */
void find_box(Triangle *triangles, size_t count, double *sides, Axes axes)
{
    Surface surface;
    Frame frame = frame_of(triangles, count, &surface);
    double frame_sides[3];

    memcpy(axes, frame.axes, sizeof(Axes));
    for (int squarings = 2; squarings <= 14; squarings += 6)
        snap_to_faces(&surface, squarings, axes);
    host_free(surface.faces);
    if (measure_box(triangles, count, axes, sides) >
        1.2 * measure_box(triangles, count, frame.axes, frame_sides)) {
        memcpy(axes, frame.axes, sizeof(Axes));
        memcpy(sides, frame_sides, sizeof(frame_sides));
    }
    sort_axes(sides, axes);
}
