#include "core/base/bytes.h"

#include "core/base/host.h"

void bytes_reserve(Bytes *bytes, size_t capacity)
{
    if (bytes->data && capacity <= bytes->capacity)
        return;
    bytes->data = bytes->data ? host_realloc(bytes->data, capacity) : host_alloc(capacity);
    bytes->capacity = capacity;
}

void bytes_grow(Bytes *bytes, size_t size)
{
    bytes_reserve(bytes, bytes->size + size + bytes->size / 4 + 1024);
}

void bytes_free(Bytes *bytes)
{
    if (bytes->data)
        host_free(bytes->data);
    *bytes = (Bytes){};
}
