/* Writes a summary of vectors in a given coding. */
#ifndef SIMILARITY_CORE_VECTORS_VECTOR_WRITE_H
#define SIMILARITY_CORE_VECTORS_VECTOR_WRITE_H

#include "core/vectors/vector_coder.h"
#include "core/vectors/vector_summary.h"

/*
 * `components` are those of core/vectors/components.h, and at least as many as the coding has. If
 * it has any, the records are reordered.
 */
void vector_summary_write(Bytes *out, const VectorRecords *rows, VectorCoding coding, Axis *axis,
                          const float *components);

#endif
