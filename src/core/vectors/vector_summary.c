/* Summarises a segment in the basis of an earlier one if that fits, and otherwise in its own. */
#include "core/vectors/vector_summary.h"

#include "core/base/simd.h"
#include "core/vectors/coding_trial.h"
#include "core/vectors/row_group.h"
#include "core/vectors/vector_write.h"

/* A new basis is expected to serve this many segments, or fewer if the last one no longer fits. */
#define SEGMENTS_OF_A_BASIS 8
#define SEGMENTS_AFTER_A_DRIFT 2

/*
 * An earlier basis is taken over if the share of the new rows that its components miss is at most
 * this many times the share that they miss of its own rows.
 */
#define MOST_RESIDUAL_GROWTH 1.6

/* So small a share is below the error of 4-bit codes, which is about 0.01, and may always be added.
 */
#define NEGLIGIBLE_RESIDUAL_SHARE 0.002

/* The mean share of a squared length, apart from the axis, that the components miss. */
static double residual_share(const VectorRecords *rows, const VectorBasis *basis)
{
    Record space[TRIAL_ROWS];
    VectorRecords sample = trial_sample(rows, space);
    int components = basis->header.coding.components;
    RowGroup *group = row_group_create(&sample, basis);
    double sum = 0;

    for (uint32_t first = 0; first < TRIAL_ROWS; first += GROUP_ROWS) {
        for (int lane = 0; lane < GROUP_ROWS; lane++)
            row_group_read(group, first + lane, lane);
        row_group_project(group, GROUP_ROWS, components);
        for (int lane = 0; lane < GROUP_ROWS; lane++) {
            const float *projected = group->projected[lane];
            double squares = group->splits[lane].rest_norm * group->splits[lane].rest_norm;

            if (squares > 0)
                sum +=
                    1 + kernels.pair_cost(projected, projected, components, GROUND_DOT) / squares;
        }
    }
    row_group_free(group);
    return sum / TRIAL_ROWS;
}

static bool fits(const VectorRecords *rows, const VectorBasis *basis)
{
    VectorCoding coding = basis->header.coding;

    return coding.dimensions == rows->dimensions && is_small_enough(rows, coding) &&
           residual_share(rows, basis) <=
               MOST_RESIDUAL_GROWTH * basis->header.residual_share + NEGLIGIBLE_RESIDUAL_SHARE;
}

void vector_summary_encode(Bytes *out, const VectorRecords *rows, BasisChoice choice)
{
    const VectorBasis *earlier = choice.earlier;
    /* Only a projection is worth sharing. */
    bool can_share = earlier && earlier->header.coding.components > 0;

    if (can_share && fits(rows, earlier)) {
        vector_summary_write(out, rows, earlier);
        return;
    }

    VectorBasis basis =
        fit_basis(rows, can_share ? SEGMENTS_AFTER_A_DRIFT : SEGMENTS_OF_A_BASIS, choice.is_urgent);

    basis.header.basis_id = choice.new_id;
    if (basis.header.coding.components > 0)
        basis.header.residual_share = residual_share(rows, &basis);
    vector_summary_write(out, rows, &basis);
    vector_basis_free(&basis);
}
