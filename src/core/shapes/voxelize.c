/* A solid grid from triangles: the voxels they pass through, and those they enclose. */
#include "core/base/host.h"
#include "core/shapes/grid.h"

/*
 * A triangle that enters a voxel by less than this share of its side only touches it. The tolerance
 * is needed because files round their coordinates.
 */
#define TOUCH 1e-4

/*
 * Rays are intersected with triangles in fixed point, with this many units to a voxel, so that an
 * edge that two triangles share is neither hit twice nor missed.
 */
#define SUBSTEPS (1 << 20)

/* The bits of a voxel in the working grid. */
#define PIERCED 0x01 /* a triangle passes through the voxel */
#define CROSSING(axis)                                                                             \
    (0x02 << (axis)) /* rays cross an odd number of triangles just before this centre */
#define ON_FACE(axis) (0x10 << (axis)) /* a triangle lies in the voxel's lower face */

/* The working grid is one voxel longer on each axis, for marks in or beyond the last faces. */
typedef struct Marks {
    int resolution;
    size_t stride[3];
    uint8_t *bits;
} Marks;

/*
 * By the separating axis theorem, a box meets a triangle if and only if the dot product of its
 * corner with each test direction is in a certain range.
 */
#define TESTS 10

typedef struct Overlap {
    double direction[TESTS][3];
    double least[TESTS];
    double most[TESTS];
} Overlap;

