#include "index/storage/reader.h"

#include "miscadmin.h"
#include "storage/buf_internals.h"

#include "index/storage/meta.h"

void reader_pause(Reader *reader)
{
    if (BufferIsValid(reader->buffer))
        UnlockReleaseBuffer(reader->buffer);
    reader->buffer = InvalidBuffer;
}

static void wrong_generation(Reader *reader, BlockNumber block)
{
    reader_pause(reader);
    if (reader->on_reuse && meta_read(reader->index).last_generation != reader->last_generation) {
        elog(DEBUG1, "pages of index \"%s\" were reused; reading it again",
             RelationGetRelationName(reader->index));
        longjmp(*reader->on_reuse, PAGES_REUSED);
    }
    index_is_damaged(reader->index, block);
}

static void turn_page(Reader *reader, size_t offset)
{
    BlockNumber block = reader->extent.first + offset / PAYLOAD_SIZE;
    bool is_known;

    reader_pause(reader);
    CHECK_FOR_INTERRUPTS();
    reader->buffer = page_lock(reader->index, block, BUFFER_LOCK_SHARE, &is_known);
    reader->page_start = offset - offset % PAYLOAD_SIZE;
    if (page_check(BufferGetPage(reader->buffer))->generation != reader->extent.generation)
        wrong_generation(reader, block);
    if (unlikely(reader->verifies_all))
        page_verify(reader->index, reader->buffer);
    else if (!is_known)
        page_accept(reader->index, reader->buffer);
}

static const char *bytes_at(Reader *reader, size_t offset)
{
    if (reader->buffer == InvalidBuffer || offset - reader->page_start >= PAYLOAD_SIZE)
        turn_page(reader, offset);
    return page_payload(BufferGetPage(reader->buffer)) + (offset - reader->page_start);
}

static size_t left_in_page(size_t offset)
{
    return PAYLOAD_SIZE - offset % PAYLOAD_SIZE;
}

static void check_range(const Reader *reader, size_t offset, size_t size)
{
    if (unlikely(offset + size > reader->extent.size))
        index_is_damaged(reader->index, reader->extent.first);
}

/* Where a byte of the extent was last seen, or NULL. The page is not pinned: only prefetch it. */
static const char *probable_address(const Reader *reader, size_t offset)
{
    Buffer buffer = likely_buffer(reader->index, reader->extent.first + offset / PAYLOAD_SIZE);

    if (buffer <= InvalidBuffer)
        return NULL;

    Page page = BufferBlocks + (size_t) (buffer - 1) * BLCKSZ;

    __builtin_prefetch(GetBufferDescriptor(buffer - 1), 1);
    __builtin_prefetch(page);
    return page_payload(page) + offset % PAYLOAD_SIZE;
}

static void prefetch(const Stream *stream, size_t offset, size_t size)
{
    const Reader *reader = (const Reader *) stream;

    for (size_t part; size > 0; size -= part, offset += part) {
        part = Min(size, left_in_page(offset));
        prefetch_on(probable_address(reader, offset), part);
    }
}

static void gather(Reader *reader, size_t offset, size_t size, char *to)
{
    for (size_t part; size > 0; size -= part, offset += part, to += part) {
        part = Min(size, left_in_page(offset));
        if (size - part > PAYLOAD_SIZE / 2)
            prefetch(&reader->stream, offset + part, Min(size - part, PAYLOAD_SIZE));
        memcpy(to, bytes_at(reader, offset), part);
    }
}

void reader_copy(Reader *reader, size_t offset, size_t size, void *to)
{
    check_range(reader, offset, size);
    gather(reader, offset, size, to);
    reader_pause(reader);
}

static const void *view(Stream *stream, size_t offset, size_t size)
{
    Reader *reader = (Reader *) stream;

    check_range(reader, offset, size);
    if (size > 0 && size <= left_in_page(offset))
        return bytes_at(reader, offset);

    if (reader->copy_start != offset || reader->copy.size != size || !reader->copy.data) {
        reader->copy.size = 0;
        bytes_reserve(&reader->copy, size + CACHE_LINE);
    }

    char *copy = (char *) align_up((uintptr_t) reader->copy.data, CACHE_LINE);

    if (reader->copy.size != size) {
        gather(reader, offset, size, copy);
        reader->copy_start = offset;
        reader->copy.size = size;
    }
    /* The caller may work long on something this large, and must stay open to interrupts. */
    if (size > PAYLOAD_SIZE)
        reader_pause(reader);
    return copy;
}

static const void *view_items(Stream *stream, size_t offset, size_t item_size, int *count)
{
    Reader *reader = (Reader *) stream;

    stream->ahead = NULL;
    if (item_size <= left_in_page(offset)) {
        *count = Min(*count, (int) (left_in_page(offset) / item_size));
        stream->ahead = probable_address(reader, offset + PAYLOAD_SIZE);
    } else {
        /* The item spans pages. */
        *count = 1;
        prefetch(&reader->stream, offset + PAYLOAD_SIZE, Min(item_size, PAYLOAD_SIZE));
    }
    return view(stream, offset, *count * item_size);
}

void reader_init(Reader *reader, Relation index, jmp_buf *on_reuse)
{
    *reader = (Reader){.stream = {.view = view, .view_items = view_items, .prefetch = prefetch},
                       .index = index,
                       .on_reuse = on_reuse};
}

void reader_open(Reader *reader, const Extent *extent)
{
    reader_pause(reader);
    reader->extent = *extent;
    reader->copy.size = 0;
}

void reader_visit_all(Reader *reader)
{
    for (size_t offset = 0; offset < reader->extent.size; offset += PAYLOAD_SIZE)
        turn_page(reader, offset);
    reader_pause(reader);
}
