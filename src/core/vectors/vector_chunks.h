/* Divides the rows of a segment of vectors into chunks. */
#ifndef SIMILARITY_CORE_VECTORS_VECTOR_CHUNKS_H
#define SIMILARITY_CORE_VECTORS_VECTOR_CHUNKS_H

#include "core/vectors/row_group.h"

/* Returns the size of each chunk as a uint32. Projected rows are reordered, by similarity. */
Bytes plan_vector_chunks(RowGroup *group, VectorCoding coding);

#endif
