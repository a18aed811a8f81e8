#include "index/storage/meta.h"

#define META_BLOCK 0

void meta_create(Relation index, ForkNumber fork)
{
    Meta meta = {META_MAGIC, INDEX_FORMAT_VERSION, .last_generation = 1,
                 .tail = {{1, META_BLOCK + 1}}};

    page_write(index, fork, META_BLOCK, 0, &meta, sizeof(meta));
}

Meta meta_read(Relation index)
{
    bool is_known;
    Buffer buffer = page_read(index, META_BLOCK, &is_known);
    Meta meta = *(Meta *) page_payload(BufferGetPage(buffer));

    if (meta.magic != META_MAGIC)
        index_is_damaged(index, META_BLOCK);
    /* Before the checksum, which another version may compute differently. */
    if (meta.version != INDEX_FORMAT_VERSION)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("index \"%s\" has unsupported format version %u",
                       RelationGetRelationName(index), meta.version),
                errhint("Please REINDEX it."));
    if (!is_known)
        page_accept(index, buffer);
    UnlockReleaseBuffer(buffer);
    return meta;
}

void meta_update(Relation index, const Meta *meta, size_t from, size_t to)
{
    extent_update(index, &(Extent){0, META_BLOCK, sizeof(Meta)}, from, (const char *) meta + from,
                  to - from);
}
