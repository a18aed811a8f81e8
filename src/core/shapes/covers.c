/*
 * The greedy cover sequence. It is computed in the grid's canonical orientation, so that ties
 * between boxes are broken alike however the object is oriented.
 */
#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/shapes/orientation.h"

/* The bits of a voxel's state. */
#define IN_OBJECT 1
#define IN_COVERS 2

typedef struct Work {
    int size[3];
    uint8_t *state;
    int32_t *space;
    int wrong[2]; /* the number of voxels that subtracting [0] or adding [1] a box could correct */
} Work;

/* Returns the bounding box of the voxels that equal `value`, using their projection along x. */
static Box bounds_of(const int *size, const uint8_t *voxels, uint8_t value)
{
    size_t plane = voxel_at(size, 1, 0, 0);
    uint8_t projection[MAX_RESOLUTION * MAX_RESOLUTION];
    int first_x = MAX_RESOLUTION;
    int last_x = -1;
    Box bounds = EMPTY_BOX;

    assert(max_int(max_int(size[0], size[1]), size[2]) <= MAX_RESOLUTION);
    memset(projection, 0, plane);
    for (int x = 0; x < size[0]; x++, voxels += plane) {
        if (!memchr(voxels, value, plane))
            continue;
        first_x = min_int(first_x, x);
        last_x = x;
        for (size_t at = 0; at < plane; at++)
            projection[at] |= voxels[at] == value;
    }
    for (int y = 0; y < size[1] && last_x >= 0; y++)
        for (int z = 0; z < size[2]; z++)
            if (projection[voxel_at(size, 0, y, z)])
                box_include(&bounds, last_x, y, z);
    bounds.lower[0] = first_x;
    return bounds;
}

/* The kernel wants y to vary fastest, whereas in a grid z does. */
static void swap_last_axes(int *values)
{
    int last = values[2];

    values[2] = values[1];
    values[1] = last;
}

/* Replaces the cover if some box that adds, or else subtracts, beats the search's best. */
static void improve_cover(const Work *work, bool adds, BoxSearch *search, Cover *cover)
{
    BoxSearch before = *search;

    if (work->wrong[adds] == 0 || work->wrong[adds] < -search->change)
        return;
    search->fixed_state = adds ? IN_OBJECT : IN_COVERS;
    search->broken_state = adds ? 0 : IN_OBJECT | IN_COVERS;

    /* The smallest best box has a wrong voxel on each face, so it lies within their bounds. */
    Box range = bounds_of(work->size, work->state, search->fixed_state);

    for (int k = 0; k < 3; k++)
        search->size[k] = range.upper[k] - range.lower[k] + 1;
    swap_last_axes(search->size);
    search->states =
        work->state + voxel_at(work->size, range.lower[0], range.lower[1], range.lower[2]);
    kernels.best_box(search);
    if (search->change == before.change && search->volume == before.volume)
        return;
    *cover = (Cover){.adds = adds, .box = search->box};
    swap_last_axes(cover->box.lower);
    swap_last_axes(cover->box.upper);
    for (int k = 0; k < 3; k++) {
        cover->box.lower[k] += range.lower[k];
        cover->box.upper[k] += range.lower[k];
    }
}

/* Finds and applies the next cover. Returns false if no box reduces the error. */
static bool next_cover(Work *work, Cover *cover)
{
    BoxSearch search = {.steps = {voxel_at(work->size, 1, 0, 0), work->size[2]},
                        .space = work->space};
    int broken = 0;

    improve_cover(work, true, &search, cover);
    improve_cover(work, false, &search, cover);
    if (search.change == 0)
        return false;

    uint8_t broken_state = cover->adds ? 0 : IN_OBJECT | IN_COVERS;
    uint8_t covered = cover->adds ? IN_COVERS : 0;
    Work own = *work;
    Box box = cover->box;

    FOR_EACH_VOXEL (box, x, y, z) {
        uint8_t *state = &own.state[voxel_at(own.size, x, y, z)];

        broken += *state == broken_state;
        *state = (*state & IN_OBJECT) | covered;
    }
    work->wrong[cover->adds] -= broken - search.change;
    work->wrong[!cover->adds] += broken;
    cover->error = work->wrong[false] + work->wrong[true];
    return true;
}

/* Copies the content in the given orientation, and returns its number of set voxels. */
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

    size_t bytes = voxel_at(work->size, work->size[0], 0, VOXEL_PADDING);
    uint8_t *next = work->state = memset(host_alloc(bytes), 0, bytes);
    Box whole = whole_grid(work->size);

    FOR_EACH_VOXEL (whole, x, y, z)
        volume += *next++ = origin[x * steps[0] + y * steps[1] + z * steps[2]];
    return volume;
}

int cover_sequence(const Grid *grid, int most, Cover *covers)
{
    Box content = bounds_of(grid->size, (const uint8_t *) grid->voxels, true);
    Work work = {};
    int count = 0;

    if (content.upper[0] < 0)
        return 0;

    Orientation orientation = canonical_orientation(grid, &content);

    work.wrong[true] = copy_content(&work, grid, &content, orientation);
    work.space = host_alloc(sizeof(int32_t) * box_search_space(work.size));
    for (; count < most && next_cover(&work, &covers[count]); count++) {
        Box *box = &covers[count].box;

        *box = turn_box(box, work.size, inverse_orientation(orientation));
        for (int k = 0; k < 3; k++) {
            box->lower[k] += content.lower[k];
            box->upper[k] += content.lower[k];
        }
    }
    host_free(work.space);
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
