/* Rows on their way into a segment. The tail holds the same bytes. */
#ifndef SIMILARITY_INDEX_STORAGE_BATCH_H
#define SIMILARITY_INDEX_STORAGE_BATCH_H

#include "types/compat.h"

#include "storage/itemptr.h"

#include "core/base/bytes.h"

#define MAX_SEGMENT_ROWS 65536
#define RECORD_ALIGNMENT 8

/* Its record follows, padded. */
typedef struct BatchRow {
    ItemPointerData tid;
    uint16 unused[3];
    uint32 size; /* 0 for a null */
} BatchRow;

static inline size_t batch_row_size(size_t record_size)
{
    return sizeof(BatchRow) + align_up(record_size, RECORD_ALIGNMENT);
}

/* Returns where the record goes. */
static inline void *batch_add(Bytes *batch, const ItemPointerData *tid, uint32 record_size)
{
    BatchRow *row = bytes_extend(batch, batch_row_size(record_size));

    *row = (BatchRow){*tid, {0}, record_size};
    return row + 1;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument */
#define FOR_EACH_ROW(row, batch)                                                                   \
    for (const BatchRow *row = (const BatchRow *) (batch)->data;                                   \
         (const char *) (row) < (batch)->data + (batch)->size;                                     \
         (row) = (const BatchRow *) ((const char *) (row) + batch_row_size((row)->size)))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
