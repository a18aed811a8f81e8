/* The index at one moment: its metapage and its segments. */
#ifndef SIMILARITY_INDEX_STORAGE_LAYOUT_H
#define SIMILARITY_INDEX_STORAGE_LAYOUT_H

#include "index/storage/meta.h"
#include "index/storage/reader.h"

/* An entry of the directory. Rows come in this order: summarized, other values, nulls. */
typedef struct Segment {
    Extent extent;
    uint32 summarized;
    uint32 values;
    uint32 rows;
    uint32 table_at;   /* the summary is before it */
    uint32 batch_size; /* of its rows when it was made */
    uint32 is_dropped; /* by the change under way; never stored */
} Segment;

typedef struct Layout {
    Relation index;
    ValueKind kind;
    Meta meta;
    int count;
    Segment *segments;
    Reader reader;
} Layout;

/* A scan gives `on_reuse`; a writer holds the layout lock instead. */
void layout_read(Layout *layout, Relation index, ValueKind kind, jmp_buf *on_reuse);

/* Those of the segments, live or not. */
double layout_rows(const Layout *layout);

/* Adds the tail's rows to the batch. */
void layout_read_tail(Layout *layout, Bytes *batch);

/* Free pages with a new generation. They stay taken once they are a segment of the layout. */
Extent layout_allocate(Layout *layout, size_t size);

void layout_add(Layout *layout, const Segment *segment);

/* Makes the layout the index's, in one step. With `empties_tail` it needs the tail lock too. */
void layout_publish(Layout *layout, bool empties_tail);

#endif
