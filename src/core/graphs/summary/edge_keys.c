#include "core/graphs/summary/edge_keys.h"

#include "core/base/host.h"
#include "core/base/simd.h"

#define SAMPLE 256

/* Sums of dimensions, which start as one for each dimension and are merged two at a time. */
typedef struct Sums {
    int count;
    size_t dimensions;
    double *covariances; /* [sum][sum], with room for all dimensions */
    KeyTerm *terms;
} Sums;

static double *covariance(const Sums *sums, int a, int b)
{
    return &sums->covariances[a * sums->dimensions + b];
}

static void fill_covariances(const uint8_t *codes, int edges, Sums *sums)
{
    size_t size = edge_codes_size(edge_code_words(sums->count));
    double (*values)[SAMPLE] = host_alloc(sizeof(double) * SAMPLE * sums->count);

    for (int k = 0; k < sums->count; k++) {
        double total = 0;

        for (size_t i = 0; i < SAMPLE; i++) {
            size_t edge = i * edges / SAMPLE;

            values[k][i] = codes[edge * size + k];
            total += values[k][i];
        }
        for (int i = 0; i < SAMPLE; i++)
            values[k][i] -= total / SAMPLE;
        for (int other = 0; other <= k; other++)
            *covariance(sums, k, other) = *covariance(sums, other, k) =
                kernels.inner_product(values[k], values[other], SAMPLE);
    }
    host_free(values);
}

/* How much less the merged sum deviates than the two do together, which weakens the bound. */
static double merging_loss(const Sums *sums, const double *deviations, int a, int b)
{
    return deviations[a] + deviations[b] -
           sqrt(deviations[a] * deviations[a] + deviations[b] * deviations[b] +
                2 * fabs(*covariance(sums, a, b)));
}

/* Adds sum `b` to the earlier sum `a`, and moves the last sum to its place. */
static void merge(Sums *sums, int a, int b)
{
    double sign = *covariance(sums, a, b) < 0 ? -1 : 1;
    int last = --sums->count;

    for (int i = 0; i <= last; i++) {
        *covariance(sums, a, i) += sign * *covariance(sums, b, i);
        *covariance(sums, b, i) = *covariance(sums, last, i);
    }
    for (int i = 0; i <= last; i++) {
        *covariance(sums, i, a) += sign * *covariance(sums, i, b);
        *covariance(sums, i, b) = *covariance(sums, i, last);
    }
    for (KeyTerm *term = sums->terms; term < sums->terms + sums->dimensions; term++) {
        if (term->key == b)
            *term = (KeyTerm){.key = a, .flip = sign < 0 ? ~term->flip : term->flip};
        else if (term->key == last)
            term->key = b;
    }
}

static void merge_best_pair(Sums *sums)
{
    double deviations[MOST_EDGE_DIMENSIONS];
    double least = INFINITY;
    int best_a = 0;
    int best_b = 1;

    for (int b = 0; b < sums->count; b++) {
        deviations[b] = sqrt(max_double(*covariance(sums, b, b), 0));
        for (int a = 0; a < b; a++) {
            double loss = merging_loss(sums, deviations, a, b);

            if (loss < least) {
                least = loss;
                best_a = a;
                best_b = b;
            }
        }
    }
    merge(sums, best_a, best_b);
}

void choose_key_terms(const uint8_t *codes, int edges, int dimensions, KeyTerm *terms)
{
    Sums sums = {.count = dimensions,
                 .dimensions = dimensions,
                 .covariances = host_alloc(sizeof(double) * dimensions * dimensions),
                 .terms = terms};

    for (int k = 0; k < dimensions; k++)
        terms[k] = (KeyTerm){.key = k};
    fill_covariances(codes, edges, &sums);
    while (sums.count > EDGE_KEYS)
        merge_best_pair(&sums);
    host_free(sums.covariances);
}
