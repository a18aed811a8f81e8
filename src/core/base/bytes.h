/* How the core writes the summaries of an index segment, and reads them back. */
#ifndef SIMILARITY_CORE_BASE_BYTES_H
#define SIMILARITY_CORE_BASE_BYTES_H

#include "core/base/common.h"

/* A growing buffer in the host's memory. All zeros is an empty one. */
typedef struct Bytes {
    char *data;
    size_t size;
    size_t capacity;
} Bytes;

void bytes_reserve(Bytes *bytes, size_t capacity);

/* Adds zeros, and returns them. They may move with the next call. */
void *bytes_extend(Bytes *bytes, size_t size);

static inline void bytes_append(Bytes *bytes, const void *data, size_t size)
{
    memcpy(bytes_extend(bytes, size), data, size);
}

static inline size_t align_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & -alignment;
}

static inline void bytes_align(Bytes *bytes, size_t alignment)
{
    bytes_extend(bytes, align_up(bytes->size, alignment) - bytes->size);
}

void bytes_free(Bytes *bytes);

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

/* A row's value as an index keeps it. */
typedef struct Record {
    const void *data;
    uint32_t size;
    uint32_t row; /* the owner's */
} Record;

#endif
