#include "index/storage/meta.h"

#define META_BLOCK 0

void meta_create(Relation index, ForkNumber fork)
{
    Meta meta = {.magic = META_MAGIC,
                 .version = INDEX_FORMAT_VERSION,
                 .last_generation = 1,
                 .tail.extent = {.generation = 1, .first = META_BLOCK + 1}};

    page_write(index, fork, META_BLOCK, 0, &meta, sizeof(meta));
}

Meta meta_read(Relation index)
{
    bool is_known;
    Buffer buffer = page_read(index, META_BLOCK, &is_known);
    Meta meta = *(Meta *) page_payload(BufferGetPage(buffer));

    if (meta.magic != META_MAGIC)
        index_is_damaged(index, META_BLOCK);
    /* The version is checked first, since another may compute its checksum differently. */
    if (meta.version < OLDEST_FORMAT_VERSION || meta.version > INDEX_FORMAT_VERSION)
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
    extent_update(index, &(Extent){.first = META_BLOCK, .size = sizeof(Meta)}, from,
                  (const char *) meta + from, to - from);
}
