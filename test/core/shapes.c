#include "harness.h"

#include "core/base/host.h"
#include "core/sets/oriented.h"
#include "core/shapes/views.h"

#define MAX_SIDE 32
#define MAX_VOXELS (MAX_SIDE * MAX_SIDE * MAX_SIDE)
#define COVERS 6

static int volume_of(const Box *box)
{
    return (box->upper[0] - box->lower[0] + 1) * (box->upper[1] - box->lower[1] + 1) *
           (box->upper[2] - box->lower[2] + 1);
}

static void paint(const Grid *grid, bool *voxels, const Box *box, bool value)
{
    FOR_EACH_VOXEL (*box, x, y, z)
        voxels[voxel_at(grid->size, x, y, z)] = value;
}

static Box random_box(const int *size)
{
    Box box;

    for (int k = 0; k < 3; k++) {
        box.lower[k] = random_below(size[k]);
        box.upper[k] = box.lower[k] + random_below(size[k] - box.lower[k]);
    }
    return box;
}

static int gain_of(const Grid *grid, const bool *covered, const Box *box, bool adds)
{
    int gain = 0;

    FOR_EACH_VOXEL (*box, x, y, z) {
        size_t at = voxel_at(grid->size, x, y, z);

        gain += (covered[at] != grid->voxels[at]) - (adds != grid->voxels[at]);
    }
    return gain;
}

/* Over all boxes and both signs: the greatest gain, and the least volume that has it. */
static int best_gain(const Grid *grid, const bool *covered, int *volume)
{
    int best = 0;

    *volume = 0;
    FOR_EACH_VOXEL (whole_grid(grid->size), x, y, z) {
        Box rest = whole_grid(grid->size);

        memcpy(rest.lower, (int[]){x, y, z}, sizeof(rest.lower));
        FOR_EACH_VOXEL (rest, last_x, last_y, last_z) {
            Box box = {.lower = {x, y, z}, .upper = {last_x, last_y, last_z}};
            int gain =
                max_int(gain_of(grid, covered, &box, true), gain_of(grid, covered, &box, false));

            if (gain > best || (gain == best && volume_of(&box) < *volume)) {
                best = gain;
                *volume = volume_of(&box);
            }
        }
    }
    return best;
}

static void check_greedy(const Grid *grid)
{
    static bool covered[MAX_VOXELS];
    Cover covers[COVERS];
    int count = cover_sequence(grid, COVERS, covers);
    Box all = whole_grid(grid->size);
    int volume;

    paint(grid, covered, &all, false);
    for (int i = 0; i < count; i++) {
        int error = 0;

        CHECK(gain_of(grid, covered, &covers[i].box, covers[i].adds) ==
              best_gain(grid, covered, &volume));
        CHECK(volume_of(&covers[i].box) == volume);
        paint(grid, covered, &covers[i].box, covers[i].adds);
        for (int at = 0; at < volume_of(&all); at++)
            error += covered[at] != grid->voxels[at];
        CHECK(covers[i].error == error);
        same_everywhere((double) voxel_at(grid->size, covers[i].box.lower[0],
                                          covers[i].box.lower[1], covers[i].box.upper[2]));
    }
    CHECK(count == COVERS || best_gain(grid, covered, &volume) == 0);
}

static VectorSet cover_set(const Grid *grid, float *values)
{
    Cover covers[COVERS];
    int count = cover_sequence(grid, COVERS, covers);

    for (int i = 0; i < count; i++) {
        double features[COVER_DIMENSIONS];

        cover_features(grid, &covers[i].box, features);
        for (int k = 0; k < COVER_DIMENSIONS; k++)
            values[i * COVER_DIMENSIONS + k] = (float) features[k];
    }
    return (VectorSet){
        .count = count, .dimensions = count ? COVER_DIMENSIONS : 0, .values = values};
}

typedef struct OrientedPair {
    VectorSet a;
    VectorSet b;
    bool reflections;
} OrientedPair;

static double distance_with_cutoff(const void *context, double cutoff)
{
    const OrientedPair *pair = context;
    OrientedQuery query;

    oriented_query_init(&query, &pair->a);

    double distance = oriented_distance(&query, &pair->b, pair->reflections, cutoff);

    CHECK(distance > cutoff || oriented_bound(&query, &pair->b, cutoff) <= distance);
    oriented_query_free(&query);
    return distance;
}

static void check_turned(const Grid *grid)
{
    static bool voxels[MAX_VOXELS];
    int number = random_below(PERMUTATIONS * SIGN_PATTERNS);
    Orientation orientation = {.permutation = number / SIGN_PATTERNS,
                               .signs = number % SIGN_PATTERNS};
    Grid turned = {.voxels = voxels};
    float values[2][COVERS * COVER_DIMENSIONS];

    for (int k = 0; k < 3; k++)
        turned.size[k] = grid->size[axis_orders[orientation.permutation][k]];
    FOR_EACH_VOXEL (whole_grid(grid->size), x, y, z) {
        Box voxel =
            turn_box(&(Box){.lower = {x, y, z}, .upper = {x, y, z}}, grid->size, orientation);

        paint(&turned, voxels, &voxel, grid->voxels[voxel_at(grid->size, x, y, z)]);
    }
    CHECK(distance_with_cutoff(&(OrientedPair){.a = cover_set(grid, values[0]),
                                               .b = cover_set(&turned, values[1]),
                                               .reflections = true},
                               INFINITY) == 0);
}

