/*
 * Truncation needs an exclusive lock on the index, as it does on a table. That lock cannot be taken
 * during a parallel VACUUM, and a standby keeps it until VACUUM commits. So it is taken last.
 */
#include "index/truncate.h"

#include "access/genam.h"
#include "access/table.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "catalog/storage.h"
#include "commands/defrem.h"
#include "commands/vacuum.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "tcop/pquery.h"
#include "utils/memutils.h"

#include "index/storage/space.h"

/* The lock is given up after so many pages, so that others wait only briefly. */
#define PAGES_CUT_AT_ONCE 16384

/* Their OIDs, in the transaction's memory. */
static List *indexes_to_truncate;

/* An access method is not told the options of VACUUM. Autovacuum has no statement. */
static List *vacuum_options(void)
{
    PlannedStmt *plan = ActivePortal ? PortalGetPrimaryStmt(ActivePortal) : NULL;

    return plan && plan->utilityStmt && IsA(plan->utilityStmt, VacuumStmt)
               ? ((VacuumStmt *) plan->utilityStmt)->options
               : NIL;
}

bool vacuum_may_truncate(Relation index)
{
    Relation table = table_open(index->rd_index->indrelid, NoLock);
    bool may_truncate = TableIsTruncated((const StdRdOptions *) table->rd_options);
    ListCell *cell;

    table_close(table, NoLock);
    foreach (cell, vacuum_options())
        if (strcmp(lfirst_node(DefElem, cell)->defname, "truncate") == 0)
            may_truncate = defGetBoolean(lfirst(cell));
    return may_truncate;
}

void truncate_at_commit(Relation index)
{
    MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);

    indexes_to_truncate = lappend_oid(indexes_to_truncate, RelationGetRelid(index));
    MemoryContextSwitchTo(caller);
}

/* False if there is no more to cut, or another session is using the index. */
static bool cut_some_pages(Relation index)
{
    Layout layout;

    if (!ConditionalLockRelation(index, AccessExclusiveLock))
        return false;

    Buffer metapage = layout_lock(&layout, index);
    XLogRecPtr published = PageGetLSN(BufferGetPage(metapage));

    UnlockReleaseBuffer(metapage);

    BlockNumber used = layout_free_space(&layout).end;
    BlockNumber pages = RelationGetNumberOfBlocks(index);

    if (pages > used) {
        pages -= Min(pages - used, PAGES_CUT_AT_ONCE);
        /* Otherwise a crash could bring back a directory that refers to these pages. */
        XLogFlush(published);
        RelationTruncate(index, pages);
    }
    UnlockRelation(index, AccessExclusiveLock);
    return pages > used;
}

static void at_transaction_end(XactEvent event, void *argument)
{
    List *indexes = indexes_to_truncate;
    ListCell *cell;

    indexes_to_truncate = NIL;
    if (event != XACT_EVENT_PRE_COMMIT)
        return;
    foreach (cell, indexes) {
        /* VACUUM's lock on the table has kept the index from being dropped or rebuilt. */
        Relation index = index_open(lfirst_oid(cell), RowExclusiveLock);

        while (cut_some_pages(index))
            CHECK_FOR_INTERRUPTS();
        index_close(index, RowExclusiveLock);
    }
}

void install_truncation_callback(void)
{
    RegisterXactCallback(at_transaction_end, NULL);
}
