/* similarity_check(index): verifies an index against itself and its table, without blocking
 * writers. */
#include "index/scan/round.h"

#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/pg_class.h"
#include "lib/bloomfilter.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "core/base/host.h"
#include "types/call.h"

typedef struct Check {
    Relation index;
    ValueKind kind;
    bloom_filter *entries; /* each as its bytes in a batch */
    Bytes ids;
    MemoryContext row_memory;
} Check;

static void report(const Check *check, const char *problem)
{
    ereport(ERROR, errcode(ERRCODE_INDEX_CORRUPTED),
            errmsg("index \"%s\" %s", RelationGetRelationName(check->index), problem),
            errhint("Please REINDEX it."));
}

/* A record read from a segment has its padding counted in its size, so the size is left out. */
static unsigned char *fingerprint(const BatchRow *row)
{
    ((BatchRow *) row)->size = align_up(row->size, RECORD_ALIGNMENT);
    return (unsigned char *) row;
}

static void add_entries(Check *check, const Bytes *batch)
{
    FOR_EACH_ROW (row, batch) {
        uint64 id = id_of_tid(row->tid);

        bloom_add_element(check->entries, fingerprint(row), batch_row_size(row->size));
        bytes_append(&check->ids, &id, sizeof(id));
        CHECK_FOR_INTERRUPTS();
    }
}

static void read_entries(Round *round, void *context)
{
    Check *check = context;
    Layout *layout = &round->layout;
    int64 rows = (int64) (round->tail.size / sizeof(BatchRow)) + (int64) layout_rows(layout);
    Bytes batch = {0};

    check->entries = bloom_create(Max(rows, 1), maintenance_work_mem,
                                  (uint64) GetCurrentStatementStartTimestamp());
    check->ids = (Bytes){0};
    add_entries(check, &round->tail);
    /* The newest segments are the first to be replaced. */
    for (int i = layout->count - 1; i >= 0; i--) {
        const Segment *segment = &layout->segments[i];

        reader_open(&layout->reader, &segment->extent, NULL);
        reader_verify(&layout->reader);
        batch.size = 0;
        segment_read_rows(layout, segment, &batch);
        add_entries(check, &batch);
    }
}

static void check_distinct(const Check *check)
{
    uint64 *ids = (uint64 *) check->ids.data;
    size_t count = check->ids.size / sizeof(uint64);

    host_sort(ids, count, sizeof(uint64), compare_row_ids);
    for (size_t i = 1; i < count; i++) {
        ItemPointerData tid;

        itemptr_decode(&tid, (int64) ids[i]);
        if (ids[i] == ids[i - 1])
            report(check, psprintf("has two entries for row (%u,%u)",
                                   ItemPointerGetBlockNumber(&tid), tid.ip_posid));
    }
}

static void check_row(Relation index, ItemPointer tid, Datum *values, bool *nulls, bool is_alive,
                      void *context)
{
    Check *check = context;
    MemoryContext caller = MemoryContextSwitchTo(check->row_memory);
    Bytes row = {0};

    batch_add_value(&row, check->kind, tid, values[0], nulls[0]);
    if (bloom_lacks_element(check->entries, fingerprint((BatchRow *) row.data), row.size))
        report(check, psprintf("lacks row (%u,%u), or has another value for it",
                               ItemPointerGetBlockNumber(tid), tid->ip_posid));
    MemoryContextSwitchTo(caller);
    MemoryContextReset(check->row_memory);
}

static void check_index(Relation table, Relation index)
{
    /* Taken first, so that every row it sees is in the index by the time that is read. */
    Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
    IndexInfo *info = BuildIndexInfo(index);
    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity check", ALLOCSET_DEFAULT_SIZES);
    Check check = {index, index_cache(index)->kind};
    Round round = {0};

    check.row_memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity row", ALLOCSET_DEFAULT_SIZES);

    MemoryContext caller = MemoryContextSwitchTo(memory);

    round_run(&round, index, read_entries, &check);
    MemoryContextSwitchTo(caller);
    check_distinct(&check);

    /* This makes the scan go by the snapshot. It ends the scan itself. */
    info->ii_Concurrent = true;
    table_index_build_scan(table, index, info, true, false, check_row, &check,
                           table_beginscan_strat(table, snapshot, 0, NULL, true, true));
    UnregisterSnapshot(snapshot);
    MemoryContextDelete(check.row_memory);
    MemoryContextDelete(memory);
}

static void check_is_checkable(Relation index)
{
    if (!is_similarity_method(index->rd_rel->relam))
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("\"%s\" is not a similarity index", RelationGetRelationName(index)));
    if (!index->rd_index->indisvalid || RELATION_IS_OTHER_TEMP(index) ||
        (RecoveryInProgress() && !RelationIsPermanent(index)))
        ereport(
            ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("cannot check index \"%s\"", RelationGetRelationName(index)),
            errdetail("It is invalid, temporary in another session, or unlogged on a standby."));
}

SQL_FUNCTION(similarity_check)
{
    Oid index_id = PG_GETARG_OID(0);
    Oid caller;
    int security_context;

    if (get_rel_relkind(index_id) != RELKIND_INDEX)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("argument must be the index of a table or of one partition"));
    if (!object_ownercheck(RelationRelationId, index_id, GetUserId()))
        aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_INDEX, get_rel_name(index_id));

    Relation table = table_open(IndexGetRelation(index_id, false), AccessShareLock);
    Relation index = index_open(index_id, AccessShareLock);
    int settings = NewGUCNestLevel();

    check_is_checkable(index);
    /* Index expressions run as the table's owner, as they do in a build. */
    GetUserIdAndSecContext(&caller, &security_context);
    SetUserIdAndSecContext(table->rd_rel->relowner,
                           security_context | SECURITY_RESTRICTED_OPERATION);
    check_index(table, index);
    AtEOXact_GUC(false, settings);
    SetUserIdAndSecContext(caller, security_context);
    index_close(index, AccessShareLock);
    table_close(table, AccessShareLock);
    PG_RETURN_VOID();
}
