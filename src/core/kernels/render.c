/* Renders the front and back depth of a mesh. A register holds triangles, and then pixels. */
#include "core/base/host.h"
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

/* The image ends here, a little beyond the outermost ring. */
#define REACH 2.4F

/* The least width of an image, which keeps rounding errors well below a pixel. */
#define LEAST_WIDTH 0.02F

/* In pixels. A triangle covers centres this far outside it, so that neighbours leave no crack. */
#define BLEED 2e-3F

/* The triangles of one register, in pixels. Edge i is where a[i] * x + b[i] * y + c[i] is 0. */
typedef struct Setup {
    Ints first[2];
    Ints end[2];
    Singles a[3];
    Singles b[3];
    Singles c[3];
    Singles slope[2]; /* of the depth */
    Singles depth;    /* at the first pixel */
    Singles nearest;
    Singles farthest;
} Setup;

ALWAYS_INLINE Singles project(const TriangleBlock *block, int corner, int lane, const float *axis)
{
    const float (*coordinates)[BLOCK_TRIANGLES] = block->corners[corner];

    return load_singles(coordinates[0] + lane) * axis[0] +
           load_singles(coordinates[1] + lane) * axis[1] +
           load_singles(coordinates[2] + lane) * axis[2];
}

ALWAYS_INLINE Singles least_of(const Singles *three)
{
    return singles_min(singles_min(three[0], three[1]), three[2]);
}

ALWAYS_INLINE Singles most_of(const Singles *three)
{
    return singles_max(singles_max(three[0], three[1]), three[2]);
}

static void fit_image(const TriangleBlock *blocks, size_t count, View *view, int k)
{
    Singles least = singles_of(REACH);
    Singles most = singles_of(-REACH);
    float low = REACH;
    float high = -REACH;

    for (size_t n = 0; n < count; n++) {
        for (int lane = 0; lane < BLOCK_TRIANGLES; lane += INT_LANES) {
            for (int corner = 0; corner < 3; corner++) {
                Singles along = project(&blocks[n], corner, lane, view->axes[k]);

                least = singles_min(along, least);
                most = singles_max(along, most);
            }
        }
    }
    for (int lane = 0; lane < INT_LANES; lane++) {
        low = least[lane] < low ? least[lane] : low;
        high = most[lane] > high ? most[lane] : high;
    }
    low = low < -REACH ? -REACH : low;
    high = high > REACH ? REACH : high;
    view->pixel[k] = (high - low < LEAST_WIDTH ? LEAST_WIDTH : high - low) / VIEW_PIXELS;
    view->first[k] = (low + high - view->pixel[k] * (VIEW_PIXELS - 1)) / 2;
}

/* The number of the first pixel whose centre is beyond the position. */
ALWAYS_INLINE Ints pixel_after(Singles position)
{
    return __builtin_convertvector(
        singles_clamp(position + 1, singles_of(0), singles_of(VIEW_PIXELS)), Ints);
}

/* Returns a bit for each triangle that may cover a pixel's centre. */
ALWAYS_INLINE unsigned set_up(const TriangleBlock *block, int lane, const View *view, Setup *setup)
{
    Singles at[2][3];
    Singles z[3];

    for (int k = 0; k < 2; k++) {
        for (int i = 0; i < 3; i++)
            at[k][i] =
                (project(block, i, lane, view->axes[k]) - view->first[k]) * (1 / view->pixel[k]);
        setup->first[k] = pixel_after(least_of(at[k]) - BLEED);
        setup->end[k] = pixel_after(most_of(at[k]) + BLEED);
        /* Small coordinates keep the edge functions accurate. */
        for (int i = 0; i < 3; i++)
            at[k][i] -= ints_to_singles(setup->first[k]);
    }

    const Singles *x = at[0];
    const Singles *y = at[1];
    Singles area = (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0]);
    Singles sign = singles_select(area < 0, singles_of(-1), singles_of(1));
    Singles margins = {};

    setup->slope[0] = setup->slope[1] = (Singles){};
    for (int i = 0; i < 3; i++) {
        int from = (i + 1) % 3;
        int to = (i + 2) % 3;
        Singles a = setup->a[i] = (y[from] - y[to]) * sign;
        Singles b = setup->b[i] = (x[to] - x[from]) * sign;
        Singles margin = (singles_abs(a) + singles_abs(b)) * BLEED;

        setup->c[i] = margin - (a * x[from] + b * y[from]);
        margins += margin;
        z[i] = project(block, i, lane, view->axes[2]);
        setup->slope[0] += a * (z[i] - z[0]);
        setup->slope[1] += b * (z[i] - z[0]);
    }
    area *= sign;
    setup->slope[0] /= area;
    setup->slope[1] /= area;
    setup->depth = z[0] - (setup->slope[0] * x[0] + setup->slope[1] * y[0]);
    setup->nearest = least_of(z);
    setup->farthest = most_of(z);
    /* A triangle that is seen edge on is thinner than its neighbours bleed. */
    return ints_true_bits((setup->first[0] < setup->end[0]) & (setup->first[1] < setup->end[1]) &
                          (area > margins / 4));
}

ALWAYS_INLINE void draw(const Setup *setup, int n, View *view)
{
    int left = setup->first[0][n];
    int right = setup->end[0][n];
    int top = setup->first[1][n];
    int bottom = setup->end[1][n];
    Singles nearest = singles_of(setup->nearest[n]);
    Singles farthest = singles_of(setup->farthest[n]);

    for (int column = left & -INT_LANES; column < right; column += INT_LANES) {
        Ints steps = INT_LANE_NUMBERS + (column - left);
        Singles x = ints_to_singles(steps);
        Singles depths = x * setup->slope[0][n] + setup->depth[n];
        Singles edges[3];

        for (int i = 0; i < 3; i++)
            edges[i] = x * setup->a[i][n] + setup->c[i][n];
        /* The tip of a sliver would bleed far beyond its bounding box. */
        edges[0] =
            singles_select((steps >= 0) & (steps < right - left), edges[0], singles_of(-INFINITY));
        for (int row = top; row < bottom; row++) {
            Singles y = singles_of((float) (row - top));
            Ints is_inside =
                least_of((Singles[]){edges[0] + y * setup->b[0][n], edges[1] + y * setup->b[1][n],
                                     edges[2] + y * setup->b[2][n]}) >= 0;
            Singles z = singles_clamp(depths + y * setup->slope[1][n], nearest, farthest);
            StoredSingles *front = (StoredSingles *) &view->front[pixel_at(row, column)];
            StoredSingles *back = (StoredSingles *) &view->back[pixel_at(row, column)];

            *front = singles_min(singles_select(is_inside, z, singles_of(NO_DEPTH)), *front);
            *back = singles_max(singles_select(is_inside, z, singles_of(-NO_DEPTH)), *back);
        }
    }
}

void KERNEL(render_view)(const TriangleBlock *blocks, size_t count, View *view)
{
    for (int k = 0; k < 2; k++)
        fit_image(blocks, count, view, k);
    for (int i = 0; i < VIEW_FLOATS; i++) {
        view->front[i] = NO_DEPTH;
        view->back[i] = -NO_DEPTH;
    }
    for (size_t n = 0; n < count; n++) {
        for (int lane = 0; lane < BLOCK_TRIANGLES; lane += INT_LANES) {
            Setup setup;

            for (unsigned bits = set_up(&blocks[n], lane, view, &setup); bits; bits &= bits - 1)
                draw(&setup, __builtin_ctz(bits), view);
        }
        host_check_interrupts();
    }
}
