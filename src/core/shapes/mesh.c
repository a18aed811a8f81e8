#include "core/shapes/mesh.h"

#include "core/base/host.h"
#include "core/base/row_set.h"

#define JACOBI_SWEEPS 32

/*
 * An off-diagonal moment below this share of the trace comes from the rounding of a file's
 * coordinates, and must not rotate a symmetric part.
 */
#define NEGLIGIBLE_COUPLING 1e-6

/* Of a fitted mesh. It is what rounding may give to three corners that are in a line. */
#define NEGLIGIBLE_AREA 1e-15

double fit_triangles(Triangle *triangles, size_t count, double side)
{
    double *coordinates = (double *) triangles;
    double least[3] = {INFINITY, INFINITY, INFINITY};
    double most[3] = {-INFINITY, -INFINITY, -INFINITY};
    double half = 0;

    for (size_t i = 0; i < 3 * count; i++) {
        for (int k = 0; k < 3; k++) {
            least[k] = min_double(coordinates[3 * i + k], least[k]);
            most[k] = max_double(coordinates[3 * i + k], most[k]);
        }
    }
    /* Halve before subtracting, since the full extent might overflow. */
    for (int k = 0; k < 3; k++)
        half = max_double(half, most[k] / 2 - least[k] / 2);
    if (half == 0)
        return 0;
    for (size_t i = 0; i < 3 * count; i++) {
        for (int k = 0; k < 3; k++) {
            double share = (coordinates[3 * i + k] - (least[k] / 2 + most[k] / 2)) / half;

            coordinates[3 * i + k] = (max_double(-1, min_double(share, 1)) + 1) * side / 2;
        }
    }
    return half;
}

static double area_of(const Triangle t)
{
    double normal[3];

    triangle_normal(t, normal);
    return sqrt(dot(normal, normal)) / 2;
}

/* The order of the corners does not count. */
static uint64_t hash_of(const Triangle t)
{
    uint64_t sum = 0;

    for (int corner = 0; corner < 3; corner++) {
        uint64_t words[3];
        uint64_t hash = 0;

        memcpy(words, t[corner], sizeof(words));
        for (int k = 0; k < 3; k++)
            hash = mix_bits(hash ^ words[k]);
        sum += hash;
    }
    return sum;
}

size_t keep_distinct_faces(Triangle *triangles, size_t count)
{
    RowSet seen;
    size_t kept = 0;

    row_set_init(&seen);
    for (size_t n = 0; n < count; n++) {
        uint64_t hash = hash_of(triangles[n]);

        host_check_interrupts();
        if (area_of(triangles[n]) < NEGLIGIBLE_AREA || row_set_has(&seen, hash))
            continue;
        row_set_add(&seen, hash);
        memmove(triangles[kept++], triangles[n], sizeof(Triangle));
    }
    row_set_free(&seen);
    return kept;
}

static double corner_sum(const Triangle t, int k)
{
    return t[0][k] + t[1][k] + t[2][k];
}

static double find_moments(Triangle *triangles, size_t count, double moments[3][3])
{
    double centre[3] = {};
    double total = 0;

    for (size_t n = 0; n < count; n++) {
        double area = area_of(triangles[n]);

        total += area;
        for (int k = 0; k < 3; k++)
            centre[k] += area * corner_sum(triangles[n], k) / 3;
    }
    for (size_t n = 0; total > 0 && n < count; n++) {
        double (*t)[3] = triangles[n];
        double area = area_of(t);

        for (int i = 0; i < 9; i++)
            t[i / 3][i % 3] -= centre[i % 3] / total;
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                moments[i][j] += area * (corner_sum(t, i) * corner_sum(t, j) + t[0][i] * t[0][j] +
                                         t[1][i] * t[1][j] + t[2][i] * t[2][j]);
        if (n % 65536 == 0)
            host_check_interrupts();
    }
    return total;
}

/* Jacobi's method. The rows of `axes` end as the eigenvectors, by descending eigenvalue. */
static void diagonalize(double m[3][3], double axes[3][3])
{
    double negligible = NEGLIGIBLE_COUPLING * (m[0][0] + m[1][1] + m[2][2]);

    for (int step = 0; step < 3 * JACOBI_SWEEPS; step++) {
        int p = step % 3 == 2;
        int q = step % 3 == 0 ? 1 : 2;
        double cosine = 0;
        double sine = -1; /* a quarter turn, which swaps the two */

        if (fabs(m[p][q]) > negligible) {
            double ratio = (m[q][q] - m[p][p]) / (2 * m[p][q]);
            double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(ratio * ratio + 1));

            cosine = 1 / sqrt(tangent * tangent + 1);
            sine = tangent * cosine;
        } else if (m[p][p] + negligible >= m[q][q]) {
            continue;
        }
        for (int k = 0; k < 3; k++) {
            rotate_pair(&m[p][k], &m[q][k], cosine, sine);
            rotate_pair(&axes[p][k], &axes[q][k], cosine, sine);
        }
        for (int k = 0; k < 3; k++)
            rotate_pair(&m[k][p], &m[k][q], cosine, sine);
    }
}

double find_principal_axes(Triangle *triangles, size_t count, double moments[3][3], Axes axes)
{
    double sums[3][3] = {{}};
    double area = find_moments(triangles, count, sums);

    memcpy(moments, sums, sizeof(sums));
    memcpy(axes, (Axes){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, sizeof(Axes));
    diagonalize(sums, axes);
    return area;
}

void align_triangles(Triangle *triangles, size_t count)
{
    double moments[3][3];
    Axes axes;
    double (*corners)[3] = (double (*)[3]) triangles;

    find_principal_axes(triangles, count, moments, axes);
    for (size_t i = 0; i < 3 * count; i++) {
        double old[3] = {corners[i][0], corners[i][1], corners[i][2]};

        for (int k = 0; k < 3; k++)
            corners[i][k] = dot(axes[k], old);
    }
}
