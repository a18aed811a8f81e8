/* Counters of the work that a search has done, which similarity_last_search() reports. */
#ifndef SIMILARITY_CORE_BASE_WORK_H
#define SIMILARITY_CORE_BASE_WORK_H

#include "core/base/common.h"

typedef struct SearchWork {
    const char *method; /* a string literal */
    int64_t rows_filtered;
    int64_t exact_distances;
    int64_t attributes_read;
    bool counts_hidden_rows; /* the counts include rows that the caller may not read */
} SearchWork;

#endif
