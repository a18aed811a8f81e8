/* Clusters similar rows by splitting them recursively along one dimension, as a k-d tree does. */
#ifndef SIMILARITY_CORE_BASE_SPLIT_H
#define SIMILARITY_CORE_BASE_SPLIT_H

#include "core/base/bytes.h"
#include "core/base/record.h"

typedef struct Splitter Splitter;
struct Splitter {
    double (*coordinate)(const Splitter *splitter, const Record *record, int dimension);
    int dimensions;
    uint32_t unit;      /* every part but the last has a multiple of this many rows */
    uint32_t most_rows; /* the largest size of a part; a multiple of `unit` */
};

/* Reorders the records into parts, and appends each part's row count to `sizes` as a uint32. */
void split_records(const Splitter *splitter, Record *records, uint32_t count, Bytes *sizes);

#endif
