/* The metapage, and the two locks of writers. */
#ifndef SIMILARITY_INDEX_STORAGE_META_H
#define SIMILARITY_INDEX_STORAGE_META_H

#include "index/storage/page.h"

#include "storage/lmgr.h"

#define META_MAGIC 0x494D4953

/*
 * Version 1 has no dimensions or summary format in the directory. It is read as it stands, and
 * becomes version 2 with the first new directory.
 */
#define INDEX_FORMAT_VERSION 2
#define OLDEST_FORMAT_VERSION 1

#define TAIL_PAGES 16

/* Changed under the tail lock. */
typedef struct Tail {
    Extent extent;
    uint32 dimensions; /* of the rows in the tail, and of new ones; 0 until a row has some */
    uint32 is_mixed;   /* some segment has other dimensions */
} Tail;

typedef struct Meta {
    uint32 magic;
    /* Changed under the layout lock */
    uint32 version;
    uint64 last_generation;
    Extent directory;
    Tail tail;
} Meta;

_Static_assert(sizeof(Meta) == 56, "Meta is stored");

/* Writes the metapage of an index without rows. */
void meta_create(Relation index, ForkNumber fork);

Meta meta_read(Relation index);

/* Overwrites the metapage from one field up to another. */
void meta_update(Relation index, const Meta *meta, size_t from, size_t to);

/* These are heavyweight page locks, and their block numbers are only names. */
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
