/* Writes a summary of vectors in a given basis. */
#ifndef SIMILARITY_CORE_VECTORS_VECTOR_WRITE_H
#define SIMILARITY_CORE_VECTORS_VECTOR_WRITE_H

#include "core/vectors/vector_coder.h"
#include "core/vectors/vector_summary.h"

/* If the basis has components, the records are reordered. */
void vector_summary_write(Bytes *out, const VectorRecords *rows, const VectorBasis *basis);

#endif
