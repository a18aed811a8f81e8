/* What a backend remembers about an index between statements. All of it but `kind` is a hint. */
#ifndef SIMILARITY_INDEX_STORAGE_CACHE_H
#define SIMILARITY_INDEX_STORAGE_CACHE_H

#include "types/metric.h"

#include "storage/buf.h"
#include "utils/rel.h"

typedef struct IndexCache {
    ValueKind kind;
    double expected_rows; /* that the next scan will be asked for; 0 if unknown */
    BlockNumber blocks;
    Buffer recent_buffers[FLEXIBLE_ARRAY_MEMBER]; /* where each block was last seen */
} IndexCache;

/* The relation cache may free it at any catalog access, so do not keep the pointer. */
IndexCache *index_cache(Relation index);

/* Uses no catalog. InvalidBuffer if the block has not been seen. */
static inline Buffer recent_buffer(Relation index, BlockNumber block)
{
    const IndexCache *cache = index->rd_amcache;

    return cache && block < cache->blocks ? cache->recent_buffers[block] : InvalidBuffer;
}

void remember_buffer(Relation index, BlockNumber block, Buffer buffer);

#endif
