/* A stable sort by unsigned keys, several times as fast as one that calls a comparison. */
#ifndef SIMILARITY_CORE_RADIX_H
#define SIMILARITY_CORE_RADIX_H

#include "core/bytes.h"

typedef struct KeyedRow {
    uint64_t key;
    uint32_t row;
} __attribute__((packed)) KeyedRow;

/* `spare` is as long as `rows`. Returns whichever of the two holds the result. */
KeyedRow *radix_sort(KeyedRow *rows, KeyedRow *spare, size_t count);

/* Puts the records in the order of the keys, of which there is one for each, and sorts those too.
 */
void sort_records(Record *records, uint64_t *keys, size_t count);

#endif
