/* How a search function tells the index scans in its query what it is looking for. */
#ifndef SIMILARITY_INDEX_SCAN_GUIDE_H
#define SIMILARITY_INDEX_SCAN_GUIDE_H

#include "types/compat.h"

#include "core/columns/search.h"

typedef struct SearchGuide {
    Datum query;               /* a scan that orders by this very pointer is guided */
    const MatchLevels *levels; /* the function's rankings, which it fills as rows arrive */
    MatchMethod method;
    SearchWork *work;
} SearchGuide;

/* Set while the function's query runs. */
extern const SearchGuide *active_guide;

#endif
