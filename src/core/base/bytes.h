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

/* Makes room for `size` more bytes, and for some beyond them. */
void bytes_grow(Bytes *bytes, size_t size);

/* Appends `size` bytes for the caller to fill. The next call may invalidate their address. */
static inline void *bytes_add(Bytes *bytes, size_t size)
{
    if (!bytes->data || bytes->size + size > bytes->capacity)
        bytes_grow(bytes, size);
    bytes->size += size;
    return bytes->data + bytes->size - size;
}

/* The same, but the bytes are zero. */
static inline void *bytes_extend(Bytes *bytes, size_t size)
{
    return memset(bytes_add(bytes, size), 0, size);
}

static inline void bytes_append(Bytes *bytes, const void *data, size_t size)
{
    /* An empty array may be a null pointer, which memcpy() must not be given. */
    if (size > 0)
        memcpy(bytes_add(bytes, size), data, size);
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
