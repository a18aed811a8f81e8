/* What similarity_last_search() shows. */
#ifndef SIMILARITY_TYPES_LAST_SEARCH_H
#define SIMILARITY_TYPES_LAST_SEARCH_H

#include "core/base/work.h"

/* What a search for no rows, or for a null query, leaves behind. */
#define NO_SEARCH ((SearchWork){"none"})

/* Its method is NULL before the first search. */
extern SearchWork last_search;

#endif
