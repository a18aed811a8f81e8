/* The metapage, and the two locks of writers. */
#ifndef SIMILARITY_INDEX_STORAGE_META_H
#define SIMILARITY_INDEX_STORAGE_META_H

#include "index/storage/page.h"

#include "storage/lmgr.h"

#define META_MAGIC 0x494D4953
#define INDEX_FORMAT_VERSION 1
#define TAIL_PAGES 16

/* Changed under the tail lock. */
typedef struct Tail {
    Extent extent;
    uint32 shape; /* what all rows must share, as kinds.h defines it; 0 until one has it */
    uint32 unused;
} Tail;

typedef struct Meta {
    uint32 magic;
    uint32 version;
    /* Changed under the layout lock */
    uint64 last_generation;
    Extent directory;
    Tail tail;
} Meta;

/* Writes the metapage of an index without rows. */
void meta_create(Relation index, ForkNumber fork);

Meta meta_read(Relation index);

/* Overwrites the metapage from one field up to another. */
void meta_update(Relation index, const Meta *meta, size_t from, size_t to);

/* The block numbers only name the locks. */
#define TAIL_LOCK 1
#define LAYOUT_LOCK 0

static inline void index_lock(Relation index, BlockNumber lock)
{
    LockPage(index, lock, ExclusiveLock);
}

static inline void index_unlock(Relation index, BlockNumber lock)
{
    UnlockPage(index, lock, ExclusiveLock);
}

#endif
