/* How the core reads a stored summary, whose pages belong to the host. */
#ifndef SIMILARITY_CORE_BASE_STREAM_H
#define SIMILARITY_CORE_BASE_STREAM_H

#include "core/base/common.h"

/* Stored bytes come in pages of this size, unless PostgreSQL was built with another. */
#define USUAL_PAGE_BYTES 8128

/* How many items a page takes if none may span two, to be read in place; 0 for large items. */
static inline uint32_t items_per_page(size_t item_size)
{
    return item_size > USUAL_PAGE_BYTES / 5 ? 0 : USUAL_PAGE_BYTES / (uint32_t) item_size;
}

/* Stored bytes. What a call returns is aligned as its offset is, and lasts until the next call. */
typedef struct Stream Stream;
struct Stream {
    const void *(*view)(Stream *stream, size_t offset, size_t size);
    /* For reading on through an array: from 1 to *count items, as many as need no copying. */
    const void *(*view_items)(Stream *stream, size_t offset, size_t item_size, int *count);
    /* Starts bringing bytes into the processor's cache. Any range will do. */
    void (*prefetch)(const Stream *stream, size_t offset, size_t size);
    /* After view_items(): where the bytes a page further on probably are, or NULL. Only for
     * prefetching. */
    const char *ahead;
};

/* A view of one of many parts that are read in order, with a prefetch of the part after next. */
static inline const void *stream_read_on(Stream *stream, size_t offset, size_t size)
{
    stream->prefetch(stream, offset + 2 * size, size);
    return stream->view(stream, offset, size);
}

#endif
