#include "index/storage/cache.h"

#include "miscadmin.h"

/* A guess looks this many blocks back, which is enough to skip a chunk's second stage. */
#define FARTHEST_GUESS 64

const IndexKind *index_kind(Relation index)
{
    if (!index->rd_amcache) {
        const IndexKind *kind = index_kind_of(index->rd_opcintype[0]);

        if (!kind)
            elog(ERROR, "operator class of index \"%s\" is for an unsupported type",
                 RelationGetRelationName(index));
        index->rd_amcache = MemoryContextAllocZero(index->rd_indexcxt, sizeof(IndexCache));
        ((IndexCache *) index->rd_amcache)->kind = kind;
    }
    return ((IndexCache *) index->rd_amcache)->kind;
}

void remember_buffer(Relation index, BlockNumber block, Buffer buffer)
{
    IndexCache *cache = index->rd_amcache;

    if (!cache)
        return;
    if (block >= cache->blocks) {
        BlockNumber blocks = block + Min(block / 4 + 64, MaxBlockNumber - block + 1);

        cache = index->rd_amcache =
            repalloc_huge(cache, sizeof(IndexCache) + sizeof(Buffer) * (size_t) blocks);
        while (cache->blocks < blocks)
            cache->recent_buffers[cache->blocks++] = InvalidBuffer;
    }
    cache->recent_buffers[block] = buffer;
    /* The buffers of a dropped relation are used again in reverse order. */
    if (block > 0 && abs(buffer - cache->recent_buffers[block - 1]) == 1)
        cache->buffers_descend = buffer < cache->recent_buffers[block - 1];
}

Buffer guess_buffer(Relation index, BlockNumber block)
{
    for (int back = 1; back <= (int) Min(block, FARTHEST_GUESS); back++) {
        Buffer before = recent_buffer(index, block - back);

        if (before > InvalidBuffer) {
            Buffer guess =
                before + (((IndexCache *) index->rd_amcache)->buffers_descend ? -back : back);

            return guess > InvalidBuffer && guess <= NBuffers ? guess : InvalidBuffer;
        }
    }
    return InvalidBuffer;
}

Bytes index_buffer_hints(Relation index)
{
    IndexCache *cache = index->rd_amcache;

    return cache ? (Bytes){.data = (char *) cache->recent_buffers,
                           .size = sizeof(Buffer) * cache->blocks}
                 : (Bytes){};
}

void adopt_buffer_hints(Relation index, const Buffer *hints, size_t size)
{
    if (size == 0)
        return;
    /* These make the cache, and room in it. */
    index_kind(index);
    remember_buffer(index, size / sizeof(Buffer) - 1, InvalidBuffer);
    memcpy(((IndexCache *) index->rd_amcache)->recent_buffers, hints, size);
}
