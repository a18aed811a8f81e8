/* A bitmap scan: all rows within a radius, in one pass that neither ranks them nor reads the table.
 */
#include "index/am.h"

#include "access/relscan.h"
#include "utils/memutils.h"

#include "index/scan/listing.h"
#include "types/last_search.h"

/* A partial index may be asked for that. */
static void mark_all_rows(Round *round)
{
    for (RowClass listed = ROWS_SHAPED; listed <= ROWS_NULL; listed++) {
        Bytes tids = list_rows(round, listed);

        for (size_t at = 0; at < tids.size; at += sizeof(ItemPointerData))
            mark_row(round, *(ItemPointer) (tids.data + at), true);
    }
}

static void mark_rows(Round *round, void *context)
{
    round->rows_marked = 0;
    if (!round->question.query) {
        mark_all_rows(round);
        return;
    }
    round_init_levels(round, PG_INT64_MAX);
    if (is_array_kind(round->layout.kind))
        rank_by_nmatch(round, false);
    else
        rank_by_metric(round);
}

int64 scan_into_bitmap(IndexScanDesc descriptor, TIDBitmap *bitmap)
{
    MemoryContext caller = MemoryContextSwitchTo(
        AllocSetContextCreate(CurrentMemoryContext, "similarity scan", ALLOCSET_SMALL_SIZES));
    MemoryContext memory = CurrentMemoryContext;
    SearchWork work = {.counts_hidden_rows = !may_read_all_rows(descriptor->indexRelation)};
    Round round = {.returned = &(Returned){-INFINITY}, .work = &work, .bitmap = bitmap};

    if (question_read(&round.question, descriptor)) {
        MemoryContextSwitchTo(
            AllocSetContextCreate(memory, "similarity round", ALLOCSET_DEFAULT_SIZES));
        round_run(&round, descriptor->indexRelation, mark_rows, NULL);
        if (round.question.query)
            last_search = work;
    }
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(memory);
    return round.rows_marked;
}
