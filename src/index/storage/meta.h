/* The metapage. Its buffer lock orders all appends and all changes of the directory. */
#ifndef SIMILARITY_INDEX_STORAGE_META_H
#define SIMILARITY_INDEX_STORAGE_META_H

#include "index/storage/page.h"

#define META_MAGIC 0x494D4953

/*
 * Version 1 has shorter entries in the directory, and its metapage ends after Tail.is_mixed. It is
 * read as it stands, and becomes version 2 with the first new directory.
 */
#define INDEX_FORMAT_VERSION 2
#define OLDEST_FORMAT_VERSION 1

/* The end of the row log (row_log.h). The tail's rows are those that are in no segment yet. */
typedef struct Tail {
    Extent extent;           /* that rows are appended to; its size is the part in use */
    uint32 dimensions;       /* of new rows; 0 until a row has some */
    uint32 is_mixed;         /* some row of the index may have other dimensions */
    uint32 dimensioned_rows; /* how many rows with dimensions were appended; it wraps around */
    uint32 capacity;         /* of the extent */
    uint64 changed_at;       /* the log position from which all rows have these dimensions */
    uint64 extent_start;     /* the log position of the extent */
    uint64 start;            /* the log position of the tail's first row */
} Tail;

/*
 * The two jobs that write segments. One backend at a time does each, under a heavyweight page lock
 * of that number, which is only a name. Inserts never wait for these locks.
 */
typedef enum WriteJob {
    JOB_MERGE,
    JOB_SEAL,
    WRITE_JOBS
} WriteJob;

typedef struct PageRange {
    BlockNumber first;
    BlockNumber end;
} PageRange;

typedef struct Meta {
    uint32 magic;
    uint32 version;
    uint64 last_generation;
    Extent directory;
    Tail tail;
    PageRange reserved[WRITE_JOBS]; /* for segments that are not in the directory yet */
    uint32 segments;                /* in the directory */
    uint32 unused;
} Meta;

static_assert(sizeof(Meta) == 112, "Meta is stored");

#define SEGMENT_SIZE_IN_VERSION_1 40

static inline uint64 tail_end(const Tail *tail)
{
    return tail->extent_start + tail->extent.size;
}

static inline uint64 tail_size(const Tail *tail)
{
    return tail_end(tail) - tail->start;
}

static inline bool tail_has_room(const Tail *tail, size_t size)
{
    return tail->extent.size + size <= tail->capacity;
}

/* Writes the metapage of an index without rows. */
void meta_create(Relation index, ForkNumber fork);

Meta meta_read(Relation index);

/* Reads the metapage, and returns holding a pin and an exclusive lock on it. */
Buffer meta_lock(Relation index, Meta *meta);

/* Overwrites the locked metapage, and releases it. */
void meta_write_and_release(Relation index, Buffer metapage, const Meta *meta);

#endif
