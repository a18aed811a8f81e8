/*
 * Sums over the pixels of a view. Each column of pixels is summed first, and the columns are then
 * added in order, so that the rounding does not depend on the width of a register.
 */
#include "core/kernels/integers.h"
#include "core/kernels/kernels.h"

/* In units of the rings' radius. A part of this thickness counts a quarter as much as a sheet. */
#define THIN (1.0F / 6)

/* In the same units. The outline counts as a band of this width. */
#define OUTLINE_WIDTH 0.05F

/* Directions fade within this distance of the centre, where they would jump. */
#define CORE 0.02F

typedef float Columns[VIEW_PIXELS];

static float sum_of(const Columns columns)
{
    float sums[8] = {};

    for (int i = 0; i < VIEW_PIXELS; i += 8)
        for (int k = 0; k < 8; k++)
            sums[k] += columns[i + k];
    return ((sums[0] + sums[4]) + (sums[2] + sums[6])) +
           ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

ALWAYS_INLINE void add_to(float *memory, Singles x)
{
    *(StoredSingles *) memory += x;
}

ALWAYS_INLINE Singles where(Ints mask, Singles x)
{
    return (Singles) (mask & (Ints) x);
}

ALWAYS_INLINE Singles column_positions(const View *view, int column)
{
    return ints_to_singles(INT_LANE_NUMBERS + column) * view->pixel[0] + view->first[0];
}

ViewMoments KERNEL(view_moments)(const View *view)
{
    Columns sums[5] = {};
    double area = (double) view->pixel[0] * view->pixel[1];

    for (int column = 0; column < VIEW_PIXELS; column += INT_LANES) {
        Singles x = column_positions(view, column);

        for (int row = 0; row < VIEW_PIXELS; row++) {
            Singles y = singles_of((float) row * view->pixel[1] + view->first[1]);
            Singles front = load_singles(&view->front[pixel_at(row, column)]);
            Singles back = load_singles(&view->back[pixel_at(row, column)]);
            Singles terms[] = {singles_of(1), x, y, (front + back) / 2,
                               x * x + y * y + (front * front + back * back) / 2};

            for (int i = 0; i < 5; i++)
                add_to(&sums[i][column], where(front <= back, terms[i]));
        }
    }
    return (ViewMoments){
        .weight = area * sum_of(sums[0]),
        .position = {area * sum_of(sums[1]), area * sum_of(sums[2]), area * sum_of(sums[3])},
        .square = area * sum_of(sums[4])};
}

/* The steps to both sides count, so that mirroring the image changes nothing. */
ALWAYS_INLINE Singles slope_at(const float *depths, int stride, float pixel)
{
    Singles depth = load_singles(depths);

    return (singles_abs(load_singles(depths - stride) - depth) +
            singles_abs(load_singles(depths + stride) - depth)) *
           (0.5F / pixel);
}

/* The cosine between the surface's normal and the line of sight. At the outline it is about 0. */
ALWAYS_INLINE Singles facing_at(const float *depths, const float *pixel)
{
    Singles across = slope_at(depths, 1, pixel[0]);
    Singles down = slope_at(depths, VIEW_STRIDE, pixel[1]);

    return 1 / singles_sqrt(1 + across * across + down * down);
}

ALWAYS_INLINE Singles empty_neighbours(const float *front, int stride)
{
    return where(load_singles(front - stride) >= NO_DEPTH, singles_of(1)) +
           where(load_singles(front + stride) >= NO_DEPTH, singles_of(1));
}

/* The length of the outline that runs along a pixel. */
ALWAYS_INLINE Singles outline_at(const float *front, const float *pixel)
{
    Singles across = empty_neighbours(front, 1) * pixel[1];
    Singles down = empty_neighbours(front, VIEW_STRIDE) * pixel[0];

    return singles_sqrt(across * across + down * down);
}

/* One register of pixels, with its images' values integrated over each pixel. */
typedef struct Pixels {
    Singles images[VIEW_IMAGES];
    Singles ring;                     /* the distance from the centre, ring i being at i */
    Singles waves[VIEW_HARMONICS][2]; /* the cosine and sine of each multiple of the angle */
} Pixels;

ALWAYS_INLINE void place_pixels(Pixels *pixels, Singles x, Singles y)
{
    Singles square = x * x + y * y;
    Singles inverse = 1 / singles_sqrt(square + CORE * CORE);
    Singles cosine = x * inverse;
    Singles sine = y * inverse;

    pixels->ring = singles_max(square * inverse * VIEW_RINGS - 0.5F, singles_of(0));
    pixels->waves[0][0] = singles_of(1);
    pixels->waves[0][1] = singles_of(0);
    for (int m = 1; m < VIEW_HARMONICS; m++) {
        const Singles *last = pixels->waves[m - 1];

        pixels->waves[m][0] = last[0] * cosine - last[1] * sine;
        pixels->waves[m][1] = last[0] * sine + last[1] * cosine;
    }
}

typedef Columns ColumnHarmonics[VIEW_IMAGES][VIEW_RINGS][VIEW_HARMONICS][2];

/* A pixel is shared between its two nearest rings, so that a small stretch changes little. */
ALWAYS_INLINE void add_pixels(const Pixels *pixels, Ints is_covered, int column,
                              ColumnHarmonics sums)
{
    for (int ring = 0; ring < VIEW_RINGS; ring++) {
        Singles share = 1 - singles_abs(pixels->ring - (float) ring);
        Ints counts = is_covered & (share > 0);

        if (!ints_true_bits(counts))
            continue;
        for (int image = 0; image < VIEW_IMAGES; image++) {
            Singles value = where(counts, share * pixels->images[image]);

            add_to(&sums[image][ring][0][0][column], value);
            for (int i = 2; i < 2 * VIEW_HARMONICS; i++)
                add_to(&sums[image][ring][i / 2][i % 2][column],
                       value * pixels->waves[i / 2][i % 2]);
        }
    }
}

void KERNEL(view_harmonics)(const View *view, const float *centre, float radius,
                            ViewHarmonics harmonics)
{
    ColumnHarmonics sums = {};
    float unit = 1 / radius;
    float pixel[2] = {view->pixel[0] * unit, view->pixel[1] * unit};
    float area = pixel[0] * pixel[1];

    for (int row = 0; row < VIEW_PIXELS; row++) {
        float y = ((float) row * view->pixel[1] + view->first[1] - centre[1]) * unit;

        for (int column = 0; column < VIEW_PIXELS; column += INT_LANES) {
            const float *front = &view->front[pixel_at(row, column)];
            const float *back = &view->back[pixel_at(row, column)];
            Singles thickness = load_singles(back) - load_singles(front);
            Pixels pixels;

            if (!ints_true_bits(thickness >= 0))
                continue;

            Singles bulk = 1 + thickness * (unit / THIN);

            pixels.images[0] =
                (facing_at(front, view->pixel) + facing_at(back, view->pixel)) * (area / 2);
            pixels.images[1] = area / (bulk * bulk);
            pixels.images[2] = outline_at(front, pixel) * OUTLINE_WIDTH;
            place_pixels(&pixels, (column_positions(view, column) - centre[0]) * unit,
                         singles_of(y));
            add_pixels(&pixels, thickness >= 0, column, sums);
        }
    }
    for (int i = 0; i < 2 * VIEW_DIMENSIONS; i++)
        ((float *) harmonics)[i] = sum_of(((Columns *) sums)[i]);
}
