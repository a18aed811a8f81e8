/* Sorted lists made for one query from its differences, one list a dimension. */
#ifndef SIMILARITY_CORE_NMATCH_MEMORY_LISTS_H
#define SIMILARITY_CORE_NMATCH_MEMORY_LISTS_H

#include "core/nmatch/ad.h"

/* `differences` has a row of padded(dimensions) for each row, and must outlive the lists. */
SortedLists *memory_lists_create(const double *differences, uint32_t rows, int dimensions);
void memory_lists_free(SortedLists *lists);

#endif
