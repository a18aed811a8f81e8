/* The layout is the index at one moment: its metapage and its list of segments. */
#ifndef SIMILARITY_INDEX_STORAGE_LAYOUT_H
#define SIMILARITY_INDEX_STORAGE_LAYOUT_H

#include "index/storage/meta.h"
#include "index/storage/reader.h"

/* An entry of the directory. A segment has its summarized rows first, then other values, then
 * nulls. */
typedef struct Segment {
    Extent extent;
    uint32 summarized;
    uint32 values; /* rows that are not null */
    uint32 rows;
    uint32 table_at;   /* offset of the row table; the summary is before it */
    uint32 batch_size; /* roughly the memory that its rows took when it was written */
    uint16 dimensions; /* of its values; 0 if they go with any */
    uint16 summary_format;
} Segment;

_Static_assert(sizeof(Segment) == 40, "Segment is stored");

typedef struct Layout {
    Relation index;
    const IndexKind *kind;
    Meta meta;
    int count;
    Segment *segments; /* by ascending generation */
    Reader reader;
} Layout;

/*
 * A scan gives `on_reuse`, as reader.h describes. A writer holds the layout lock, and gives NULL.
 */
void layout_read(Layout *layout, Relation index, jmp_buf *on_reuse);

/* The number of rows in the segments, dead ones included. */
double layout_rows(const Layout *layout);

/* Adds the tail's rows to the batch. */
void layout_read_tail(Layout *layout, Bytes *batch);

/* Finds free pages, and gives them a new generation. They stay free until layout_add(). */
Extent layout_allocate(Layout *layout, size_t size);

void layout_add(Layout *layout, const Segment *segment);

/*
 * Makes the layout the index's, in one atomic step, without the segments whose numbers are in
 * `dropped`. With `empties_tail` the caller must hold the tail lock too.
 */
void layout_publish(Layout *layout, const Bitmapset *dropped, bool empties_tail);

#endif
