/*
 * A segment's extent holds the summary, a RowEntry for each row and one to end, then the records.
 */
#ifndef SIMILARITY_INDEX_STORAGE_SEGMENT_H
#define SIMILARITY_INDEX_STORAGE_SEGMENT_H

#include "index/storage/batch.h"
#include "index/storage/layout.h"

typedef struct RowEntry {
    ItemPointerData tid; /* VACUUM clears its offset number when the row is dead */
    uint16 unused;
    uint32 record_at; /* the next entry's tells where the record ends */
} RowEntry;

_Static_assert(sizeof(RowEntry) == 12, "RowEntry is stored");

static inline bool row_is_live(const RowEntry *entry)
{
    return entry->tid.ip_posid != InvalidOffsetNumber;
}

static inline size_t row_entry_at(const Segment *segment, uint32 row)
{
    return segment->table_at + sizeof(RowEntry) * row;
}

/* Whether the summary has a format that this release does not read. */
static inline bool segment_is_outdated(const Layout *layout, const Segment *segment)
{
    return segment->summary_format != layout->kind->summary_format;
}

/* How many rows, from the first on, can be searched through the summary. */
static inline uint32 segment_summarized(const Layout *layout, const Segment *segment)
{
    return segment_is_outdated(layout, segment) ? 0 : segment->summarized;
}

/* Whether some of its values can be had neither from records nor from the summary. */
static inline bool segment_needs_table(const Layout *layout, const Segment *segment)
{
    return layout->kind->restore && segment_summarized(layout, segment) < segment->values;
}

/* Turns the layout's reader to the segment. */
static inline Stream *segment_open(Layout *layout, const Segment *segment)
{
    reader_open(&layout->reader, &segment->extent);
    return &layout->reader.stream;
}

/* Copies `count` entries of the row table. The reader is left on the segment, without a lock. */
static inline void segment_read_entries(Layout *layout, const Segment *segment, uint32 first,
                                        uint32 count, RowEntry *entries)
{
    Assert(first + count <= segment->rows + 1);
    segment_open(layout, segment);
    reader_copy(&layout->reader, row_entry_at(segment, first), sizeof(RowEntry) * count, entries);
}

/* The same for all entries, in new memory. */
RowEntry *segment_read_table(Layout *layout, const Segment *segment);

/* Adds the live rows to the batch. */
void segment_read_rows(Layout *layout, const Segment *segment, Bytes *batch);

/* The most bytes that a batch may hold. It leaves room for the summary and for sorting. */
size_t segment_budget(void);

/* Whether two such segments would fit into one. */
bool segment_is_small(const Segment *segment);

/* Writes the batch as new segments of the layout: usually one, and none for an empty batch. */
void segments_write(Layout *layout, const Bytes *batch);

#endif
