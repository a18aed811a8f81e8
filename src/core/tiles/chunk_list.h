/*
 * The start of a summary of sets or graphs: where each chunk of rows is, and the span of some
 * statistics over its rows. These bound a whole chunk, so that the nearest are scanned first, the
 * threshold falls early, and the far ones are never read.
 */
#ifndef SIMILARITY_CORE_TILES_CHUNK_LIST_H
#define SIMILARITY_CORE_TILES_CHUNK_LIST_H

#include "core/tiles/tiles_query.h"

typedef struct Span {
    double least;
    double most;
} Span;

static inline void span_include(Span *span, double value)
{
    *span = (Span){.least = min_double(span->least, value), .most = max_double(span->most, value)};
}

static inline double span_gap(const Span *span, double value)
{
    return max_double(max_double(span->least - value, value - span->most), 0);
}

/* `out` is empty. */
void chunk_list_begin(Bytes *out, uint32_t chunks, int statistics);

/* Notes that the chunk is written next. Returns its spans, which are empty and may move. */
Span *chunk_list_enter(Bytes *out, uint32_t chunk, uint32_t first_row);

/* A query, as the first member of what its functions need. */
typedef struct ChunkQuery ChunkQuery;
struct ChunkQuery {
    double (*bound)(const ChunkQuery *query, const Span *spans, int statistics);
    void (*scan)(ChunkQuery *query, Stream *stream, size_t offset, uint32_t first_row,
                 BoundSink *sink);
};

typedef struct BoundedChunk {
    double bound;
    uint32_t segment;
    uint32_t offset;
    uint32_t first_row;
    uint32_t end_row;
} BoundedChunk;

/* Adds a BoundedChunk for each chunk within the threshold. The summary covers `rows` rows. */
void chunk_list_read(const ChunkQuery *query, Stream *stream, uint32_t segment, uint32_t rows,
                     double threshold, Bytes *chunks);

/* Puts them nearest first, and returns how many they are. */
size_t chunks_sort(Bytes *chunks);

#endif
