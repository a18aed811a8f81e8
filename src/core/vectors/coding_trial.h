/*
 * Chooses a segment's coding. Projection suits images and fails on word vectors, and how many bits
 * are enough depends on how near the neighbours are. So a sample of the rows is summarised in each
 * coding, and searched for some other rows. The coding with the least estimated time wins.
 */
#ifndef SIMILARITY_CORE_VECTORS_CODING_TRIAL_H
#define SIMILARITY_CORE_VECTORS_CODING_TRIAL_H

#include "core/vectors/vector_summary.h"

#define TRIAL_ROWS 256

/* Returns the rows that a trial summarises, and keeps their records in `space`. */
VectorRecords trial_sample(const VectorRecords *rows, Record space[static TRIAL_ROWS]);

/* Whether the coding keeps the index within 1.5 times the values. */
bool is_small_enough(const VectorRecords *rows, VectorCoding coding);

/*
 * Returns a new basis, of whose header only the coding is set. `segments` like this one are
 * expected to use it, and so to share the cost of projecting a query.
 */
VectorBasis fit_basis(const VectorRecords *rows, int segments, bool is_urgent);

#endif
