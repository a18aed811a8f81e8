/* What similarity_last_search() shows. */
#ifndef SIMILARITY_TYPES_LAST_SEARCH_H
#define SIMILARITY_TYPES_LAST_SEARCH_H

#include "core/base/work.h"

/* Records the work of a search that the current user has run. */
void record_search(const SearchWork *work);

/* The work last recorded. Its method is NULL before the first search. */
SearchWork recorded_search(void);

#endif
