/*
 * A solid grid from triangles: the voxels they pass through, and those they enclose.
 *
 * A ray along each axis goes through every voxel's centre, and two of the three must find it
 * inside. A ray judges by the parity of its crossings, which does not depend on the way that faces
 * point. Parity misses two things, which are added to it: what doubled faces enclose, and the
 * space in which bodies overlap.
 */
#include <stdlib.h>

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
#define PIERCED 0x01                   /* a triangle passes through the voxel */
#define CROSSED(axis) (0x02 << (axis)) /* a ray crosses a triangle just before this centre */
#define ON_FACE(axis) (0x10 << (axis)) /* a triangle lies in the voxel's lower face */
#define VISITED 0x80                   /* fill_overlaps() has been here */

/* The rays that must find a centre inside. */
#define MAJORITY 2

/* The triangles that a ray crosses between one centre and the next. */
typedef struct Crossings {
    float plane;     /* plane_depth() of the first */
    int16_t winding; /* those that face the ray, less those that face away */
    bool is_odd;     /* their number */
    bool is_doubled; /* there are several, all in one plane */
} Crossings;

/* The working grid is one voxel longer on each axis, for marks in or beyond the last faces. */
typedef struct Marks {
    int resolution;
    size_t stride[3];
    uint8_t *bits;
    uint8_t *votes;       /* how many rays find the centre inside */
    int8_t *windings;     /* the sum over the rays of the sign of its winding number */
    Crossings *crossings; /* for one axis at a time */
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

static int64_t to_substeps(double coordinate)
{
    return (int64_t) (coordinate * SUBSTEPS + 0.5); /* NOLINT: not negative */
}

/* The first voxel whose centre is at or after a coordinate in substeps. */
static int first_centre(int64_t coordinate)
{
    return (int) ((coordinate + SUBSTEPS / 2 - 1) / SUBSTEPS);
}

/*
 * The depth of the triangle's plane a little to the side of a ray that crosses it at `depth`. On
 * the ray itself, the two faces of an edge that it grazes would look like one face listed twice.
 */
static float plane_depth(const Triangle t, int w, double depth)
{
    double normal[3];

    triangle_normal(t, normal);
    if (normal[w] == 0)
        return (float) depth;
    return (float) (depth - (normal[(w + 1) % 3] / 31 + normal[(w + 2) % 3] / 53) / normal[w]);
}

static void add_crossing(const Marks *marks, int w, size_t at, float plane, int direction)
{
    Crossings *crossings = &marks->crossings[at];

    if (!(marks->bits[at] & CROSSED(w))) {
        marks->bits[at] |= CROSSED(w);
        *crossings = (Crossings){.plane = plane};
    } else {
        crossings->is_doubled = fabsf(plane - crossings->plane) < TOUCH;
        if (!crossings->is_doubled)
            crossings->plane = NAN; /* which no later plane is close to */
    }
    crossings->winding = (int16_t) (crossings->winding + direction);
    crossings->is_odd = !crossings->is_odd;
}

/* Notes where the rays along axis w, through the voxels' centres, cross the triangle. */
static void mark_crossings(const Marks *marks, const Triangle t, int w)
{
    int u = (w + 1) % 3;
    int v = (w + 2) % 3;
    int64_t fixed[3][3];
    Box rays = EMPTY_BOX;

    for (int i = 0; i < 3; i++) {
        fixed[i][u] = to_substeps(t[i][u]);
        fixed[i][v] = to_substeps(t[i][v]);
        box_include(&rays, first_centre(fixed[i][u]), first_centre(fixed[i][v]), 0);
    }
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
            if ((turns != 3 && turns != -3) || area == 0)
                continue;
            depth /= (double) area;
            add_crossing(marks, w,
                         u_at * marks->stride[u] + v_at * marks->stride[v] +
                             first_centre(to_substeps(depth)) * marks->stride[w],
                         plane_depth(t, w, depth), -turns / 3);
        }
    }
}

/* What a ray has crossed so far. */
typedef struct Tally {
    int winding;
    bool is_odd;
    bool is_odd_once; /* the parity if a doubled face counts once */
} Tally;

static void tally_add(Tally *tally, const Crossings *crossings)
{
    tally->winding += crossings->winding;
    tally->is_odd ^= crossings->is_odd;
    tally->is_odd_once ^= crossings->is_odd || crossings->is_doubled;
}

/*
 * Gives a vote to each voxel that the ray finds inside the surface. A count that does not end at 0
 * has met a hole in the mesh, or for the winding number a flipped face, and is not used.
 */
static void vote_on_ray(const Marks *marks, int w, size_t start)
{
    size_t end = start + marks->resolution * marks->stride[w];
    const Crossings *first = NULL;
    const Crossings *last = NULL;
    Tally total = {};
    Tally tally = {};

    for (size_t at = start; at <= end; at += marks->stride[w]) {
        if (marks->bits[at] & CROSSED(w)) {
            last = &marks->crossings[at];
            first = first ? first : last;
            tally_add(&total, last);
        }
    }
    if (!first)
        return;

    /*
     * Further in, a doubled face is where two bodies touch, and parity is right. On the outside it
     * is a face listed twice, or two bodies that are flush. The winding number serves both, unless
     * the copies point opposite ways and cancel.
     */
    bool is_doubled = first->is_doubled || last->is_doubled;
    bool by_winding = is_doubled && total.winding == 0 && first->winding && last->winding;
    bool by_parity_once = is_doubled && !by_winding && !total.is_odd_once;

    for (size_t at = start; at < end; at += marks->stride[w]) {
        if (marks->bits[at] & CROSSED(w))
            tally_add(&tally, &marks->crossings[at]);
        marks->votes[at] += (tally.is_odd && !total.is_odd) || (by_winding && tally.winding) ||
                            (by_parity_once && tally.is_odd_once);
        if (total.winding == 0)
            marks->windings[at] = (int8_t) (marks->windings[at] + THREE_WAY(tally.winding, 0));
    }
}

