/* How the core reads a stored summary, whose pages belong to the host. */
#ifndef SIMILARITY_CORE_BASE_STREAM_H
#define SIMILARITY_CORE_BASE_STREAM_H

#include "core/base/bytes.h"

/* The payload of an index page, unless PostgreSQL was built with another block size. */
#define USUAL_PAGE_BYTES 8128

/*
 * Returns how many items fit on a page if none may span two pages, which lets them be read without
 * copying. Returns 0 for large items, where that would waste too much space.
 */
static inline uint32_t items_per_page(size_t item_size)
{
    return item_size > USUAL_PAGE_BYTES / 5 ? 0 : USUAL_PAGE_BYTES / (uint32_t) item_size;
}

/*
 * Random access to the bytes of a summary. A returned pointer has the alignment of its offset, and
 * is valid until the next call.
 */
typedef struct Stream Stream;
struct Stream {
    const void *(*view)(Stream *stream, size_t offset, size_t size);
    /*
     * Reads the next items of an array, and lowers *count to as many as need no copying, but at
     * least 1.
     */
    const void *(*view_items)(Stream *stream, size_t offset, size_t item_size, int *count);
    /* Starts loading the bytes into the processor's cache. The range need not be valid. */
    void (*prefetch)(const Stream *stream, size_t offset, size_t size);
    /*
     * Set by view_items() to the probable address of the bytes one page further on, or NULL. It may
     * be prefetched, but never read.
     */
    const char *ahead;
};

/* A summary that is in memory. It starts empty, and its owner frees the bytes. */
typedef struct MemoryStream {
    Stream stream;
    Bytes bytes;
} MemoryStream;

MemoryStream memory_stream(void);

/* Views one of a series of equally large parts, and prefetches the part after next. */
static inline const void *stream_read_on(Stream *stream, size_t offset, size_t size)
{
    stream->prefetch(stream, offset + 2 * size, size);
    return stream->view(stream, offset, size);
}

#endif
