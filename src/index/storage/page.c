#include "index/storage/page.h"

#include "access/generic_xlog.h"
#include "access/xlog.h"
#include "access/xloginsert.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/lmgr.h"

/* ReadRecentBuffer() may not raise the usage count, so now and then a read takes the usual way. */
#define COUNTED_READ_EVERY 127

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

/* Returns holding a pin and a lock of that mode on the block. */
static Buffer lock_page(Relation index, BlockNumber block, int mode, bool *is_known)
{
    static unsigned reads;
    Buffer recent = recent_buffer(index, block);
    Buffer buffer = recent;

    /* Looking a block up in the buffer table takes longer than scanning its codes. */
    if (recent <= InvalidBuffer || ++reads % COUNTED_READ_EVERY == 0 ||
        !ReadRecentBuffer(RelationLocator(index), MAIN_FORKNUM, block, recent)) {
        buffer = ReadBuffer(index, block);
    } else {
        /* It is not given the relation, and so leaves the relation's statistics to its caller. */
        pgstat_count_buffer_read(index);
        pgstat_count_buffer_hit(index);
    }
    LockBuffer(buffer, mode);
    *is_known = buffer == recent;
    return buffer;
}

Buffer page_read(Relation index, BlockNumber block, bool *is_known)
{
    return lock_page(index, block, BUFFER_LOCK_SHARE, is_known);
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

/* Returns holding an exclusive lock. A free page may lie past the end of the file, which it
 * extends. */
static Buffer lock_for_overwriting(Relation index, ForkNumber fork, BlockNumber block)
{
    Buffer buffer = InvalidBuffer;

    LockRelationForExtension(index, ExclusiveLock);
    for (BlockNumber blocks = RelationGetNumberOfBlocksInFork(index, fork); blocks <= block;
         blocks++) {
        if (BufferIsValid(buffer))
            UnlockReleaseBuffer(buffer);
        buffer = ReadBufferExtended(index, fork, P_NEW, RBM_ZERO_AND_LOCK, NULL);
    }
    UnlockRelationForExtension(index, ExclusiveLock);
    return BufferIsValid(buffer) ? buffer
                                 : ReadBufferExtended(index, fork, block, RBM_ZERO_AND_LOCK, NULL);
}

void page_write(Relation index, ForkNumber fork, BlockNumber block, uint64 generation,
                const void *payload, size_t size)
{
    CHECK_FOR_INTERRUPTS();

    Buffer buffer = lock_for_overwriting(index, fork, block);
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

static void page_update(Relation index, BlockNumber block, uint64 generation, size_t offset,
                        const void *data, size_t size)
{
    bool is_known;
    Buffer buffer = lock_page(index, block, BUFFER_LOCK_EXCLUSIVE, &is_known);

    if (!is_known)
        page_accept(index, buffer);
    if (page_check(BufferGetPage(buffer))->generation != generation)
        index_is_damaged(index, block);

    GenericXLogState *record = GenericXLogStart(index);

    put_bytes(GenericXLogRegisterBuffer(record, buffer, 0), block, offset, data, size);
    GenericXLogFinish(record);
    UnlockReleaseBuffer(buffer);
}

void extent_update(Relation index, const Extent *extent, size_t offset, const void *data,
                   size_t size)
{
    for (size_t end = offset + size, part; offset < end;
         offset += part, data = (const char *) data + part) {
        BlockNumber block = extent->first + offset / PAYLOAD_SIZE;
        size_t in_page = offset % PAYLOAD_SIZE;

        part = Min(end - offset, PAYLOAD_SIZE - in_page);
        if (in_page == 0 && offset >= extent->size)
            page_write(index, MAIN_FORKNUM, block, extent->generation, data, part);
        else
            page_update(index, block, extent->generation, in_page, data, part);
    }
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