static void vote_along(const Marks *marks, int w, const Triangle *triangles, size_t count)
{
    for (size_t n = 0; n < count; n++) {
        mark_crossings(marks, triangles[n], w);
        host_check_interrupts();
    }
    for (int u = 0; u < marks->resolution; u++)
        for (int v = 0; v < marks->resolution; v++)
            vote_on_ray(marks, w, u * marks->stride[(w + 1) % 3] + v * marks->stride[(w + 2) % 3]);
}

/*
 * Lists in `region` the empty centres that can be reached from `seed` without crossing a triangle.
 * Returns their number, or 0 if the region is open to the outside of the grid.
 */
static size_t find_enclosed_region(const Marks *marks, size_t seed, uint32_t *region)
{
    size_t count = 1;
    bool is_open = false;

    region[0] = (uint32_t) seed;
    marks->bits[seed] |= VISITED;
    for (size_t i = 0; i < count; i++) {
        for (int side = 0; side < 6; side++) {
            int k = side / 2;
            bool is_up = side % 2;
            size_t at = region[i];
            size_t next = is_up ? at + marks->stride[k] : at - marks->stride[k];
            int position = (int) (at / marks->stride[k] % (marks->resolution + 1));

            if (marks->bits[is_up ? next : at] & CROSSED(k))
                continue;
            if (position == (is_up ? marks->resolution - 1 : 0)) {
                is_open = true;
            } else if (marks->votes[next] < MAJORITY && !(marks->bits[next] & VISITED)) {
                marks->bits[next] |= VISITED;
                region[count++] = (uint32_t) next;
            }
        }
    }
    return is_open ? 0 : count;
}

/*
 * To parity, the overlap of two bodies looks like a cavity, but its winding number is not 0.
 * Flipped faces falsify the winding numbers of single rays, so an enclosed region is judged as a
 * whole, by the majority of all its rays.
 */
static void fill_overlaps(const Marks *marks, size_t volume)
{
    uint32_t *region = host_alloc(volume * sizeof(uint32_t));

    for (size_t seed = 0; seed < volume; seed++) {
        if (abs(marks->windings[seed]) < MAJORITY || marks->votes[seed] >= MAJORITY ||
            (marks->bits[seed] & VISITED))
            continue;

        size_t count = find_enclosed_region(marks, seed, region);
        int sum = 0;

        for (size_t i = 0; i < count; i++)
            sum += marks->windings[region[i]];
        if (2 * (size_t) abs(sum) > 3 * count)
            for (size_t i = 0; i < count; i++)
                marks->votes[region[i]] = MAJORITY;
    }
    host_free(region);
}

static bool is_solid(const Marks *marks, size_t at)
{
    return (marks->bits[at] & PIERCED) || marks->votes[at] >= MAJORITY;
}

/*
 * A sheet is a surface without thickness. One that lies exactly between two voxels pierces neither,
 * so it sets both. A face of a solid in such a place sets no further voxel.
 */
static bool borders_sheet(const Marks *marks, size_t at, const int *position)
{
    for (int k = 0; k < 3; k++) {
        size_t next = at + marks->stride[k];

        if ((marks->bits[at] & ON_FACE(k)) &&
            (position[k] == 0 || !is_solid(marks, at - marks->stride[k])))
            return true;
        if ((marks->bits[next] & ON_FACE(k)) && !is_solid(marks, next))
            return true;
    }
    return false;
}

void voxelize(const Triangle *triangles, size_t count, Grid *grid)
{
    size_t side = grid->size[0] + 1;
    size_t volume = side * side * side;
    uint8_t *bytes = memset(host_alloc(3 * volume), 0, 3 * volume);
    Marks marks = {.resolution = grid->size[0],
                   .stride = {side * side, side, 1},
                   .bits = bytes,
                   .votes = bytes + volume,
                   .windings = (int8_t *) bytes + 2 * volume,
                   .crossings = host_alloc(volume * sizeof(Crossings))};

    assert(grid->size[1] == grid->size[0] && grid->size[2] == grid->size[0]);
    for (size_t n = 0; n < count; n++) {
        mark_surface(&marks, triangles[n]);
        host_check_interrupts();
    }
    for (int w = 0; w < 3; w++)
        vote_along(&marks, w, triangles, count);
    host_free(marks.crossings);
    fill_overlaps(&marks, volume);
    FOR_EACH_VOXEL (whole_grid(grid->size), x, y, z) {
        size_t at = x * marks.stride[0] + y * marks.stride[1] + z;

        grid->voxels[voxel_at(grid->size, x, y, z)] =
            is_solid(&marks, at) || borders_sheet(&marks, at, (int[]){x, y, z});
    }
    host_free(bytes);
}
