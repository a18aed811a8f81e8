#include "core/sets/sum_codes.h"

/* The codes reach this many times as far as the sums of a typical set can. */
#define REACH 4

#define MIDDLE_CODE 16384

/* A sum is precise to a small part of a step while its terms add up to fewer steps than this. */
#define MOST_STEPS 0x1p32

SumQuantiser sum_quantiser(const TypicalSet *typical)
{
    SumQuantiser quantiser = {.count = (float) typical->count};
    double step = max_double(REACH * typical->count * typical->radius / MIDDLE_CODE, FLT_MIN);

    for (int k = 0; k < MAX_SUMMED_DIMENSIONS; k++) {
        quantiser.centre[k] = (float) typical->centre[k];
        /* Finer steps would be lost in the rounding of a deviation from the centre. */
        step = max_double(step, fabs(typical->centre[k]) * 0x1p-24);
    }
    quantiser.step = (float) min_double(step, FLT_MAX);
    return quantiser;
}

/* Clamping never increases a difference, so the bound also holds for sums beyond the codes. */
static int16_t code_of(double steps)
{
    return (int16_t) min_double(max_double(steps + MIDDLE_CODE, 0), INT16_MAX);
}

bool encode_sums(const SumQuantiser *quantiser, const VectorSet *set, int summed, int16_t *codes)
{
    double sums[MAX_SUMMED_DIMENSIONS] = {};
    double deviations[MAX_SUMMED_DIMENSIONS] = {};
    double magnitudes[MAX_SUMMED_DIMENSIONS] = {};
    double per_step = 1.0 / quantiser->step;
    bool is_precise = true;

    for (int i = 0; i < set->count; i++) {
        const PackedFloat *vector = set_vector(set, i);

        for (int k = 0; k < min_int(set->dimensions, summed); k++) {
            double centre = quantiser->centre[k];

            /* The smaller set is filled up with zero vectors, which must add nothing. */
            deviations[k] += fabs(vector[k] - centre) - fabs(centre);
            sums[k] += vector[k];
            magnitudes[k] += fabsf(vector[k]);
        }
    }
    for (int k = 0; k < summed; k++) {
        double middle = (double) quantiser->count * quantiser->centre[k];

        codes[k] = code_of((sums[k] - middle) * per_step);
        codes[summed + k] = code_of((deviations[k] + fabs(middle)) * per_step);
        is_precise &= magnitudes[k] * per_step < MOST_STEPS;
    }
    return is_precise;
}
