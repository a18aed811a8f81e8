#include "core/shapes/orientation.h"

#include "core/base/host.h"

const int axis_orders[PERMUTATIONS][3] = {{0, 1, 2}, {1, 2, 0}, {2, 0, 1},
                                          {0, 2, 1}, {1, 0, 2}, {2, 1, 0}};

Orientation inverse_orientation(Orientation orientation)
{
    /* The two cyclic permutations undo each other; each of the rest undoes itself. */
    int permutation = orientation.permutation;
    Orientation inverse = {.permutation =
                               permutation == 1 || permutation == 2 ? 3 - permutation : permutation,
                           .signs = 0};

    for (int k = 0; k < 3; k++)
        inverse.signs |= (orientation.signs >> k & 1) << axis_orders[permutation][k];
    return inverse;
}

Box turn_box(const Box *box, const int *size, Orientation orientation)
{
    Box turned;

    for (int k = 0; k < 3; k++) {
        int old = axis_orders[orientation.permutation][k];
        bool reverses = orientation.signs >> k & 1;

        turned.lower[k] = reverses ? size[old] - 1 - box->upper[old] : box->lower[old];
        turned.upper[k] = reverses ? size[old] - 1 - box->lower[old] : box->upper[old];
    }
    return turned;
}

typedef struct Line {
    uint64_t bits[MAX_RESOLUTION / 64];
} Line;

static_assert(MAX_RESOLUTION == 2 * 64, "compare_contents() compares two words of a line");

/* The content as lines of bits along each axis, in each direction. */
typedef struct Lines {
    const Grid *grid;
    const Box *content;
    int extent[3];
    Line *along[3][2];
} Lines;

/* `at` holds positions in the content; that along the axis itself is ignored. */
static Line *line_at(const Lines *lines, int axis, bool is_reversed, const int *at)
{
    return &lines->along[axis][is_reversed]
                        [at[(axis + 1) % 3] * lines->extent[(axis + 2) % 3] + at[(axis + 2) % 3]];
}

/*
 * Builds the lines along an axis on first use. Most grids need only one axis, since
 * compare_frames() rules out the other orientations.
 */
static void need_lines(Lines *lines, int axis)
{
    const Box *content = lines->content;
    size_t count = (size_t) lines->extent[(axis + 1) % 3] * lines->extent[(axis + 2) % 3];

    if (lines->along[axis][0])
        return;
    lines->along[axis][0] =
        memset(host_alloc(sizeof(Line) * 2 * count), 0, sizeof(Line) * 2 * count);
    lines->along[axis][1] = lines->along[axis][0] + count;

    int outer = (axis + 1) % 3;
    int inner = (axis + 2) % 3;
    int length = lines->extent[axis];
    const int *size = lines->grid->size;
    const bool *corner = lines->grid->voxels +
                         voxel_at(size, content->lower[0], content->lower[1], content->lower[2]);
    size_t steps[] = {voxel_at(size, 1, 0, 0), size[2], 1};

    for (size_t line = 0; line < count; line++) {
        const bool *voxel = corner + line / lines->extent[inner] * steps[outer] +
                            line % lines->extent[inner] * steps[inner];

        for (int first = 0; first < length; first += 64) {
            uint64_t forward = 0;
            uint64_t backward = 0;

            for (int at = min_int(first + 64, length) - 1; at >= first; at--) {
                forward = 2 * forward + voxel[at * steps[axis]];
                backward = 2 * backward + voxel[(length - 1 - at) * steps[axis]];
            }
            lines->along[axis][0][line].bits[first / 64] = forward;
            lines->along[axis][1][line].bits[first / 64] = backward;
        }
    }
}

static inline const Line *turned_line(const Lines *lines, Orientation orientation, int x, int y)
{
    const int *order = axis_orders[orientation.permutation];
    int at[3] = {};

    at[order[0]] = orientation.signs & 1 ? lines->extent[order[0]] - 1 - x : x;
    at[order[1]] = orientation.signs & 2 ? lines->extent[order[1]] - 1 - y : y;
    return line_at(lines, order[2], orientation.signs & 4, at);
}

/* Orders orientations by their frame, which is the grid's size and the content's position in it. */
static int compare_frames(const Lines *lines, Orientation a, Orientation b)
{
    const int *size = lines->grid->size;
    Box a_box = turn_box(lines->content, size, a);
    Box b_box = turn_box(lines->content, size, b);

    for (int k = 0; k < 3; k++) {
        int order =
            THREE_WAY(size[axis_orders[a.permutation][k]], size[axis_orders[b.permutation][k]]);

        order = order ? order : THREE_WAY(a_box.lower[k], b_box.lower[k]);
        order = order ? order : THREE_WAY(a_box.upper[k], b_box.upper[k]);
        if (order)
            return order;
    }
    return 0;
}

/* Orders two orientations that have the same frame by their voxels. */
static int compare_contents(Lines *lines, Orientation a, Orientation b)
{
    const int *order = axis_orders[a.permutation];

    need_lines(lines, order[2]);
    need_lines(lines, axis_orders[b.permutation][2]);
    for (int x = 0; x < lines->extent[order[0]]; x++) {
        for (int y = 0; y < lines->extent[order[1]]; y++) {
            const uint64_t *p = turned_line(lines, a, x, y)->bits;
            const uint64_t *q = turned_line(lines, b, x, y)->bits;

            if (p[0] != q[0] || p[1] != q[1])
                return p[0] != q[0] ? THREE_WAY(p[0], q[0]) : THREE_WAY(p[1], q[1]);
        }
    }
    return 0;
}

Orientation canonical_orientation(const Grid *grid, const Box *content)
{
    Lines lines = {.grid = grid, .content = content};
    Orientation least = {.permutation = 0, .signs = 0};

    for (int k = 0; k < 3; k++)
        lines.extent[k] = content->upper[k] - content->lower[k] + 1;
    /* Frames first, so that contents are compared only in the frame that wins. */
    for (int by_content = 0; by_content < 2; by_content++) {
        for (int i = 0; i < PERMUTATIONS * SIGN_PATTERNS; i++) {
            Orientation other = {.permutation = i / SIGN_PATTERNS, .signs = i % SIGN_PATTERNS};
            int order = compare_frames(&lines, other, least);

            if (by_content && order == 0 && memcmp(&other, &least, sizeof(other)) != 0)
                order = compare_contents(&lines, other, least);
            if (order < 0)
                least = other;
        }
    }
    for (int k = 0; k < 3; k++)
        if (lines.along[k][0])
            host_free(lines.along[k][0]);
    return least;
}
