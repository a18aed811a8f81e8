/*
 * A segment's extent holds the summary, a RowEntry for each row and one to end, then the records
 * unless they are elsewhere.
 */
#ifndef SIMILARITY_INDEX_STORAGE_SEGMENT_H
#define SIMILARITY_INDEX_STORAGE_SEGMENT_H

#include "index/storage/row_log.h"

typedef struct RowEntry {
    ItemPointerData tid; /* VACUUM clears its offset number when the row is dead */
    uint16 unused;
    /*
     * This is the record's offset in the segment, and the next entry's is its end. If the records
     * are in the row log, it is the position of the row there, counted from Segment.log_start.
     */
    uint32 record_at;
} RowEntry;

static_assert(sizeof(RowEntry) == 12, "RowEntry is stored");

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

/* Whether it lacks a summary for some values, and is of a kind that cannot do without one. */
static inline bool segment_needs_table(const Layout *layout, const Segment *segment)
{
    return layout->kind->restore && segment_summarized(layout, segment) < segment->values;
}

/* Whether such values could have a summary that loses nothing, in place of their records. */
static inline bool could_be_lossless(const IndexKind *kind, uint32 dimensions)
{
    return kind->restore && dimensions <= kind->most_lossless_dimensions;
}

/* The same for a segment that an insert writes. */
static inline bool insert_writes_lossless(const IndexKind *kind, uint32 dimensions)
{
    return kind->restore && dimensions <= kind->most_lossless_by_insert;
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

/*
 * These take an entry that is followed by the next, of a segment whose records are not in its
 * summary. The record is copied to `space`, and no page stays locked.
 */
void segment_prefetch_record(Layout *layout, const Segment *segment, const RowEntry *entry);
Record segment_read_record(Layout *layout, const Segment *segment, const RowEntry *entry,
                           Bytes *space);

/* Adds the live rows to the batch. */
void segment_read_rows(Layout *layout, const Segment *segment, Bytes *batch);

/* The most bytes that a batch may hold. It leaves room for the summary and for sorting. */
size_t segment_budget(void);

/* The limits of a batch. */
typedef struct Budget {
    size_t bytes;
    uint32 rows;
} Budget;

/* Whether two such segments would fit into one. */
static inline bool segment_is_small(const Segment *segment, Budget budget)
{
    return segment->rows <= budget.rows / 2 && segment->batch_size <= budget.bytes / 2;
}

typedef struct SegmentWriter {
    Relation index;
    Budget budget;
    uint64 log_start; /* with log_size, a part of the row log where the records may stay */
    uint32 log_size;
    bool expects_merge; /* of a small segment, by the inserts that follow */
    Extent earlier;     /* of a segment for SummaryRequest.earlier, or empty */
    /* Gives pages and a generation to an extent whose size is set. False if there is no room. */
    bool (*allocate)(struct SegmentWriter *writer, Extent *extent);
    Bytes written; /* of Segment */
} SegmentWriter;

/* Writes the batch as segments: usually one, and none if it is empty. False if there is no room. */
bool segments_write(SegmentWriter *writer, const Bytes *batch);

#endif
