/* similarity_check(): verifies an index against itself and its table, without blocking writers. */
#include "index/am.h"

#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "lib/bloomfilter.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "core/base/row_set.h"
#include "index/storage/segment.h"
#include "index/table_reader.h"

typedef struct Check {
    Relation index;
    const IndexKind *kind;
    bloom_filter *entries; /* each as its bytes in a batch */
    RowSet ids;
    MemoryContext row_memory;
} Check;

static void report(const Check *check, const char *problem)
{
    ereport(ERROR, errcode(ERRCODE_INDEX_CORRUPTED),
            errmsg("index \"%s\" %s", RelationGetRelationName(check->index), problem),
            errhint("Please REINDEX it."));
}

/* Leaves out what depends on where the row was read: a segment counts padding in the size. */
static unsigned char *fingerprint(const BatchRow *row)
{
    ((BatchRow *) row)->size = align_up(row->size, RECORD_ALIGNMENT);
    ((BatchRow *) row)->log_position = 0;
    return (unsigned char *) row;
}

static void add_entries(Check *check, const Bytes *batch)
{
    FOR_EACH_ROW (row, batch) {
        if (row_set_has(&check->ids, row_id(row->tid)))
            report(check, psprintf("has two entries for row (%u,%u)",
                                   ItemPointerGetBlockNumber(&row->tid), row->tid.ip_posid));
        row_set_add(&check->ids, row_id(row->tid));
        bloom_add_element(check->entries, fingerprint(row), batch_row_size(row->size));
        CHECK_FOR_INTERRUPTS();
    }
}

static void read_entries(Check *check, Layout *layout)
{
    int64 rows =
        (int64) (tail_size(&layout->meta.tail) / sizeof(BatchRow)) + (int64) layout_rows(layout);
    Bytes batch = {};

    check->entries = bloom_create(Max(rows, 1), maintenance_work_mem,
                                  (uint64) GetCurrentStatementStartTimestamp());
    row_set_init(&check->ids);
    layout->reader.verifies_all = true;
    FOR_EACH_TAIL_PIECE (position, layout, &batch)
        add_entries(check, &batch);
    /* The newest segments are the first that writers replace, so they are read first. */
    for (int i = layout->count - 1; i >= 0; i--) {
        const Segment *segment = &layout->segments[i];

        segment_open(layout, segment);
        reader_visit_all(&layout->reader);
        batch.size = 0;
        segment_read_rows(layout, segment, &batch);
        add_entries(check, &batch);
    }
}

/* Starts again whenever pages are reused under it, and resets the current memory context then. */
static void read_index(Check *check)
{
    jmp_buf on_reuse;
    Layout layout;

    setjmp(on_reuse);
    MemoryContextReset(CurrentMemoryContext);
    layout_read(&layout, check->index, &on_reuse);
    read_entries(check, &layout);
}

static void check_row(Relation index, ItemPointer tid, Datum *values, bool *nulls, bool is_alive,
                      void *context)
{
    Check *check = context;
    MemoryContext caller = MemoryContextSwitchTo(check->row_memory);
    Bytes row = {};

    batch_add_value(&row, check->kind, *tid, nulls[0] ? 0 : values[0]);
    if (bloom_lacks_element(check->entries, fingerprint((BatchRow *) row.data), row.size))
        report(check, psprintf("lacks row (%u,%u), or has another value for it",
                               ItemPointerGetBlockNumber(tid), tid->ip_posid));
    MemoryContextSwitchTo(caller);
    MemoryContextReset(check->row_memory);
}

static void check_index(Relation table, Relation index)
{
    /* The snapshot is taken before the index is read, so the index has every row that it sees. */
    Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
    IndexInfo *info = BuildIndexInfo(index);
    MemoryContext memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity check", ALLOCSET_DEFAULT_SIZES);
    Check check = {.index = index, .kind = index_kind(index)};

    check.row_memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity row", ALLOCSET_DEFAULT_SIZES);

    MemoryContext caller = MemoryContextSwitchTo(memory);

    read_index(&check);
    MemoryContextSwitchTo(caller);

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

/* Index expressions run as the table's owner, as they do in a build. */
static void check_as_owner(Relation table, Relation index)
{
    int settings = NewGUCNestLevel();
    int security_context;
    Oid caller;

    GetUserIdAndSecContext(&caller, &security_context);
    SetUserIdAndSecContext(table->rd_rel->relowner,
                           security_context | SECURITY_RESTRICTED_OPERATION);
    RestrictSearchPath();
    check_index(table, index);
    AtEOXact_GUC(false, settings);
    SetUserIdAndSecContext(caller, security_context);
}

/* Checks the index, and returns its partitions, which are still to be checked. */
static List *check_one(Oid index_id)
{
    Relation table = table_open(IndexGetRelation(index_id, false), AccessShareLock);
    Relation index = index_open(index_id, AccessShareLock);
    List *partitions = NIL;

    check_is_checkable(index);
    if (index->rd_rel->relkind == RELKIND_PARTITIONED_INDEX)
        partitions = find_inheritance_children(index_id, NoLock);
    else
        check_as_owner(table, index);
    index_close(index, AccessShareLock);
    table_close(table, AccessShareLock);
    return partitions;
}

SQL_FUNCTION(similarity_check)
{
    Oid index_id = PG_GETARG_OID(0);
    char kind = get_rel_relkind(index_id);

    if (kind != RELKIND_INDEX && kind != RELKIND_PARTITIONED_INDEX)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("argument must be an index"));
    if (!object_ownercheck(RelationRelationId, index_id, GetUserId()))
        aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_INDEX, get_rel_name(index_id));
    for (List *waiting = list_make1_oid(index_id); waiting != NIL;) {
        List *partitions = check_one(linitial_oid(waiting));

        waiting = list_concat(list_delete_first(waiting), partitions);
    }
    PG_RETURN_VOID();
}
