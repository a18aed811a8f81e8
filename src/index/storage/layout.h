/* The layout is the index at one moment: its metapage and its directory. */
#ifndef SIMILARITY_INDEX_STORAGE_LAYOUT_H
#define SIMILARITY_INDEX_STORAGE_LAYOUT_H

#include "index/storage/meta.h"
#include "index/storage/reader.h"

typedef enum RecordPlace {
    RECORDS_IN_SEGMENT,
    RECORDS_IN_LOG,
    RECORDS_IN_SUMMARY /* which then loses nothing */
} RecordPlace;

/* An entry of the directory. A segment has its summarized rows, then other values, then nulls. */
typedef struct Segment {
    Extent extent;
    uint32 summarized;
    uint32 values; /* rows that are not null */
    uint32 rows;
    uint32 table_at;   /* offset of the row table; the summary is before it */
    uint32 batch_size; /* roughly the memory that its rows took when it was written */
    uint16 dimensions; /* of its values; 0 if they go with any */
    uint16 summary_format;
    uint64 published; /* the generation at which it entered the directory, which names it */
    uint64 log_start; /* with log_size, the part of the row log that holds its records, if any */
    uint32 log_size;
    uint32 records; /* a RecordPlace */
} Segment;

static_assert(sizeof(Segment) == 64, "Segment is stored");

/* An extent of the row log. The directory lists them after the segments. */
typedef struct LogExtent {
    uint64 start; /* its position in the log */
    Extent extent;
} LogExtent;

static_assert(sizeof(LogExtent) == 24, "LogExtent is stored");

typedef struct Layout {
    Relation index;
    const IndexKind *kind;
    Meta meta;
    int count;
    Segment *segments; /* in the order of publication */
    int log_count;
    LogExtent *log; /* by ascending position; the last is the metapage's */
    Reader reader;
} Layout;

/*
 * A search gives `on_reuse`, as reader.h describes. A backend that holds the lock of a WriteJob
 * gives NULL, and may then read the tail or the segments, whichever that job replaces.
 */
void layout_read(Layout *layout, Relation index, jmp_buf *on_reuse);

/* The same, but returns holding the metapage as meta_lock() does. */
Buffer layout_lock(Layout *layout, Relation index);

/* The number of rows in the segments, dead ones included. */
double layout_rows(const Layout *layout);

/* Roughly their mean size in bytes, or 0 if there are none. */
double layout_row_size(const Layout *layout);

#endif
