/* A segment's extent: the summary, a RowEntry for each row and one to end, then the records. */
#ifndef SIMILARITY_INDEX_STORAGE_SEGMENT_H
#define SIMILARITY_INDEX_STORAGE_SEGMENT_H

#include "index/opclass/kinds.h"
#include "index/storage/layout.h"

typedef struct RowEntry {
    ItemPointerData tid; /* its offset number is cleared when the row is vacuumed */
    uint16 unused;
    uint32 record_at;
} RowEntry;

static inline bool row_is_live(const RowEntry *entry)
{
    return entry->tid.ip_posid != InvalidOffsetNumber;
}

static inline size_t row_entry_at(const Segment *segment, uint32 row)
{
    return segment->table_at + sizeof(RowEntry) * row;
}

/* The most that the batch of a segment may hold, leaving room for what is made from it. */
size_t segment_budget(void);

/* Whether two such would fit into one. */
bool segment_is_small(const Segment *segment);

/* Writes the batch, which has rows, as a new segment of the layout. */
void segment_write(Layout *layout, const Bytes *batch);

/* The whole row table. The layout's reader is left on the segment. */
RowEntry *segment_read_table(Layout *layout, const Segment *segment);

/* Adds the live rows to the batch. */
void segment_read_rows(Layout *layout, const Segment *segment, Bytes *batch);

#endif
