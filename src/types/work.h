/* The work done by a search, as similarity_last_search() shows it. */
#ifndef SIMILARITY_TYPES_WORK_H
#define SIMILARITY_TYPES_WORK_H

#include "postgres.h"

typedef struct SearchWork {
    const char *method; /* a constant; NULL before the first search */
    int64 rows_filtered;
    int64 exact_distances;
    int64 attributes_read;
} SearchWork;

/* What a search for no rows, or for a null query, leaves behind. */
#define NO_SEARCH ((SearchWork){"none"})

extern SearchWork last_search;

#endif
