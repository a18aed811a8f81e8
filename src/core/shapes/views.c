#include "core/shapes/views.h"

#include "core/base/scratch.h"
#include "core/base/simd.h"
#include "core/shapes/frame.h"

/* Coordinates are clamped to this, so that no product of floats overflows. */
#define FARTHEST 1e6

/* The weight that the whole surface has beside the visible one, in case no pixel shows anything. */
#define SURFACE_WEIGHT 1e-9

/* The square root would magnify the noise in a harmonic that is nearly 0, unless this is added. */
#define NOISE_FLOOR 2e-3

/* These were chosen on the Princeton Shape Benchmark. */
#define COMMON_SHARE 0.4
static const double image_weights[VIEW_IMAGES] = {1.45, 1.45, 1};
static const double harmonic_weights[VIEW_HARMONICS] = {1, 1.4, 1.4, 1.4, 1.4};

/* Through the centres of a cube's faces, of its edges, and through its corners. */
static const signed char lines_of_sight[VIEW_COUNT][3] = {
    {1, 0, 0}, {0, 1, 0},  {0, 0, 1}, {1, 1, 0},  {1, -1, 0}, {1, 0, 1},  {1, 0, -1},
    {0, 1, 1}, {0, 1, -1}, {1, 1, 1}, {1, 1, -1}, {1, -1, 1}, {1, -1, -1}};

/* The last block is filled up with copies of the last triangle. */
static TriangleBlock *make_blocks(Triangle *triangles, size_t count, size_t block_count,
                                  Scratch *scratch)
{
    Frame frame = find_frame(triangles, count);
    TriangleBlock *blocks = SCRATCH_ARRAY(scratch, TriangleBlock, block_count);

    for (int i = 0; i < 9; i++)
        frame.axes[i / 3][i % 3] /= frame.radius;
    for (size_t n = 0; n < block_count * BLOCK_TRIANGLES; n++) {
        double (*t)[3] = triangles[n < count ? n : count - 1];

        for (int i = 0; i < 9; i++)
            blocks[n / BLOCK_TRIANGLES].corners[i / 3][i % 3][n % BLOCK_TRIANGLES] =
                (float) max_double(min_double(dot(t[i / 3], frame.axes[i % 3]), FARTHEST),
                                   -FARTHEST);
    }
    return blocks;
}

/* The image's x follows the mesh's longest axis, so that a long part fills it. */
static void aim_view(View *view, const signed char *line)
{
    Axes axes = {[2] = {line[0], line[1], line[2]}};
    bool is_along_longest = !line[1] && !line[2];

    cross(axes[2], (double[]){!is_along_longest, is_along_longest, 0}, axes[1]);
    cross(axes[1], axes[2], axes[0]);
    for (int i = 0; i < 9; i++)
        view->axes[i / 3][i % 3] =
            (float) (axes[i / 3][i % 3] / sqrt(dot(axes[i / 3], axes[i / 3])));
}

/*
 * Fills the centre of the visible surface, and returns the root mean square distance from it. Faces
 * inside the part, which differ from one export to the next, have no influence on either.
 */
static double find_visible_centre(const View *views, double *centre)
{
    double weight = SURFACE_WEIGHT;
    double square = SURFACE_WEIGHT;

    memset(centre, 0, 3 * sizeof(double));
    for (int v = 0; v < VIEW_COUNT; v++) {
        ViewMoments moments = kernels.view_moments(&views[v]);

        weight += moments.weight;
        square += moments.square;
        for (int i = 0; i < 9; i++)
            centre[i % 3] += moments.position[i / 3] * views[v].axes[i / 3][i % 3];
    }
    for (int k = 0; k < 3; k++)
        centre[k] /= weight;
    return sqrt(max_double(square / weight - dot(centre, centre), SURFACE_WEIGHT));
}

static void describe_view(const View *view, const double *centre, double radius, double *vector)
{
    ViewHarmonics harmonics;
    float middle[2];

    for (int k = 0; k < 2; k++)
        middle[k] =
            (float) dot(centre, (double[]){view->axes[k][0], view->axes[k][1], view->axes[k][2]});
    kernels.view_harmonics(view, middle, (float) (2 * radius), harmonics);
    for (int i = 0; i < VIEW_DIMENSIONS; i++) {
        int image = i / VIEW_HARMONICS / VIEW_RINGS;
        int ring = i / VIEW_HARMONICS % VIEW_RINGS;
        const float *parts = harmonics[image][ring][i % VIEW_HARMONICS];
        double ring_radius = (ring + 0.5) / VIEW_RINGS;
        double mean = sqrt((double) parts[0] * parts[0] + (double) parts[1] * parts[1]) /
                      (2 * M_PI * ring_radius / VIEW_RINGS);

        vector[i] = image_weights[image] * harmonic_weights[i % VIEW_HARMONICS] *
                    (sqrt(mean * sqrt(ring_radius) + NOISE_FLOOR) - sqrt(NOISE_FLOOR));
    }
}

/* What all views have in common would count once in each, so a share of their mean is taken out. */
static void discount_mean(double vectors[VIEW_COUNT][VIEW_DIMENSIONS])
{
    for (int i = 0; i < VIEW_DIMENSIONS; i++) {
        double sum = 0;

        for (int v = 0; v < VIEW_COUNT; v++)
            sum += vectors[v][i];
        for (int v = 0; v < VIEW_COUNT; v++)
            vectors[v][i] -= sum * (COMMON_SHARE / VIEW_COUNT);
    }
}

void describe_views(Triangle *triangles, size_t count, double vectors[VIEW_COUNT][VIEW_DIMENSIONS])
{
    size_t block_count = (count + BLOCK_TRIANGLES - 1) / BLOCK_TRIANGLES;
    Scratch scratch;

    scratch_init(&scratch);

    TriangleBlock *blocks = make_blocks(triangles, count, block_count, &scratch);
    View *views = SCRATCH_ARRAY(&scratch, View, VIEW_COUNT);
    double centre[3];

    for (int v = 0; v < VIEW_COUNT; v++) {
        aim_view(&views[v], lines_of_sight[v]);
        kernels.render_view(blocks, block_count, &views[v]);
    }

    double radius = find_visible_centre(views, centre);

    for (int v = 0; v < VIEW_COUNT; v++)
        describe_view(&views[v], centre, radius, vectors[v]);
    discount_mean(vectors);
    scratch_release(&scratch);
}