#define MESH_SIDE 16
#define MAX_BODIES 4

typedef struct Mesh {
    Triangle triangles[MAX_BODIES * 24];
    size_t count;
} Mesh;

static void flip(Triangle t)
{
    for (int k = 0; k < 3; k++) {
        double first = t[0][k];

        t[0][k] = t[1][k];
        t[1][k] = first;
    }
}

/* The faces point outward or inward, and are cut along one diagonal or the other. */
static void add_box(Mesh *mesh, const Box *box, bool is_inward, int diagonal)
{
    for (int n = 0; n < 12; n++) {
        int w = n / 4;
        int side = n / 2 % 2;
        double (*t)[3] = mesh->triangles[mesh->count++];

        for (int i = 0; i < 3; i++) {
            int corner = (i + n % 2 * 2 + diagonal) % 4;
            int is_upper[3] = {side, corner == 1 || corner == 2, corner >= 2};

            for (int j = 0; j < 3; j++) {
                int k = (w + j) % 3;

                t[i][k] = is_upper[j] ? box->upper[k] + 1 : box->lower[k];
            }
        }
        if (side == is_inward)
            flip(t);
    }
}

static bool gives_solid(const Mesh *mesh, const bool *expected)
{
    bool voxels[MESH_SIDE * MESH_SIDE * MESH_SIDE] = {};
    Grid grid = {.size = {MESH_SIDE, MESH_SIDE, MESH_SIDE}, .voxels = voxels};

    voxelize(mesh->triangles, mesh->count, &grid);
    return memcmp(voxels, expected, sizeof(voxels)) == 0;
}

/* Bodies that overlap, touch, are flush or lie within each other give their union. */
static void check_union(const Grid *grid, bool is_inside_out)
{
    Box all = whole_grid(grid->size);
    Mesh mesh = {};

    paint(grid, grid->voxels, &all, false);
    for (int i = 0; i < MAX_BODIES; i++) {
        Box box = random_box(grid->size);

        paint(grid, grid->voxels, &box, true);
        add_box(&mesh, &box, is_inside_out, random_below(2));
    }
    CHECK(gives_solid(&mesh, grid->voxels));
}

/* A box with a cavity stays that, whatever is wrong with its faces. */
static void check_hollow(const Grid *grid)
{
    Box all = whole_grid(grid->size);
    Box cavity = random_box((int[]){MESH_SIDE - 4, MESH_SIDE - 4, MESH_SIDE - 4});
    Mesh clean = {};
    Mesh mesh;

    for (int k = 0; k < 3; k++) {
        cavity.lower[k] += 2;
        cavity.upper[k] += 2;
    }
    paint(grid, grid->voxels, &all, true);
    paint(grid, grid->voxels, &cavity, false);
    add_box(&clean, &all, false, 0);
    add_box(&clean, &cavity, true, 0);
    CHECK(gives_solid(&clean, grid->voxels));

    mesh = clean;
    for (int i = 0; i < 3; i++)
        flip(mesh.triangles[random_below(24)]);
    CHECK(gives_solid(&mesh, grid->voxels));

    mesh = clean;
    memcpy(mesh.triangles[random_below(23)], mesh.triangles[--mesh.count], sizeof(Triangle));
    CHECK(gives_solid(&mesh, grid->voxels));

    for (int style = 0; style < 4; style++) {
        mesh = clean;
        add_box(&mesh, &all, style % 2, style / 2);
        add_box(&mesh, &cavity, !(style % 2), style / 2);
        CHECK(gives_solid(&mesh, grid->voxels));
    }
}

/* Some faces are listed a second time, pointing either way. */
static void check_repeated_faces(const Grid *grid)
{
    Box all = whole_grid(grid->size);
    Mesh mesh = {};

    paint(grid, grid->voxels, &all, true);
    add_box(&mesh, &all, false, 0);
    for (int n = 0; n < 12; n++) {
        if (random_below(2))
            continue;
        memcpy(mesh.triangles[mesh.count++], mesh.triangles[n], sizeof(Triangle));
        if (random_below(2))
            flip(mesh.triangles[n]);
    }
    CHECK(gives_solid(&mesh, grid->voxels));
}

static void check_voxelize(void)
{
    static bool voxels[MAX_VOXELS];
    Grid grid = {.size = {MESH_SIDE, MESH_SIDE, MESH_SIDE}, .voxels = voxels};

    for (int round = 0; round < 300; round++) {
        check_union(&grid, round % 2);
        check_hollow(&grid);
        check_repeated_faces(&grid);
    }
}