static void cross(const double *a, const double *b, double *product)
{
    for (int k = 0; k < 3; k++)
        product[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

/* Prepares the tests for boxes that span from corner + `from` to corner + `to`. */
static void prepare_overlap(Overlap *overlap, const Triangle t, const double *from,
                            const double *to)
{
    double edges[3][3];

    for (int i = 0; i < 9; i++)
        edges[i / 3][i % 3] = t[(i / 3 + 1) % 3][i % 3] - t[i / 3][i % 3];
    for (int i = 0; i < 9; i++)
        cross(edges[i / 3], (double[]){i % 3 == 0, i % 3 == 1, i % 3 == 2}, overlap->direction[i]);
    cross(edges[0], edges[1], overlap->direction[9]);

    for (int i = 0; i < TESTS; i++) {
        const double *d = overlap->direction[i];
        double dots[3];

        for (int corner = 0; corner < 3; corner++)
            dots[corner] = d[0] * t[corner][0] + d[1] * t[corner][1] + d[2] * t[corner][2];
        overlap->least[i] = min_double(min_double(dots[0], dots[1]), dots[2]);
        overlap->most[i] = max_double(max_double(dots[0], dots[1]), dots[2]);
        for (int k = 0; k < 3; k++) {
            overlap->least[i] -= max_double(d[k] * from[k], d[k] * to[k]);
            overlap->most[i] -= min_double(d[k] * from[k], d[k] * to[k]);
        }
    }
}

/*
 * Marks the boxes of one line along axis w that meet the triangle. Each test is linear in w, so
 * those boxes are consecutive.
 */
static void mark_line(const Marks *marks, const Overlap *overlap, const Box *range, int w, int u_at,
                      int v_at, int bit)
{
    int u = (w + 1) % 3;
    int v = (w + 2) % 3;
    double first = range->lower[w];
    double last = range->upper[w];

    for (int i = 0; i < TESTS && first <= last; i++) {
        const double *d = overlap->direction[i];
        double low = overlap->least[i] - d[u] * u_at - d[v] * v_at;
        double high = overlap->most[i] - d[u] * u_at - d[v] * v_at;

        if (d[w] == 0) {
            last = low > 0 || high < 0 ? -1 : last;
        } else {
            first = max_double(first, (d[w] > 0 ? low : high) / d[w]);
            last = min_double(last, (d[w] > 0 ? high : low) / d[w]);
        }
    }
    if (first > last)
        return;
    for (int at = (int) first + ((int) first < first); at <= last; at++)
        marks->bits[u_at * marks->stride[u] + v_at * marks->stride[v] + at * marks->stride[w]] |=
            bit;
}

static void mark_surface(const Marks *marks, const Triangle t)
{
    double from[3] = {TOUCH, TOUCH, TOUCH};
    double to[3] = {1 - TOUCH, 1 - TOUCH, 1 - TOUCH};
    int bit = PIERCED;
    int w = 0;
    Box range;
    Overlap overlap;

    for (int k = 0; k < 3; k++) {
        range.lower[k] = (int) (min_double(min_double(t[0][k], t[1][k]), t[2][k]) + TOUCH);
        range.upper[k] = (int) (max_double(max_double(t[0][k], t[1][k]), t[2][k]) + 1 - TOUCH) - 1;
        if (range.upper[k] < range.lower[k]) {
            range.upper[k] = range.lower[k];
            from[k] = -TOUCH;
            to[k] = TOUCH;
            bit = ON_FACE(k);
        }
        w = range.upper[k] - range.lower[k] > range.upper[w] - range.lower[w] ? k : w;
    }
    if (range.upper[w] == range.lower[w]) {
        marks->bits[range.lower[0] * marks->stride[0] + range.lower[1] * marks->stride[1] +
                    range.lower[2]] |= bit;
        return;
    }
    prepare_overlap(&overlap, t, from, to);
    for (int u_at = range.lower[(w + 1) % 3]; u_at <= range.upper[(w + 1) % 3]; u_at++)
        for (int v_at = range.lower[(w + 2) % 3]; v_at <= range.upper[(w + 2) % 3]; v_at++)
            mark_line(marks, &overlap, &range, w, u_at, v_at, bit);
}

/* The first voxel whose centre is at or after a coordinate in substeps. */
static int first_centre(int64_t coordinate)
{
    return (int) ((coordinate + SUBSTEPS / 2 - 1) / SUBSTEPS);
}

/* Notes where the rays along axis w, through the voxels' centres, cross the triangle. */
static void mark_crossings(const Marks *marks, const Triangle t, int64_t fixed[3][3], int w)
{
    int u = (w + 1) % 3;
    int v = (w + 2) % 3;
    Box rays = EMPTY_BOX;

    for (int i = 0; i < 3; i++)
        box_include(&rays, first_centre(fixed[i][u]), first_centre(fixed[i][v]), 0);
    for (int u_at = rays.lower[0]; u_at < rays.upper[0]; u_at++) {
        for (int v_at = rays.lower[1]; v_at < rays.upper[1]; v_at++) {
            int64_t area = 0;
            double depth = 0;
            int turns = 0;

            for (int i = 0; i < 3; i++) {
                const int64_t *a = fixed[(i + 1) % 3];
                const int64_t *b = fixed[(i + 2) % 3];
                int64_t side = (b[u] - a[u]) * ((int64_t) v_at * SUBSTEPS + SUBSTEPS / 2 - a[v]) -
                               (b[v] - a[v]) * ((int64_t) u_at * SUBSTEPS + SUBSTEPS / 2 - a[u]);
                /*
                 * Break a tie on the edge as if the ray were moved slightly in u, and far less in
                 * v.
                 */
                int64_t sign = side ? side : a[v] != b[v] ? a[v] - b[v] : b[u] - a[u];

                turns += THREE_WAY(sign, 0);
                area += side;
                depth += (double) side * t[i][w];
            }
            if ((turns == 3 || turns == -3) && area != 0)
                marks->bits[u_at * marks->stride[u] + v_at * marks->stride[v] +
                            first_centre((int64_t) (depth / (double) area * SUBSTEPS)) *
                                marks->stride[w]] ^= CROSSING(w);
        }
    }
}

/*
 * Gives a vote to each voxel that the ray finds inside the surface. A ray that crosses an odd
 * number of triangles in all has gone through a hole in the mesh, and gives none.
 */
static void vote_on_ray(const Marks *marks, int w, size_t start, uint8_t *votes)
{
    int n = marks->resolution;
    int parity = 0;

    for (int at = 0; at <= n; at++)
        parity ^= marks->bits[start + at * marks->stride[w]];
    if (parity & CROSSING(w))
        return;
    for (int at = 0; at < n; at++) {
        parity ^= marks->bits[start + at * marks->stride[w]];
        votes[start + at * marks->stride[w]] += (parity & CROSSING(w)) != 0;
    }
}

static void vote_along(const Marks *marks, int w, uint8_t *votes)
{
    for (int u = 0; u < marks->resolution; u++)
        for (int v = 0; v < marks->resolution; v++)
            vote_on_ray(marks, w, u * marks->stride[(w + 1) % 3] + v * marks->stride[(w + 2) % 3],
                        votes);
}

static bool is_solid(const Marks *marks, const uint8_t *votes, size_t at)
{
    return (marks->bits[at] & PIERCED) || votes[at] >= 2;
}

/*
 * A sheet is a surface without thickness. One that lies exactly between two voxels pierces neither,
 * so it sets both. A face of a solid in such a place sets no further voxel.
 */
static bool borders_sheet(const Marks *marks, const uint8_t *votes, size_t at, const int *position)
{
    for (int k = 0; k < 3; k++) {
        size_t next = at + marks->stride[k];

        if ((marks->bits[at] & ON_FACE(k)) &&
            (position[k] == 0 || !is_solid(marks, votes, at - marks->stride[k])))
            return true;
        if ((marks->bits[next] & ON_FACE(k)) && !is_solid(marks, votes, next))
            return true;
    }
    return false;
}

void voxelize(const Triangle *triangles, size_t count, Grid *grid)
{
    size_t side = grid->size[0] + 1;
    size_t volume = side * side * side;
    Marks marks = {.resolution = grid->size[0],
                   .stride = {side * side, side, 1},
                   .bits = memset(host_alloc(2 * volume), 0, 2 * volume)};
    uint8_t *votes = marks.bits + volume;

    assert(grid->size[1] == grid->size[0] && grid->size[2] == grid->size[0]);
    for (size_t n = 0; n < count; n++) {
        int64_t fixed[3][3];

        for (int i = 0; i < 3; i++)
            for (int k = 0; k < 3; k++)
                fixed[i][k] =
                    (int64_t) (triangles[n][i][k] * SUBSTEPS + 0.5); /* NOLINT: not negative */
        mark_surface(&marks, triangles[n]);
        for (int w = 0; w < 3; w++)
            mark_crossings(&marks, triangles[n], fixed, w);
        host_check_interrupts();
    }
    for (int w = 0; w < 3; w++)
        vote_along(&marks, w, votes);
    FOR_EACH_VOXEL (whole_grid(grid->size), x, y, z) {
        size_t at = x * marks.stride[0] + y * marks.stride[1] + z;

        grid->voxels[voxel_at(grid->size, x, y, z)] =
            is_solid(&marks, votes, at) || borders_sheet(&marks, votes, at, (int[]){x, y, z});
    }
    host_free(marks.bits);
}
