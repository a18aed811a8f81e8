/*
 * The chunk list starts a summary of sets, graphs or vectors. A chunk is a group of rows that is
 * scanned as a whole. For each chunk the list has the offset and, like a BRIN index, the minimum
 * and maximum of a few statistics of the rows. These give a lower bound for the whole chunk. The
 * nearest chunks are scanned first, so that the threshold falls early and distant chunks are never
 * read.
 */
#ifndef SIMILARITY_CORE_TILES_CHUNK_LIST_H
#define SIMILARITY_CORE_TILES_CHUNK_LIST_H

#include "core/base/bytes.h"
#include "core/base/stream.h"

/* The range of one statistic over the rows of a chunk. */
typedef struct Span {
    double least;
    double most;
} Span;

static_assert(sizeof(Span) == 16, "Span is stored");

static inline void span_include(Span *span, double value)
{
    *span = (Span) {.least = min_double(span->least, value), .most = max_double(span->most, value)};
}

/* Returns the distance from the value to the span, which is 0 inside it. */
static inline double span_gap(const Span *span, double value)
{
    return max_double(max_double(span->least - value, value - span->most), 0);
}

/* Reserves the list at the start of `out`, which must be empty. */
void chunk_list_begin(Bytes *out, uint32_t chunks, int statistics);

/*
 * Records that the chunk starts at the current end of `out`. Returns its empty spans for the caller
 * to fill, which are valid until `out` grows.
 */
Span *chunk_list_enter(Bytes *out, uint32_t chunk, uint32_t first_row);

/* Notes how many chunks were written, which may be fewer than the list has room for. */
void chunk_list_end(Bytes *out, uint32_t chunks);

/* The size of a stored list, which is the offset of what follows it. */
size_t chunk_list_size(Stream *stream);

typedef struct BoundedChunk {
    double bound;
    uint32_t segment;
    uint32_t offset;
    uint32_t first_row;
    uint32_t end_row;
} BoundedChunk;

/* Receives the rows of a scan whose lower bound is within `threshold`. */
typedef struct BoundSink BoundSink;
struct BoundSink {
    double threshold;
    /* About so many of the nearest rows set the threshold. With 0, a scan defers no row. */
    double needed_rows;
    const uint32_t *wanted; /* a bit for each row of the chunk to consider, or NULL for all */
    void (*add)(BoundSink *sink, uint32_t row, double bound); /* must not use the stream */
    /* Called periodically with the number of rows since the last call. May lower the threshold. */
    void (*pause)(BoundSink *sink, uint32_t rows_passed);
};

/* `row` counts from the start of the chunk. */
static inline bool sink_wants(const BoundSink *sink, uint32_t row)
{
    return !sink->wanted || sink->wanted[row / 32] >> row % 32 & 1;
}

/* `row` counts from the start of the segment. */
static inline void sink_offer(BoundSink *sink, uint32_t row, double bound)
{
    assert(!isnan(bound));
    if (bound <= sink->threshold)
        sink->add(sink, row, bound);
}

/* Hands over all rows of a chunk whose summary tells nothing more of this query. */
void sink_offer_chunk(BoundSink *sink, const BoundedChunk *chunk);

/* The callbacks of a query against a summary. Each kind of query has this as its first member. */
typedef struct ChunkQuery ChunkQuery;
struct ChunkQuery {
    /* Optional: prepares for a segment before its chunks are bounded. The list ends at `offset`. */
    void (*open)(ChunkQuery *query, Stream *stream, uint32_t segment, size_t offset);
    /* Optional: a lower bound of the distance of every row in a chunk with these spans. */
    double (*bound)(const ChunkQuery *query, const Span *spans, int statistics);
    /* Hands the sink each row of the chunk whose bound is within the threshold. */
    void (*scan)(ChunkQuery *query, Stream *stream, const BoundedChunk *chunk, BoundSink *sink);
    /* Optional: hands over the rows of an opened segment that the scans have deferred. */
    void (*finish)(ChunkQuery *query, Stream *stream, uint32_t segment, BoundSink *sink);
};

/*
 * Appends a BoundedChunk to `chunks` for each chunk whose bound is within the threshold. `rows` is
 * the number of rows that the summary covers.
 */
void chunk_list_read(ChunkQuery *query, Stream *stream, uint32_t segment, uint32_t rows,
                     double threshold, Bytes *chunks);

/* Puts the BoundedChunks in the order of scanning, roughly by bound, and returns their number. */
size_t chunks_sort(Bytes *chunks);

#endif
