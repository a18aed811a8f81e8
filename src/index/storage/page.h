/* The page format, and extents: byte strings on consecutive pages. */
#ifndef SIMILARITY_INDEX_STORAGE_PAGE_H
#define SIMILARITY_INDEX_STORAGE_PAGE_H

#include "index/storage/cache.h"

#include "storage/bufmgr.h"

/* The payload starts on a cache line. pd_lower marks its end, or WAL would drop it. */
#define PAYLOAD_START 64
#define PAYLOAD_SIZE (BLCKSZ - PAYLOAD_START)

/* This follows the standard page header. */
typedef struct PageCheck {
    uint64 generation;
    uint64 checksum;
} PageCheck;

static_assert(sizeof(PageCheck) == 16, "PageCheck is stored");

/* All its pages carry its generation, by which a reader notices that they have been reused. */
typedef struct Extent {
    uint64 generation;
    BlockNumber first;
    uint32 size;
} Extent;

static_assert(sizeof(Extent) == 16, "Extent is stored");

static inline PageCheck *page_check(Page page)
{
    return (PageCheck *) PageGetContents(page);
}

static inline char *page_payload(Page page)
{
    return (char *) page + PAYLOAD_START;
}

static inline BlockNumber pages_for(size_t bytes)
{
    return (bytes + PAYLOAD_SIZE - 1) / PAYLOAD_SIZE;
}

[[noreturn]] void index_is_damaged(Relation index, BlockNumber block);

/* Returns holding a pin and a lock on the block. `is_known` says page_accept() has seen it. */
Buffer page_lock(Relation index, BlockNumber block, int mode, bool *is_known);

/* Checks the checksum of a locked page. */
void page_verify(Relation index, Buffer buffer);

/* Makes sure that a locked page is sound, and lets later reads find its buffer quickly. */
void page_accept(Relation index, Buffer buffer);

/* Adds pages of zeros until the fork has at least so many. */
void index_extend(Relation index, ForkNumber fork, BlockNumber pages);

/* The same for the main fork, but false if it cannot grow. No buffer may be locked. */
bool index_try_extending(Relation index, BlockNumber pages);

/* Writes a whole page, which must exist. */
void page_write(Relation index, ForkNumber fork, BlockNumber block, uint64 generation,
                const void *payload, size_t size);

/* New bytes for the payload of a page that is locked exclusively. */
typedef struct PageChange {
    Buffer buffer;
    size_t offset;
    const void *data;
    size_t size;
} PageChange;

/* Makes one or two changes, in one WAL record. */
void pages_change(Relation index, const PageChange *changes, int count);

/*
 * Overwrites or appends bytes, each page in a WAL record of its own. The change `last`, if given,
 * is made after all of them.
 */
void extent_update(Relation index, const Extent *extent, size_t offset, const void *data,
                   size_t size, const PageChange *last);

/* Writes a new extent from start to end. */
typedef struct ExtentWriter {
    Relation index;
    Extent extent;
    size_t written;
    char payload[PAYLOAD_SIZE];
} ExtentWriter;

void extent_write(ExtentWriter *writer, const void *data, size_t size);

#endif
