#include "index/storage/page.h"

#include "access/rmgr.h"
#include "access/xlog.h"
#include "access/xloginsert.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/lmgr.h"
#include "storage/smgr.h"

/* ReadRecentBuffer() may not raise the usage count, so now and then a read takes the usual way. */
#define COUNTED_READ_EVERY 127

/* An insert may have to wait for the extension lock, so it is held for few pages at a time. */
#define PAGES_ADDED_AT_ONCE 128

void index_is_damaged(Relation index, BlockNumber block)
{
    ereport(ERROR, errcode(ERRCODE_INDEX_CORRUPTED),
            errmsg("index \"%s\" is damaged at block %u", RelationGetRelationName(index), block),
            errhint("Please REINDEX it."));
}

/*
 * The part of the checksum that comes from the header and from the payload's bytes in [from, to).
 * The checksum is a plain sum, so an update only has to add up the words that it changes. It is
 * meant to catch damage, not tampering.
 */
static uint64 checksum_part(Page page, BlockNumber block, uint32 from, uint32 to)
{
    const uint32 *words = (const uint32 *) page_payload(page);
    uint32 used = ((PageHeader) page)->pd_lower - PAYLOAD_START;
    uint64 sum = ((uint64) used << 32 | block) * 0x9E3779B97F4A7C15 + page_check(page)->generation;

    for (uint32 i = from / 4; i < (Min(to, used) + 3) / 4; i++)
        sum += (uint64) words[i] * (2 * i + 0x01000193U);
    return sum;
}

Buffer page_lock(Relation index, BlockNumber block, int mode, bool *is_known)
{
    static unsigned reads;
    Buffer buffer = likely_buffer(index, block);

    /* Looking a block up in the buffer table takes longer than scanning its codes. */
    if (buffer <= InvalidBuffer || ++reads % COUNTED_READ_EVERY == 0 ||
        !ReadRecentBuffer(RelationLocator(index), MAIN_FORKNUM, block, buffer)) {
        buffer = ReadBuffer(index, block);
    } else {
        /* It is not given the relation, and so leaves the relation's statistics to its caller. */
        pgstat_count_buffer_read(index);
        pgstat_count_buffer_hit(index);
    }
    LockBuffer(buffer, mode);
    *is_known = buffer == recent_buffer(index, block);
    return buffer;
}

void page_verify(Relation index, Buffer buffer)
{
    Page page = BufferGetPage(buffer);
    BlockNumber block = BufferGetBlockNumber(buffer);
    int end = ((PageHeader) page)->pd_lower;

    if (end < PAYLOAD_START || end > BLCKSZ ||
        page_check(page)->checksum != checksum_part(page, block, 0, PAYLOAD_SIZE))
        index_is_damaged(index, block);
}

void page_accept(Relation index, Buffer buffer)
{
    /* Where PostgreSQL has checksums of its own, it has checked the page on its way in. */
    if (!DataChecksumsEnabled())
        page_verify(index, buffer);
    remember_buffer(index, BufferGetBlockNumber(buffer), buffer);
}

static void put_bytes(Page page, BlockNumber block, size_t offset, const void *data, size_t size)
{
    PageHeader header = (PageHeader) page;

    page_check(page)->checksum -= checksum_part(page, block, offset, offset + size);
    memcpy(page_payload(page) + offset, data, size);
    header->pd_lower = Max(header->pd_lower, PAYLOAD_START + offset + size);
    page_check(page)->checksum += checksum_part(page, block, offset, offset + size);
}

static void add_pages(Relation index, ForkNumber fork, BlockNumber first, BlockNumber count)
{
#if PG_VERSION_NUM >= 160000
    smgrzeroextend(RelationGetSmgr(index), fork, first, (int) count, false);
#else
    static PGAlignedBlock zeros;

    for (BlockNumber block = first; block < first + count; block++)
        smgrextend(RelationGetSmgr(index), fork, block, zeros.data, false);
#endif
}

/* The storage manager holds no lock or buffer, so its error can be caught without a rollback. */
static bool try_adding_pages(Relation index, ForkNumber fork, BlockNumber first, BlockNumber count)
{
    MemoryContext caller = CurrentMemoryContext;
    volatile bool has_added = true;

    PG_TRY();
    add_pages(index, fork, first, count);
    PG_CATCH();
    MemoryContextSwitchTo(caller);

    const char *cause = CopyErrorData()->message;

    FlushErrorState();
    ereport(WARNING, errcode(ERRCODE_DISK_FULL),
            errmsg("skipping a merge in index \"%s\"", RelationGetRelationName(index)),
            errdetail_internal("%s", cause));
    has_added = false;
    PG_END_TRY();
    return has_added;
}

static bool extend(Relation index, ForkNumber fork, BlockNumber pages, bool may_fail)
{
    bool has_added = true;

    while (has_added && RelationGetNumberOfBlocksInFork(index, fork) < pages) {
        CHECK_FOR_INTERRUPTS();
        LockRelationForExtension(index, ExclusiveLock);

        BlockNumber first = RelationGetNumberOfBlocksInFork(index, fork);
        BlockNumber count = first < pages ? Min(pages - first, PAGES_ADDED_AT_ONCE) : 0;

        if (count > 0 && may_fail)
            has_added = try_adding_pages(index, fork, first, count);
        else if (count > 0)
            add_pages(index, fork, first, count);
        UnlockRelationForExtension(index, ExclusiveLock);
    }
    return has_added;
}

