/* A byte buffer that grows. */
#ifndef SIMILARITY_CORE_BASE_BYTES_H
#define SIMILARITY_CORE_BASE_BYTES_H

#include "core/base/common.h"

/* The data is allocated by the host (host.h). A zeroed struct is an empty buffer. */
typedef struct Bytes {
    char *data;
    size_t size;
    size_t capacity;
} Bytes;

void bytes_reserve(Bytes *bytes, size_t capacity);

/* Appends `size` zero bytes and returns their address, which the next call may invalidate. */
void *bytes_extend(Bytes *bytes, size_t size);

static inline void bytes_append(Bytes *bytes, const void *data, size_t size)
{
    /* An empty array may be a null pointer, which memcpy() must not be given. */
    if (size > 0)
        memcpy(bytes_extend(bytes, size), data, size);
}

static inline size_t align_up(size_t size, size_t alignment)
{
    assert(alignment > 0 && (alignment & (alignment - 1)) == 0);
    return (size + alignment - 1) & -alignment;
}

static inline void bytes_align(Bytes *bytes, size_t alignment)
{
    bytes_extend(bytes, align_up(bytes->size, alignment) - bytes->size);
}

void bytes_free(Bytes *bytes);

#endif
