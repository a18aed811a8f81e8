/* The greedy cover sequence, worked out on the grid's content in its canonical orientation. */
#include "core/host.h"
#include "core/orientation.h"
#include "core/simd.h"

/* Bits of a voxel */
#define IN_OBJECT 1
#define IN_COVERS 2

typedef struct Work {
    int size[3];
    uint8_t *state;
    double *sums;
    double *slab;
    double
        voxel_worth; /* above any volume, so that a box's cost puts gain first and volume second */
} Work;

/* What each voxel state adds to the error if the box adds, or else removes. */
static const int error_change[2][4] = {{0, 0, -1, 1}, {1, -1, 0, 0}};

static void sum_costs(const Work *work, const Box *range, bool adds, BoxSearch *search)
{
    double cost[4];

    for (int state = 0; state < 4; state++)
        cost[state] = error_change[adds][state] * work->voxel_worth + 1;
    for (int k = 0; k < 3; k++)
        search->size[k] = range->upper[k] - range->lower[k] + 1;

    size_t stride = box_search_stride(search);
    size_t plane = stride * search->size[2];

    memset(work->sums, 0, sizeof(double) * plane);
    for (int x = 0; x < search->size[0]; x++) {
        for (int z = 0; z < search->size[2]; z++) {
            const uint8_t *states = work->state + voxel_at(work->size, range->lower[0] + x,
                                                           range->lower[1], range->lower[2] + z);
            const double *before = work->sums + x * plane + z * stride;
            double *sums = work->sums + (x + 1) * plane + z * stride;
            double running = sums[0] = 0;

            for (int y = 0; y < search->size[1]; y++) {
                running += cost[states[(size_t) y * work->size[2]]];
                sums[y + 1] = before[y + 1] + running;
            }
            for (size_t y = search->size[1] + 1; y < stride; y++)
                sums[y] = before[y] + ++running;
        }
    }
}

/* Replaces the cover if some box with this sign costs less than *least. */
static void improve_cover(const Work *work, const Box *range, bool adds, double *least,
                          Cover *cover)
{
    BoxSearch search = {.sums = work->sums, .slab = work->slab, .least = *least};

    if (range->upper[0] < 0)
        return;
    sum_costs(work, range, adds, &search);
    kernels.cheapest_box(&search);
    if (search.least == *least)
        return;
    *least = search.least;
    cover->adds = adds;
    for (int k = 0; k < 3; k++) {
        cover->box.lower[k] = range->lower[k] + search.box.lower[k];
        cover->box.upper[k] = range->lower[k] + search.box.upper[k];
    }
}

/* False if no box reduces the error. */
static bool next_cover(const Work *work, int *error, Cover *cover)
{
    /* The smallest best box has a wrong voxel on each face, so it lies within their bounds. */
    Box wrong[4] = {EMPTY_BOX, EMPTY_BOX, EMPTY_BOX, EMPTY_BOX};
    double least = 0;

    FOR_EACH_VOXEL (whole_grid(work->size), x, y, z) {
        int state = work->state[voxel_at(work->size, x, y, z)];

        if (state == IN_OBJECT || state == IN_COVERS)
            box_include(&wrong[state], x, y, z);
    }
    improve_cover(work, &wrong[IN_OBJECT], true, &least, cover);
    improve_cover(work, &wrong[IN_COVERS], false, &least, cover);
    if (least == 0)
        return false;
    FOR_EACH_VOXEL (cover->box, x, y, z) {
        uint8_t *state = &work->state[voxel_at(work->size, x, y, z)];

        *error += error_change[cover->adds][*state];
        *state = (*state & IN_OBJECT) | (cover->adds ? IN_COVERS : 0);
    }
    cover->error = *error;
    return true;
}

/* Copies the content, turned, and returns its volume. */
static int copy_content(Work *work, const Grid *grid, const Box *content, Orientation orientation)
{
    const bool *origin = grid->voxels;
    ptrdiff_t steps[3];
    int volume = 0;

    for (int k = 0; k < 3; k++) {
        int old = axis_orders[orientation.permutation][k];
        ptrdiff_t step = (ptrdiff_t) voxel_at(grid->size, old == 0, old == 1, old == 2);
        bool reverses = orientation.signs >> k & 1;

        work->size[k] = content->upper[old] - content->lower[old] + 1;
        origin += step * (reverses ? content->upper[old] : content->lower[old]);
        steps[k] = reverses ? -step : step;
    }
    work->voxel_worth = (double) voxel_at(work->size, work->size[0], 0, 1);
    work->state = host_alloc((size_t) work->voxel_worth);
    FOR_EACH_VOXEL (whole_grid(work->size), x, y, z)
        volume += work->state[voxel_at(work->size, x, y, z)] =
            origin[x * steps[0] + y * steps[1] + z * steps[2]];
    return volume;
}

int cover_sequence(const Grid *grid, int most, Cover *covers)
{
    Box content = EMPTY_BOX;
    Work work;
    int count = 0;

    FOR_EACH_VOXEL (whole_grid(grid->size), x, y, z)
        if (grid->voxels[voxel_at(grid->size, x, y, z)])
            box_include(&content, x, y, z);
    if (content.upper[0] < 0)
        return 0;

    Orientation orientation = canonical_orientation(grid, &content);
    int error = copy_content(&work, grid, &content, orientation);
    size_t plane = box_search_stride(&(BoxSearch){{0, work.size[1]}}) * work.size[2];

    work.sums = host_alloc(sizeof(double) * plane * (work.size[0] + 2));
    work.slab = work.sums + plane * (work.size[0] + 1);
    for (; count < most && next_cover(&work, &error, &covers[count]); count++) {
        Box *box = &covers[count].box;

        *box = turn_box(box, work.size, inverse_orientation(orientation));
        for (int k = 0; k < 3; k++) {
            box->lower[k] += content.lower[k];
            box->upper[k] += content.lower[k];
        }
    }
    host_free(work.sums);
    host_free(work.state);
    return count;
}

void cover_features(const Grid *grid, const Box *box, double *features)
{
    double side = max_int(max_int(grid->size[0], grid->size[1]), grid->size[2]);

    for (int k = 0; k < 3; k++) {
        features[k] = (box->lower[k] + box->upper[k] + 1 - grid->size[k]) / (2 * side);
        features[3 + k] = (box->upper[k] - box->lower[k] + 1) / side;
    }
}
