/*
 * Embeddings tend to point in much the same direction, so codes would be spent on what they all
 * share. A summary therefore takes their mean direction as its axis. It keeps each vector's
 * coordinate along the axis as a float, and quantises only the rest, which is at a right angle to
 * it. Unlike subtracting the mean, this serves distances, inner products and cosines alike.
 */
#ifndef SIMILARITY_CORE_CODES_AXIS_H
#define SIMILARITY_CORE_CODES_AXIS_H

#include "core/base/bytes.h"

/* The squares of longer vectors would overflow a float, so they get no bound. */
#define LONGEST_CODED_VECTOR 0x1p40

/* This is added to every error. It covers the underflow of the squares of floats. */
#define UNDERFLOW_ERROR 0x1p-50

typedef struct Axis {
    int dimensions;
    /* These arrays are padded with zeros. */
    double *direction; /* of length 1, or all zeros */
    double *rest;      /* of the vector that was split last */
    double *codes;     /* integers, from the last rounding */
} Axis;

void axis_init(Axis *axis, int dimensions);
void axis_free(Axis *axis);

/* An axis is the mean direction of a sample of this many vectors. */
#define AXIS_SAMPLE 256

/* Turns the axis towards a vector of the sample. Each counts alike, whatever its length. */
void axis_add_sample(Axis *axis, const PackedFloat *vector);

/* Appends the direction as floats and reloads it, so that writer and readers use the same axis. */
void axis_store(Axis *axis, Bytes *out);
void axis_load(Axis *axis, const float *stored);

typedef struct SplitVector {
    double along;
    double rest_norm;
    double norm;
} SplitVector;

/* Fills the axis's `rest`. */
SplitVector axis_split(Axis *axis, const PackedFloat *vector);

typedef struct Rounded {
    double product; /* of the values and their codes */
    double squares; /* of the codes */
} Rounded;

/* Rounds the first `count` of `rest` to multiples of `step`, and fills `codes` with the factors. */
Rounded axis_round(Axis *axis, int count, double step, int least_code, int most_code);

/* Measures the first `count` codes again, after the caller has changed them. */
Rounded axis_rounded(const Axis *axis, int count);

/* The largest magnitude among the first `count` of `rest`. */
double axis_largest(const Axis *axis, int count);

#endif
