/*
 * A basis is all that a segment has fitted to its rows: the coding, the axis and the components. A
 * search projects its query once for each basis, which takes as long as scanning thousands of rows.
 * So a segment takes over the basis of an earlier one if that fits its rows, and stores a copy.
 */
#ifndef SIMILARITY_CORE_VECTORS_VECTOR_BASIS_H
#define SIMILARITY_CORE_VECTORS_VECTOR_BASIS_H

#include "core/base/stream.h"
#include "core/vectors/vector_codes.h"

typedef struct VectorBasis {
    VectorHeader header;
    Bytes axis;       /* of floats */
    Bytes components; /* the same; there may be more than the coding uses */
} VectorBasis;

/* Appends it to a summary, after the chunk list. */
void vector_basis_write(Bytes *out, const VectorBasis *basis);

/* Copies the basis of a summary. */
VectorBasis vector_basis_read(Stream *summary);

void vector_basis_free(VectorBasis *basis);

#endif
