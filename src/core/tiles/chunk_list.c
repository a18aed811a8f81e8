#include "core/tiles/chunk_list.h"

#include "core/base/host.h"
#include "core/base/radix.h"

typedef struct ListHeader {
    uint32_t chunks;
    uint32_t statistics;
} ListHeader;

static_assert(sizeof(ListHeader) == 8, "ListHeader is stored");

typedef struct ChunkEntry {
    uint32_t offset;
    uint32_t first_row;
} ChunkEntry;

static_assert(sizeof(ChunkEntry) == 8, "ChunkEntry is stored");

/* Each entry is followed by its spans. */
static size_t entry_at(const ListHeader *header, uint32_t chunk)
{
    return sizeof(ListHeader) + (sizeof(ChunkEntry) + sizeof(Span) * header->statistics) * chunk;
}

void chunk_list_begin(Bytes *out, uint32_t chunks, int statistics)
{
    ListHeader header = {.chunks = chunks, .statistics = statistics};

    assert(out->size == 0);
    memcpy(bytes_extend(out, entry_at(&header, chunks)), &header, sizeof(header));
}

void chunk_list_end(Bytes *out, uint32_t chunks)
{
    assert(chunks <= ((ListHeader *) out->data)->chunks);
    ((ListHeader *) out->data)->chunks = chunks;
}

Span *chunk_list_enter(Bytes *out, uint32_t chunk, uint32_t first_row)
{
    const ListHeader *header = (const ListHeader *) out->data;
    ChunkEntry *entry = (ChunkEntry *) (out->data + entry_at(header, chunk));
    Span *spans = (Span *) (entry + 1);

    assert(chunk < header->chunks);
    assert(out->size <= UINT32_MAX);
    *entry = (ChunkEntry){.offset = out->size, .first_row = first_row};
    for (uint32_t i = 0; i < header->statistics; i++)
        spans[i] = (Span){.least = INFINITY, .most = -INFINITY};
    return spans;
}

size_t chunk_list_size(Stream *stream)
{
    const ListHeader *header = stream->view(stream, 0, sizeof(ListHeader));

    return entry_at(header, header->chunks);
}

static double bound_of_entry(const ChunkQuery *query, const ListHeader *header,
                             const ChunkEntry *entry)
{
    return query->bound ? query->bound(query, (const Span *) (entry + 1), (int) header->statistics)
                        : -INFINITY;
}

void chunk_list_read(ChunkQuery *query, Stream *stream, uint32_t segment, uint32_t rows,
                     double threshold, Bytes *chunks)
{
    ListHeader header = *(const ListHeader *) stream->view(stream, 0, sizeof(header));

    if (query->open)
        query->open(query, stream, segment, entry_at(&header, header.chunks));

    size_t entry_size = entry_at(&header, 1) - entry_at(&header, 0);
    BoundedChunk *previous = NULL; /* the chunk before this one, if it was listed */

    for (uint32_t first = 0; first < header.chunks;) {
        int count = (int) (header.chunks - first);
        const char *next = stream->view_items(stream, entry_at(&header, first), entry_size, &count);
        const char *ahead = stream->ahead;

        for (first += count; count > 0; count--, next += entry_size) {
            const ChunkEntry *entry = (const ChunkEntry *) next;
            BoundedChunk chunk = {.bound = bound_of_entry(query, &header, entry),
                                  .segment = segment,
                                  .offset = entry->offset,
                                  .first_row = entry->first_row,
                                  .end_row = rows};

            ahead = prefetch_on(ahead, entry_size);
            if (previous)
                previous->end_row = entry->first_row;
            previous = chunk.bound > threshold
                           ? NULL
                           : memcpy(bytes_add(chunks, sizeof(chunk)), &chunk, sizeof(chunk));
        }
    }
}

void sink_offer_chunk(BoundSink *sink, const BoundedChunk *chunk)
{
    for (uint32_t row = chunk->first_row; row < chunk->end_row; row++)
        if (sink_wants(sink, row - chunk->first_row))
            sink_offer(sink, row, chunk->bound);
    sink->pause(sink, chunk->end_row - chunk->first_row);
}

size_t chunks_sort(Bytes *chunks)
{
    size_t count = chunks->size / sizeof(BoundedChunk);
    const BoundedChunk *unsorted = (const BoundedChunk *) chunks->data;
    KeyedRow *order = host_alloc(sizeof(KeyedRow) * 2 * count);
    Bytes sorted = {};
    BoundedChunk *next = bytes_extend(&sorted, chunks->size);

    /* Sorting by the top 16 bits is good enough, and takes the radix sort fewer passes. */
    for (size_t i = 0; i < count; i++)
        order[i] = (KeyedRow){.key = key_of_value(unsorted[i].bound, false) >> 48, .row = i};

    const KeyedRow *nearest = radix_sort(order, order + count, count);

    for (size_t i = 0; i < count; i++)
        next[i] = unsorted[nearest[i].row];
    host_free(order);
    bytes_free(chunks);
    *chunks = sorted;
    return count;
}
