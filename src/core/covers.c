/* The greedy cover sequence, worked out on the grid's content in its canonical orientation. */
#include "core/host.h"
#include "core/orientation.h"
#include "core/simd.h"

/* Bits of a voxel */
#define IN_OBJECT 1
#define IN_COVERS 2

/* More than any line of voxels gains, so that no box reaches into the padding. */
#define PADDING_COST 0x1p36

typedef struct Work {
    int size[3];
    uint8_t *state;
    double *sums;
    double *slab;
    /* Above any volume, so that a box's cost puts gain first and volume second */
    double voxel_worth;
    int wrong[2]; /* the voxels that a removal could put right, and those that an addition could */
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
            double *line_end = sums + stride;

            for (int back = 1; back <= 2 * MAX_LANES; back++)
                line_end[-back] = PADDING_COST * (x + 1);

            double running = sums[0] = 0;

            for (int y = 0; y < search->size[1]; y++) {
                running += cost[states[(size_t) y * work->size[2]]];
                sums[y + 1] = before[y + 1] + running;
            }
        }
    }
}

/* The bounds of the voxels that have a value, from the grid's shadow along x. */
static Box bounds_of(const int *size, const uint8_t *voxels, uint8_t value)
{
    size_t plane = voxel_at(size, 1, 0, 0);
    uint8_t shadow[MAX_RESOLUTION * MAX_RESOLUTION];
    int first_x = MAX_RESOLUTION;
    int last_x = -1;
    Box bounds = EMPTY_BOX;

    memset(shadow, 0, plane);
    for (int x = 0; x < size[0]; x++, voxels += plane) {
        if (!memchr(voxels, value, plane))
            continue;
        first_x = min_int(first_x, x);
        last_x = x;
        for (size_t at = 0; at < plane; at++)
            shadow[at] |= voxels[at] == value;
    }
    for (int y = 0; y < size[1] && last_x >= 0; y++)
        for (int z = 0; z < size[2]; z++)
            if (shadow[voxel_at(size, 0, y, z)])
                box_include(&bounds, last_x, y, z);
    bounds.lower[0] = first_x;
    return bounds;
}

/* Replaces the cover if some box with this sign costs less than *least. */
static void improve_cover(const Work *work, bool adds, double *least, Cover *cover)
{
    if (work->wrong[adds] * (1 - work->voxel_worth) >= *least)
        return;

    /* The smallest best box has a wrong voxel on each face, so it lies within their bounds. */
    Box range = bounds_of(work->size, work->state, adds ? IN_OBJECT : IN_COVERS);
    BoxSearch search = {.sums = work->sums, .slab = work->slab, .least = *least};

    sum_costs(work, &range, adds, &search);
    kernels.cheapest_box(&search);
    if (search.least == *least)
        return;
    *least = search.least;
    cover->adds = adds;
    for (int k = 0; k < 3; k++) {
        cover->box.lower[k] = range.lower[k] + search.box.lower[k];
        cover->box.upper[k] = range.lower[k] + search.box.upper[k];
    }
}

/* False if no box reduces the error. */
static bool next_cover(Work *work, Cover *cover)
{
    double least = 0;
    int mended = 0;
    int spoilt = 0;

    improve_cover(work, true, &least, cover);
    improve_cover(work, false, &least, cover);
    if (least == 0)
        return false;
    FOR_EACH_VOXEL (cover->box, x, y, z) {
        uint8_t *state = &work->state[voxel_at(work->size, x, y, z)];

        mended += error_change[cover->adds][*state] < 0;
        spoilt += error_change[cover->adds][*state] > 0;
        *state = (*state & IN_OBJECT) | (cover->adds ? IN_COVERS : 0);
    }
    work->wrong[cover->adds] -= mended;
    work->wrong[!cover->adds] += spoilt;
    cover->error = work->wrong[false] + work->wrong[true];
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
    Box content = bounds_of(grid->size, (const uint8_t *) grid->voxels, true);
    Work work = {0};
    int count = 0;

    if (content.upper[0] < 0)
        return 0;

    Orientation orientation = canonical_orientation(grid, &content);

    work.wrong[true] = copy_content(&work, grid, &content, orientation);

    size_t plane = box_search_stride(&(BoxSearch){{0, work.size[1]}}) * work.size[2];

    work.sums = host_alloc(sizeof(double) * plane * (work.size[0] + 2));
    work.slab = work.sums + plane * (work.size[0] + 1);
    for (; count < most && next_cover(&work, &covers[count]); count++) {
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
