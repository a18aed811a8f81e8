#include "index/storage/meta.h"

#define META_BLOCK 0

void meta_create(Relation index, ForkNumber fork)
{
    Meta meta = {.magic = META_MAGIC, .version = INDEX_FORMAT_VERSION, .last_generation = 1};

    index_extend(index, fork, META_BLOCK + 1);
    page_write(index, fork, META_BLOCK, 0, &meta, sizeof(meta));
}

static Buffer lock_and_read(Relation index, int mode, Meta *meta)
{
    bool is_known;
    Buffer buffer = page_lock(index, META_BLOCK, mode, &is_known);

    /* A page is zeros after its payload, and zero is right for most fields that version 1 lacks. */
    *meta = *(Meta *) page_payload(BufferGetPage(buffer));
    if (meta->magic != META_MAGIC)
        index_is_damaged(index, META_BLOCK);
    /* The version is checked first, since another may compute its checksum differently. */
    if (meta->version < OLDEST_FORMAT_VERSION || meta->version > INDEX_FORMAT_VERSION)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("index \"%s\" has unsupported format version %u",
                       RelationGetRelationName(index), meta->version),
                errhint("Please REINDEX it."));
    if (!is_known)
        page_accept(index, buffer);
    if (meta->version == 1) {
        /* So the first insert writes a new directory, before it can change any dimensions. */
        meta->tail.capacity = meta->tail.extent.size;
        meta->segments = meta->directory.size / SEGMENT_SIZE_IN_VERSION_1;
    }
    return buffer;
}

Meta meta_read(Relation index)
{
    Meta meta;

    UnlockReleaseBuffer(lock_and_read(index, BUFFER_LOCK_SHARE, &meta));
    return meta;
}

Buffer meta_lock(Relation index, Meta *meta)
{
    return lock_and_read(index, BUFFER_LOCK_EXCLUSIVE, meta);
}

void meta_write_and_release(Relation index, Buffer metapage, const Meta *meta)
{
    pages_change(index, &(PageChange){.buffer = metapage, .data = meta, .size = sizeof(Meta)}, 1);
    UnlockReleaseBuffer(metapage);
}