void index_extend(Relation index, ForkNumber fork, BlockNumber pages)
{
    extend(index, fork, pages, false);
}

bool index_try_extending(Relation index, BlockNumber pages)
{
    return extend(index, MAIN_FORKNUM, pages, true);
}

void page_write(Relation index, ForkNumber fork, BlockNumber block, uint64 generation,
                const void *payload, size_t size)
{
    CHECK_FOR_INTERRUPTS();

    Buffer buffer = ReadBufferExtended(index, fork, block, RBM_ZERO_AND_LOCK, NULL);
    Page page = BufferGetPage(buffer);

    START_CRIT_SECTION();
    PageInit(page, BLCKSZ, 0);
    page_check(page)->generation = generation;
    ((PageHeader) page)->pd_lower = PAYLOAD_START;
    page_check(page)->checksum = checksum_part(page, block, 0, 0);
    put_bytes(page, block, 0, payload, size);
    MarkBufferDirty(buffer);
    if (RelationNeedsWAL(index) || fork == INIT_FORKNUM)
        log_newpage_buffer(buffer, true);
    END_CRIT_SECTION();
    UnlockReleaseBuffer(buffer);
}

/* In a generic WAL record, a page's data is a series of these, each followed by its bytes. */
typedef struct Fragment {
    OffsetNumber offset;
    OffsetNumber length;
} Fragment;

#define FRAGMENTS 3
#define MOST_CHANGES 2

/*
 * GenericXLogFinish() would find these fragments by comparing two copies of each page, which takes
 * most of an insert's time.
 */
static void log_changes(const PageChange *changes, int count)
{
    Fragment fragments[MOST_CHANGES][FRAGMENTS];

    XLogBeginInsert();
    for (int i = 0; i < count; i++) {
        Fragment *of_page = fragments[i];

        of_page[0] = (Fragment){offsetof(PageHeaderData, pd_lower), sizeof(LocationIndex)};
        of_page[1] = (Fragment){MAXALIGN(SizeOfPageHeaderData) + offsetof(PageCheck, checksum),
                                sizeof(uint64)};
        of_page[2] = (Fragment){PAYLOAD_START + changes[i].offset, changes[i].size};
        XLogRegisterBuffer(i, changes[i].buffer, REGBUF_STANDARD);
        for (Fragment *fragment = of_page; fragment < of_page + FRAGMENTS; fragment++) {
            XLogRegisterBufData(i, (char *) fragment, sizeof(Fragment));
            XLogRegisterBufData(i, (char *) BufferGetPage(changes[i].buffer) + fragment->offset,
                                fragment->length);
        }
    }

    XLogRecPtr end = XLogInsert(RM_GENERIC_ID, 0);

    for (int i = 0; i < count; i++)
        PageSetLSN(BufferGetPage(changes[i].buffer), end);
}

void pages_change(Relation index, const PageChange *changes, int count)
{
    Assert(count <= MOST_CHANGES);
    START_CRIT_SECTION();
    for (const PageChange *change = changes; change < changes + count; change++) {
        put_bytes(BufferGetPage(change->buffer), BufferGetBlockNumber(change->buffer),
                  change->offset, change->data, change->size);
        MarkBufferDirty(change->buffer);
    }
    if (RelationNeedsWAL(index))
        log_changes(changes, count);
    END_CRIT_SECTION();
}

/* Returns holding a pin and an exclusive lock. */
static Buffer lock_for_change(Relation index, BlockNumber block, uint64 generation)
{
    bool is_known;
    Buffer buffer = page_lock(index, block, BUFFER_LOCK_EXCLUSIVE, &is_known);

    if (!is_known)
        page_accept(index, buffer);
    if (page_check(BufferGetPage(buffer))->generation != generation)
        index_is_damaged(index, block);
    return buffer;
}

void extent_update(Relation index, const Extent *extent, size_t offset, const void *data,
                   size_t size, const PageChange *last)
{
    for (size_t end = offset + size, part; offset < end;
         offset += part, data = (const char *) data + part) {
        BlockNumber block = extent->first + offset / PAYLOAD_SIZE;
        size_t in_page = offset % PAYLOAD_SIZE;

        part = Min(end - offset, PAYLOAD_SIZE - in_page);
        if (in_page == 0 && offset >= extent->size) {
            page_write(index, MAIN_FORKNUM, block, extent->generation, data, part);
            continue;
        }

        Buffer buffer = lock_for_change(index, block, extent->generation);
        PageChange change = {.buffer = buffer, .offset = in_page, .data = data, .size = part};

        /* Replay locks the pages in this order, so the metapage goes first, as it does here. */
        if (last && offset + part == end) {
            pages_change(index, (PageChange[]){*last, change}, 2);
            last = NULL;
        } else {
            pages_change(index, &change, 1);
        }
        UnlockReleaseBuffer(buffer);
    }
    if (last)
        pages_change(index, last, 1);
}

void extent_write(ExtentWriter *writer, const void *data, size_t size)
{
    for (size_t part; size > 0; size -= part, data = (const char *) data + part) {
        size_t in_page = writer->written % PAYLOAD_SIZE;
        BlockNumber block = writer->extent.first + writer->written / PAYLOAD_SIZE;

        part = Min(size, PAYLOAD_SIZE - in_page);
        memcpy(writer->payload + in_page, data, part);
        writer->written += part;
        if (in_page + part == PAYLOAD_SIZE || writer->written == writer->extent.size)
            page_write(writer->index, MAIN_FORKNUM, block, writer->extent.generation,
                       writer->payload, in_page + part);
    }
}
