#include "core/base/stream.h"

static const void *view(Stream *stream, size_t offset, size_t size)
{
    const Bytes *bytes = &((MemoryStream *) stream)->bytes;

    assert(offset + size <= bytes->size);
    return bytes->data + offset;
}

static const void *view_items(Stream *stream, size_t offset, size_t item_size, int *count)
{
    return view(stream, offset, item_size * *count);
}

static void prefetch(const Stream *stream, size_t offset, size_t size)
{
}

MemoryStream memory_stream(void)
{
    return (MemoryStream){.stream = {.view = view, .view_items = view_items, .prefetch = prefetch}};
}
