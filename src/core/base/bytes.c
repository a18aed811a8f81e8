#include "core/base/bytes.h"

#include "core/base/host.h"

void bytes_reserve(Bytes *bytes, size_t capacity)
{
    if (bytes->data && capacity <= bytes->capacity)
        return;
    bytes->data = bytes->data ? host_realloc(bytes->data, capacity) : host_alloc(capacity);
    bytes->capacity = capacity;
}

void *bytes_extend(Bytes *bytes, size_t size)
{
    size_t needed = bytes->size + size;

    if (!bytes->data || needed > bytes->capacity)
        bytes_reserve(bytes, needed + bytes->size / 4 + 1024);
    bytes->size = needed;
    return memset(bytes->data + needed - size, 0, size);
}

void bytes_free(Bytes *bytes)
{
    if (bytes->data)
        host_free(bytes->data);
    *bytes = (Bytes){};
}
