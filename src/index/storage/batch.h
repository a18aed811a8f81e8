/* A batch is a run of rows on their way into a segment. The row log stores the same bytes. */
#ifndef SIMILARITY_INDEX_STORAGE_BATCH_H
#define SIMILARITY_INDEX_STORAGE_BATCH_H

#include "index/kind.h"

#include "storage/itemptr.h"

#define MAX_SEGMENT_ROWS 65536
#define RECORD_ALIGNMENT 8

/* The row's record follows, padded to RECORD_ALIGNMENT. */
typedef struct BatchRow {
    ItemPointerData tid;
    uint16 unused;
    uint32 log_position; /* its lower half, for a row read from the log; it is stored as 0 */
    uint32 size;         /* of the record; 0 for a null */
} BatchRow;

static_assert(sizeof(BatchRow) == 16, "BatchRow is stored");

static inline size_t batch_row_size(size_t record_size)
{
    return sizeof(BatchRow) + align_up(record_size, RECORD_ALIGNMENT);
}

static inline Record batch_row_record(const BatchRow *row)
{
    return (Record) {.data = row + 1, .size = row->size};
}

/* Adds a row with a record of zeros, and returns that record for the caller to fill. */
static inline void *batch_add(Bytes *batch, ItemPointerData tid, uint32 record_size)
{
    BatchRow *row = bytes_extend(batch, batch_row_size(record_size));

    *row = (BatchRow) {.tid = tid, .size = record_size};
    return row + 1;
}

static inline void batch_add_copy(Bytes *batch, ItemPointerData tid, Record record,
                                  uint64 log_position)
{
    size_t size = batch_row_size(record.size);
    BatchRow *row = bytes_add(batch, size);

    memset((char *) row + size - RECORD_ALIGNMENT, 0, RECORD_ALIGNMENT);
    *row = (BatchRow) {.tid = tid, .log_position = (uint32) log_position, .size = record.size};
    memcpy(row + 1, record.data, record.size);
}

/* Adds a row with the value, which is 0 for a null, and returns the value's dimensions. */
static inline uint32 batch_add_value(Bytes *batch, const IndexKind *kind, ItemPointerData tid,
                                     Datum value)
{
    size_t start = batch->size;

    batch_add(batch, tid, 0);
    if (!value)
        return 0;
    kind->encode(value, batch);

    uint32 size = batch->size - start - sizeof(BatchRow);

    bytes_align(batch, RECORD_ALIGNMENT);

    BatchRow *row = (BatchRow *) (batch->data + start);

    row->size = size;
    return kind->record_dimensions(&(Record) {.data = row + 1, .size = size});
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument */
#define FOR_EACH_ROW(row, batch)                                                                   \
    for (const BatchRow *row = (const BatchRow *) (batch)->data;                                   \
         (const char *) (row) < (batch)->data + (batch)->size;                                     \
         (row) = (const BatchRow *) ((const char *) (row) + batch_row_size((row)->size)))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
