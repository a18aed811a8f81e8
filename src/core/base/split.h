/* Puts like rows next to each other by halving them again and again, as a k-d tree does. */
#ifndef SIMILARITY_CORE_BASE_SPLIT_H
#define SIMILARITY_CORE_BASE_SPLIT_H

#include "core/base/bytes.h"
#include "core/base/record.h"

typedef struct Splitter Splitter;
struct Splitter {
    double (*coordinate)(const Splitter *splitter, const Record *record, int dimension);
    int dimensions;
    uint32_t unit;      /* every part but the last is a multiple of it */
    uint32_t most_rows; /* of a part; a multiple of the unit */
};

/* Reorders the records, and adds a uint32 to `sizes` for each part. */
void split_records(const Splitter *splitter, Record *records, uint32_t count, Bytes *sizes);

#endif
