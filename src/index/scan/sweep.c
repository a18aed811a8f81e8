#include "index/scan/sweep.h"

#include "access/heapam.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/bufmgr.h"
#include "storage/predicate.h"

#define UNITS_PER_ITEM 16

void sweep_begin(Sweep *sweep, TableReader *table, const RowSet *rows)
{
    Relation relation = table->relation;

    memset(sweep, 0, offsetof(Sweep, roots));
    sweep->table = table;
    if (rows) {
        sweep->words = row_set_words(rows);
        sweep->units = (int64) rows->used;
    } else {
        Assert(is_heap(relation));
        sweep->units = RelationGetNumberOfBlocks(relation);
        /* As a sequential scan does, so that a large table does not flush the buffer cache. */
        if (!RelationUsesLocalBuffers(relation) && sweep->units > NBuffers / 4)
            sweep->strategy = GetAccessStrategy(BAS_BULKREAD);
        PredicateLockRelation(relation, table->snapshot);
        pgstat_count_heap_scan(relation);
    }
    sweep->items = (sweep->units + UNITS_PER_ITEM - 1) / UNITS_PER_ITEM;
    sweep->end_unit = sweep->units;
}

void sweep_seek(Sweep *sweep, int64 item)
{
    Assert(sweep->next == sweep->count && !sweep->word.members);
    sweep->next_unit = item * UNITS_PER_ITEM;
    sweep->end_unit = Min(sweep->next_unit + UNITS_PER_ITEM, sweep->units);
}

/* The offset of the version of a row that the snapshot sees, or 0. The page is locked. */
static OffsetNumber visible_version(const Sweep *sweep, Page page, OffsetNumber root)
{
    const TableReader *table = sweep->table;
    ItemId item = PageGetItemId(page, root);
    ItemPointerData tid;
    HeapTupleData tuple;

    /* A snapshot on a standby may be older than the flag. */
    if (PageIsAllVisible(page) && !table->snapshot->takenDuringRecovery && ItemIdIsNormal(item))
        return HeapTupleHeaderIsHeapOnly((HeapTupleHeader) PageGetItem(page, item)) ? 0 : root;
    ItemPointerSet(&tid, sweep->block, root);
    return heap_hot_search_buffer(&tid, table->relation, sweep->buffer, table->snapshot, &tuple,
                                  NULL, true)
               ? ItemPointerGetOffsetNumber(&tid)
               : 0;
}

/* A heap scan would not tell the first TID of a HOT chain, which is how the index knows a row. */
static void read_page(Sweep *sweep)
{
    CHECK_FOR_INTERRUPTS();
    if (BufferIsValid(sweep->buffer))
        ReleaseBuffer(sweep->buffer);
    sweep->block = (BlockNumber) sweep->next_unit++;
    sweep->buffer = ReadBufferExtended(sweep->table->relation, MAIN_FORKNUM, sweep->block,
                                       RBM_NORMAL, sweep->strategy);
    sweep->count = sweep->next = 0;
    LockBuffer(sweep->buffer, BUFFER_LOCK_SHARE);

    Page page = BufferGetPage(sweep->buffer);
    OffsetNumber last = PageGetMaxOffsetNumber(page);

    /* Rows fill a page from its end, which the hardware prefetcher does not predict. */
    for (int offset = BLCKSZ - CACHE_LINE; offset >= 0; offset -= CACHE_LINE)
        __builtin_prefetch(page + offset);
    for (OffsetNumber root = FirstOffsetNumber; root <= last; root++) {
        sweep->roots[sweep->count] = root;
        sweep->versions[sweep->count] = visible_version(sweep, page, root);
        sweep->count += sweep->versions[sweep->count] != 0;
    }
    LockBuffer(sweep->buffer, BUFFER_LOCK_UNLOCK);
}

/* The pin keeps a visible row where it is. */
static void store_row(const Sweep *sweep, OffsetNumber offset)
{
    TableReader *table = sweep->table;
    HeapTuple tuple = &((BufferHeapTupleTableSlot *) table->slot)->base.tupdata;
    Page page = BufferGetPage(sweep->buffer);
    ItemId item = PageGetItemId(page, offset);

    /* The next buffer often holds the next page. If it does not, a prefetch does no harm. */
    prefetch_on((char *) PageGetItem(page, item) + BLCKSZ,
                Min(ItemIdGetLength(item), 4 * CACHE_LINE));
    ResetExprContext(table->context);
    tuple->t_data = (HeapTupleHeader) PageGetItem(page, item);
    tuple->t_len = ItemIdGetLength(item);
    tuple->t_tableOid = RelationGetRelid(table->relation);
    ItemPointerSet(&tuple->t_self, sweep->block, offset);
    ExecStoreBufferHeapTuple(tuple, table->slot, sweep->buffer);
    pgstat_count_heap_getnext(table->relation);
}

static bool next_of_heap(Sweep *sweep, uint64 *id)
{
    TableReader *table = sweep->table;

    do {
        while (sweep->next == sweep->count) {
            if (sweep->next_unit >= sweep->end_unit)
                return false;
            read_page(sweep);
        }
        *id = (uint64) sweep->block << 16 | sweep->roots[sweep->next];
        store_row(sweep, sweep->versions[sweep->next++]);
    } while (table->predicate && !ExecQual(table->predicate, table->context));
    return true;
}

static bool next_of_set(Sweep *sweep, uint64 *id)
{
    do {
        if (!sweep->word.members) {
            if (sweep->next_unit >= sweep->end_unit)
                return false;
            sweep->word = sweep->words[sweep->next_unit++];
        }
        *id = row_word_take(&sweep->word);
    } while (!table_reader_fetch(sweep->table, *id));
    return true;
}

bool sweep_next(Sweep *sweep, uint64 *id)
{
    CHECK_FOR_INTERRUPTS();
    return sweep->words ? next_of_set(sweep, id) : next_of_heap(sweep, id);
}

void sweep_end(Sweep *sweep)
{
    if (BufferIsValid(sweep->buffer))
        ReleaseBuffer(sweep->buffer);
    if (sweep->strategy)
        FreeAccessStrategy(sweep->strategy);
    if (sweep->words)
        pfree(sweep->words);
    memset(sweep, 0, offsetof(Sweep, roots));
}
