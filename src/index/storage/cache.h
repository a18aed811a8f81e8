/* What a backend keeps about an index between statements. It plays no part in how a search runs. */
#ifndef SIMILARITY_INDEX_STORAGE_CACHE_H
#define SIMILARITY_INDEX_STORAGE_CACHE_H

#include "index/kind.h"

#include "miscadmin.h"
#include "storage/buf.h"
#include "utils/rel.h"

typedef struct IndexCache {
    const IndexKind *kind;
    BlockNumber blocks;
    uint32 last_shift; /* from the block that was remembered last to its buffer */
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
 * The same, but it guesses for a block that has not been seen. Adjacent blocks mostly came into
 * adjacent buffers, so even a new connection can prefetch them.
 */
static inline Buffer likely_buffer(Relation index, BlockNumber block)
{
    const IndexCache *cache = index->rd_amcache;
    Buffer recent = recent_buffer(index, block);

    if (recent != InvalidBuffer || !cache)
        return recent;

    uint32 guess = block + cache->last_shift;

    return guess <= (uint32) NBuffers ? (Buffer) guess : InvalidBuffer;
}

/* The hints for all blocks, which a parallel worker takes over from its leader. */
Bytes index_buffer_hints(Relation index);
void adopt_buffer_hints(Relation index, const Buffer *hints, size_t size);

void remember_buffer(Relation index, BlockNumber block, Buffer buffer);

#endif