void test_covers(void)
{
    static bool voxels[MAX_VOXELS];

    for (int round = 0; round < 600; round++) {
        bool is_small = round % 2;
        Grid grid = {.voxels = voxels};

        for (int k = 0; k < 3; k++)
            grid.size[k] = round % 3
                               ? 1 + random_below(is_small ? 5 + 5 * (k == round / 2 % 3) : 20)
                           : is_small ? 4
                                      : 13;
        for (int at = 0; at < MAX_VOXELS; at++)
            voxels[at] = round % 5 == 0 && at < 8000 && random_below(2);
        for (int boxes = random_below(6); boxes > 0; boxes--) {
            Box box = random_box(grid.size);

            paint(&grid, voxels, &box, random_below(4));
        }
        if (is_small)
            check_greedy(&grid);
        check_turned(&grid);
    }
    check_voxelize();
}

/* Every signed permutation, found by trying all matrices that have one entry a row. */
static double least_over_matrices(const OrientedPair *pair)
{
    SetCosts costs = default_set_costs(GROUND_L2);
    double least = INFINITY;

    for (int number = 0; number < 27 * 8; number++) {
        int axis[3] = {number % 3, number / 3 % 3, number / 9 % 3};
        int sign[3] = {number / 27 & 1 ? -1 : 1, number / 27 & 2 ? -1 : 1,
                       number / 27 & 4 ? -1 : 1};
        int determinant = (axis[1] - axis[0]) * (axis[2] - axis[0]) * (axis[2] - axis[1]) *
                          sign[0] * sign[1] * sign[2];
        float values[COVERS * COVER_DIMENSIONS];

        for (int i = 0; i < pair->b.count * COVER_DIMENSIONS; i++)
            values[i] =
                pair->b.values[i - i % 3 + axis[i % 3]] * (float) (i % 6 < 3 ? sign[i % 3] : 1);
        if (determinant > 0 || (determinant < 0 && pair->reflections))
            least = fmin(least, set_distance(&pair->a,
                                             &(VectorSet){.count = pair->b.count,
                                                          .dimensions = pair->b.dimensions,
                                                          .values = values},
                                             &costs, INFINITY));
    }
    return least;
}

void test_orientations(void)
{
    for (int round = 0; round < 3000; round++) {
        float values[2][COVERS * COVER_DIMENSIONS];
        VectorSet sets[2];

        for (int side = 0; side < 2; side++) {
            int count = random_below(COVERS + 1);

            for (int i = 0; i < count * COVER_DIMENSIONS; i++)
                values[side][i] = random_number(round % NUMBER_STYLES);
            sets[side] = (VectorSet){
                .count = count, .dimensions = count ? COVER_DIMENSIONS : 0, .values = values[side]};
        }

        OrientedPair pair = {.a = sets[0], .b = sets[1], .reflections = round % 3};
        double distance = same_everywhere(distance_with_cutoff(&pair, INFINITY));

        CHECK(close_to(distance, least_over_matrices(&pair)));
        CHECK(distance ==
              distance_with_cutoff(
                  &(OrientedPair){.a = sets[1], .b = sets[0], .reflections = pair.reflections},
                  INFINITY));
        CHECK(oriented_centroid_bound(&sets[0], &sets[1]) <= distance);
        check_abandoning(distance_with_cutoff, &pair, distance);
    }
}

#define SOUP_TRIANGLES 70

/* Loose triangles of very different sizes, turned about one axis. */
static void describe_soup(const Triangle *soup, size_t count, double angle,
                          double vectors[VIEW_COUNT][VIEW_DIMENSIONS])
{
    Triangle triangles[SOUP_TRIANGLES];

    memcpy(triangles, soup, sizeof(triangles));
    for (size_t i = 0; i < 3 * count; i++)
        rotate_pair(&triangles[i / 3][i % 3][0], &triangles[i / 3][i % 3][2], cos(angle),
                    sin(angle));
    fit_triangles(triangles, count, 1);
    describe_views(triangles, keep_distinct_faces(triangles, count), vectors);
}

void test_views(void)
{
    for (int round = 0; round < 40; round++) {
        size_t count = 1 + random_below(SOUP_TRIANGLES);
        Triangle soup[SOUP_TRIANGLES] = {};
        double vectors[2][VIEW_COUNT][VIEW_DIMENSIONS];

        for (size_t n = 0; n < count; n++) {
            double size = n % 3 == 0 ? 1 : pow(10, -random_below(4));
            double place[3] = {3 * random_unit(), 2 * random_unit(), random_unit()};

            for (int i = 0; i < 9; i++)
                soup[n][i / 3][i % 3] = place[i % 3] + size * random_unit();
        }
        describe_soup(soup, count, 0, vectors[0]);
        describe_soup(soup, count, 6 * random_unit(), vectors[1]);
        /* The views may come in another order, which their sum hides. */
        for (int k = 0; k < VIEW_DIMENSIONS; k++) {
            double difference = 0;

            for (int v = 0; v < VIEW_COUNT; v++)
                difference += same_everywhere(vectors[0][v][k]) - vectors[1][v][k];
            CHECK(fabs(difference) < 0.02);
        }
    }
}
