#include "index/am.h"

#include "utils/memutils.h"

#include "index/storage/merge.h"

/* False if the tail was full, and was sealed with the row. */
static bool append_to_tail(Relation index, ValueKind kind, Bytes *row, uint32 shape)
{
    Meta meta = meta_read(index);
    Extent *tail = &meta.tail.extent;

    meta.tail.shape = join_shapes(index, kind, meta.tail.shape, shape);
    if (tail->size + row->size > (size_t) TAIL_PAGES * PAYLOAD_SIZE) {
        seal_tail(index, kind, row, meta.tail.shape);
        return false;
    }
    extent_update(index, tail, tail->size, row->data, row->size);
    tail->size += row->size;
    meta_update(index, &meta, offsetof(Meta, tail), sizeof(Meta));
    return true;
}

bool index_insert_row(Relation index, Datum *values, bool *nulls, ItemPointer tid, Relation table,
                      IndexUniqueCheck unique, bool is_unchanged, IndexInfo *info)
{
    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity insert", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(memory);
    ValueKind kind = index_cache(index)->kind;
    Bytes row = {0};
    uint32 shape = batch_add_value(&row, kind, tid, values[0], nulls[0]);

    index_lock(index, TAIL_LOCK);

    bool fitted = append_to_tail(index, kind, &row, shape);

    index_unlock(index, TAIL_LOCK);
    if (!fitted)
        merge_equals(index, kind);
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(memory);
    return false;
}
