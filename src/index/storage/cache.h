/* What a backend keeps about an index between statements. It plays no part in how a search runs. */
#ifndef SIMILARITY_INDEX_STORAGE_CACHE_H
#define SIMILARITY_INDEX_STORAGE_CACHE_H

#include "index/kind.h"

#include "storage/buf.h"
#include "utils/rel.h"

typedef struct IndexCache {
    const IndexKind *kind;
    BlockNumber blocks;
    bool buffers_descend; /* as the blocks ascend, where that was last seen */
    Buffer recent_buffers[FLEXIBLE_ARRAY_MEMBER]; /* a hint: where each block was last seen */
} IndexCache;

const IndexKind *index_kind(Relation index);

/* InvalidBuffer if the block has not been seen. It reads no catalog, so a page may be locked. */
static inline Buffer recent_buffer(Relation index, BlockNumber block)
{
    const IndexCache *cache = index->rd_amcache;

    return cache && block < cache->blocks ? cache->recent_buffers[block] : InvalidBuffer;
}

/*
 * Adjacent blocks mostly came into adjacent buffers. So the buffer of a block that has not been
 * seen is guessed from one shortly before it, which spares a new connection most lookups.
 */
Buffer guess_buffer(Relation index, BlockNumber block);

static inline Buffer likely_buffer(Relation index, BlockNumber block)
{
    Buffer recent = recent_buffer(index, block);

    return recent != InvalidBuffer ? recent : guess_buffer(index, block);
}

/* The hints for all blocks, which a parallel worker takes over from its leader. */
Bytes index_buffer_hints(Relation index);
void adopt_buffer_hints(Relation index, const Buffer *hints, size_t size);

void remember_buffer(Relation index, BlockNumber block, Buffer buffer);

#endif
