/* Sorted lists for AD without an index: one per dimension, built in memory for one query. */
#ifndef SIMILARITY_CORE_NMATCH_MEMORY_LISTS_H
#define SIMILARITY_CORE_NMATCH_MEMORY_LISTS_H

#include "core/nmatch/ad.h"

/* `differences` has padded(dimensions) values for each row, and must outlive the lists. */
SortedLists *memory_lists_create(const double *differences, uint32_t rows, int dimensions);
void memory_lists_free(SortedLists *lists);

#endif
