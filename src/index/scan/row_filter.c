#include "index/scan/row_filter.h"

#include "access/htup_details.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "utils/memutils.h"

/* Each sampled row may be a disk read, so the sample is small, and resolves only a few percent. */
#define SAMPLE_ROWS 32
#define ENOUGH_HITS 4

/* In nanoseconds: what each row and each page of the table add to the cost of a bitmap. */
#define BITMAP_ROW_COST 14.0
#define BITMAP_PAGE_COST 120.0

/* A bitmap that costs no more is built before the index has been tried. */
#define TRIFLING_COST 300e3

void filter_begin(RowFilter *filter)
{
    filter->rows_tested = filter->rows_passed = 0;
    filter->passed = (RowSet){};
    if (filter->is_volatile)
        row_set_init(&filter->passed);
}

void filter_forget_bitmap(RowFilter *filter)
{
    if (filter->has_bitmap)
        row_set_free(&filter->bitmap);
    if (filter->dense.bits)
        pfree(filter->dense.bits);
    filter->dense.bits = NULL;
    filter->has_bitmap = false;
    filter->bitmap_cost = 0;
}

DenseRows filter_dense_rows(RowFilter *filter)
{
    const RowWord *first = filter->bitmap.slots;
    const RowWord *end = first + filter->bitmap.capacity;
    DenseRows *dense = &filter->dense;
    uint64 pages = 0;

    if (dense->bits)
        return *dense;
    /* The last bit of each page stays clear, and stands for all greater offsets. */
    dense->stride = 1;
    for (const RowWord *word = first; word < end; word++) {
        uint64 last = word->members ? word->group * 64 + 63 - __builtin_clzll(word->members) : 0;

        pages = Max(pages, (last >> 16) + 1);
        dense->stride = Max(dense->stride, (last & PG_UINT16_MAX) + 2);
    }
    dense->end = pages * dense->stride;
    dense->bits = MemoryContextAllocExtended(GetMemoryChunkContext(filter->bitmap.slots),
                                             sizeof(uint64) * (dense->end / 64 + 1),
                                             MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO);
    for (; first < end; first++) {
        for (RowWord word = *first; word.members;) {
            uint64 id = row_word_take(&word);
            uint64 bit = (id >> 16) * dense->stride + (id & PG_UINT16_MAX);

            dense->bits[bit / 64] |= (uint64) 1 << bit % 64;
        }
    }
    return *dense;
}

/*
 * Estimates the share of rows in the bitmap from a sample, since the planner knows nothing of
 * parameters and may be far off. An index condition has no side effects and leaks nothing, so it
 * may be tried on any row.
 */
static double sample_share(const RowFilter *filter, TableReader *table, double table_rows)
{
    BlockNumber blocks = RelationGetNumberOfBlocks(table->relation);
    uint32 per_page = (uint32) Min(table_rows / Max(blocks, 1) + 1, MaxHeapTuplesPerPage);
    int tried = 0;
    int hits = 0;

    for (uint32 i = 0;
         blocks > 0 && i < 2 * SAMPLE_ROWS && tried < SAMPLE_ROWS && hits < ENOUGH_HITS; i++) {
        ItemPointerData tid;

        ItemPointerSet(&tid, hash_bytes_uint32(2 * i) % blocks,
                       FirstOffsetNumber + hash_bytes_uint32(2 * i + 1) % per_page);
        if (table_reader_fetch(table, row_id(tid))) {
            tried++;
            hits += ExecQual(filter->bitmap_condition, table->context);
        }
    }
    if (hits > 1)
        return (double) hits / tried;
    /* The share is too small for the sample to measure, so the planner's estimate is used. */
    return Min(filter->bitmap_plan->plan->plan_rows / Max(table_rows, 1), 1.0 / SAMPLE_ROWS);
}

/* `offsets` is NULL for a lossy page, of which any row may be meant. */
static void add_page(RowSet *rows, BlockNumber block, const OffsetNumber *offsets, int count)
{
    RowWord word = {};

    for (int i = 0; i < (offsets ? count : MaxHeapTuplesPerPage); i++) {
        uint64 id = (uint64) block << 16 | (offsets ? offsets[i] : FirstOffsetNumber + i);

        if (word.members && word.group != id / 64) {
            row_set_add_word(rows, word);
            word.members = 0;
        }
        word = (RowWord){.group = id / 64, .members = word.members | (uint64) 1 << id % 64};
    }
    if (word.members)
        row_set_add_word(rows, word);
}

/* A TIDBitmap can only be read in order, and a search asks about rows in any order. */
static void copy_bitmap(TIDBitmap *bitmap, RowSet *rows)
{
#if PG_VERSION_NUM >= 180000
    TBMPrivateIterator *iterator = tbm_begin_private_iterate(bitmap);
    OffsetNumber offsets[TBM_MAX_TUPLES_PER_PAGE];

    for (TBMIterateResult page; tbm_private_iterate(iterator, &page);) {
        add_page(rows, page.blockno, page.lossy ? NULL : offsets,
                 page.lossy ? 0 : tbm_extract_page_tuple(&page, offsets, lengthof(offsets)));
        CHECK_FOR_INTERRUPTS();
    }
    tbm_end_private_iterate(iterator);
#else
    TBMIterator *iterator = tbm_begin_iterate(bitmap);

    for (const TBMIterateResult *page; (page = tbm_iterate(iterator));) {
        add_page(rows, page->blockno, page->ntuples < 0 ? NULL : page->offsets, page->ntuples);
        CHECK_FOR_INTERRUPTS();
    }
    tbm_end_iterate(iterator);
#endif
}

bool filter_consider_bitmap(RowFilter *filter, TableReader *table, double table_rows, double spent)
{
    Assert(filter_may_build_bitmap(filter));
    if (filter->bitmap_cost == 0) {
        double rows = sample_share(filter, table, table_rows) * table_rows;

        filter->bitmap_cost =
            1 + rows * BITMAP_ROW_COST +
            Min(rows, RelationGetNumberOfBlocks(table->relation)) * BITMAP_PAGE_COST;
    }
    if (filter->bitmap_cost > TRIFLING_COST + 2 * spent)
        return false;

    MemoryContext caller = MemoryContextSwitchTo(filter->bitmap_memory);
    TIDBitmap *bitmap = (TIDBitmap *) MultiExecProcNode(filter->bitmap_plan);

    row_set_init(&filter->bitmap);
    copy_bitmap(bitmap, &filter->bitmap);
    tbm_free(bitmap);
    MemoryContextSwitchTo(caller);
    filter->has_bitmap = true;
    return true;
}
