#include "search/rows.h"

#include "access/relation.h"
#include "access/sysattr.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "tcop/tcopprot.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

static Relation open_table(Oid row_type)
{
    Oid relation = OidIsValid(row_type) ? get_typ_typrelid(row_type) : InvalidOid;

    if (!OidIsValid(relation) || get_rel_relkind(relation) == RELKIND_COMPOSITE_TYPE)
        ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
                errmsg("first argument must have the row type of a table or view"),
                errhint("Write it as NULL::table_name."));
    return relation_open(relation, AccessShareLock);
}

/* Someone granted just the columns may read the whole row, but not its ctid. */
static bool may_read_place(Relation table)
{
    return table->rd_rel->relkind != RELKIND_VIEW &&
           table->rd_rel->relkind != RELKIND_FOREIGN_TABLE &&
           pg_class_aclcheck(RelationGetRelid(table), GetUserId(), ACL_SELECT) == ACLCHECK_OK;
}

static void choose_columns(RowSource *source, const char *searched)
{
    int count = 0;

    for (int i = 0; i < source->row_type->natts; i++)
        count += !TupleDescAttr(source->row_type, i)->attisdropped;
    source->selected = CreateTemplateTupleDesc(count + (source->has_place ? 2 : 0));
    source->column = -1;
    count = 0;
    for (int i = 0; i < source->row_type->natts; i++) {
        Form_pg_attribute column = TupleDescAttr(source->row_type, i);

        if (column->attisdropped)
            continue;
        if (strcmp(NameStr(column->attname), searched) == 0)
            source->column = count;
        TupleDescInitEntry(source->selected, (AttrNumber) ++count, NameStr(column->attname),
                           column->atttypid, column->atttypmod, 0);
    }
    if (source->has_place) {
        TupleDescInitEntry(source->selected, (AttrNumber) (count + 1), "tableoid", OIDOID, -1, 0);
        TupleDescInitEntry(source->selected, (AttrNumber) (count + 2), "ctid", TIDOID, -1, 0);
    }
}

void row_source_open(RowSource *source, FunctionCallInfo fcinfo)
{
    require_argument(fcinfo, 1, "col");

    char *searched = TextDatumGetCString(PG_GETARG_DATUM(1));
    Relation table = open_table(get_fn_expr_argtype(fcinfo->flinfo, 0));

    source->relation = RelationGetRelid(table);
    source->row_type = CreateTupleDescCopy(RelationGetDescr(table));
    source->has_place = may_read_place(table);
    relation_close(table, NoLock);

    choose_columns(source, searched);
    if (source->column < 0)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
                errmsg("column \"%s\" of relation \"%s\" does not exist", searched,
                       get_rel_name(source->relation)),
                errhint("Give the name as it is stored, without double quotes."));
    source->column_type = getBaseType(TupleDescAttr(source->selected, source->column)->atttypid);
    source->kind = value_kind(source->column_type);
}

static const char *column_name(const RowSource *source, int column)
{
    return NameStr(TupleDescAttr(source->selected, column)->attname);
}

void wrong_column_type(const RowSource *source, const char *hint)
{
    ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
            errmsg("column \"%s\" of type %s does not suit this search",
                   column_name(source, source->column), format_type_be(source->column_type)),
            errhint("%s", hint));
}

static char *select_all(const RowSource *source)
{
    StringInfoData sql;

    initStringInfo(&sql);
    for (int i = 0; i < source->selected->natts; i++)
        appendStringInfo(&sql, "%s t.%s", i == 0 ? "SELECT" : ",",
                         quote_identifier(column_name(source, i)));
    appendStringInfo(
        &sql, " FROM %s t",
        quote_qualified_identifier(get_namespace_name(get_rel_namespace(source->relation)),
                                   get_rel_name(source->relation)));
    return sql.data;
}

typedef struct Receiver {
    DestReceiver receiver;
    const RowSource *source;
    RowVisitor *visit;
    void *context;
    MemoryContext row_memory;
    uint64 arrivals;
    uintptr_t prefetched_from;
} Receiver;

static void check_columns(DestReceiver *receiver, int operation, TupleDesc columns)
{
    TupleDesc expected = ((Receiver *) receiver)->source->selected;

    /* The table is locked, but its schema can be renamed and another put in its place. */
    for (int i = 0; i < expected->natts; i++)
        if (TupleDescAttr(columns, i)->atttypid != TupleDescAttr(expected, i)->atttypid)
            elog(ERROR, "searched relation was replaced concurrently");
}

static RowPlace place_of(Receiver *self, const TupleTableSlot *slot)
{
    int last = self->source->selected->natts - 1;
    RowPlace place = {0, self->arrivals++};

    if (self->source->has_place) {
        ItemPointer tid = (ItemPointer) DatumGetPointer(slot->tts_values[last]);

        place.table = DatumGetObjectId(slot->tts_values[last - 1]);
        /* A foreign partition may have no ctid to give. */
        if (!slot->tts_isnull[last] && ItemPointerIsValid(tid))
            place.row = (uint64) ItemPointerGetBlockNumberNoCheck(tid) << 16 | tid->ip_posid;
    }
    return place;
}

/*
 * A heap page is filled from its end, and the processor does not see that pattern coming. So the
 * first value met on a page fetches the rest. If the guess is wrong, a prefetch does no harm.
 */
static void prefetch_page(Receiver *self, const char *value)
{
    if (self->prefetched_from - (uintptr_t) value < BLCKSZ)
        return;
    self->prefetched_from = (uintptr_t) value;
    for (int offset = 0; offset < BLCKSZ; offset += CACHE_LINE)
        __builtin_prefetch(value - offset);
}

static bool receive_row(TupleTableSlot *slot, DestReceiver *receiver)
{
    Receiver *self = (Receiver *) receiver;
    int column = self->source->column;

    slot_getallattrs(slot);
    if (slot->tts_isnull[column])
        return true;
    prefetch_page(self, DatumGetPointer(slot->tts_values[column]));

    MemoryContext executor_memory = MemoryContextSwitchTo(self->row_memory);

    self->visit(&(Row){slot, slot->tts_values[column], place_of(self, slot)}, self->context);
    MemoryContextSwitchTo(executor_memory);
    if (!self->row_memory->isReset)
        MemoryContextReset(self->row_memory);
    return true;
}

static void no_cleanup(DestReceiver *receiver)
{
}

static PlannedStmt *plan_select(const char *sql)
{
    List *queries =
        pg_analyze_and_rewrite_fixedparams(linitial(pg_parse_query(sql)), sql, NULL, 0, NULL);

    /* Not parallel: workers would spend longer passing rows on than the search spends on them. */
    return pg_plan_query(linitial(queries), sql, 0, NULL);
}

void row_source_scan(const RowSource *source, RowVisitor *visit, void *context)
{
    Receiver receiver = {
        {receive_row, check_columns, no_cleanup, no_cleanup, DestNone},
        source,
        visit,
        context,
        AllocSetContextCreate(CurrentMemoryContext, "similarity row", ALLOCSET_DEFAULT_SIZES),
    };
    char *sql = select_all(source);
    QueryDesc *query = CreateQueryDesc(plan_select(sql), sql, GetActiveSnapshot(), InvalidSnapshot,
                                       &receiver.receiver, NULL, NULL, 0);

    ExecutorStart(query, 0);
    RunExecutor(query);
    ExecutorFinish(query);
    ExecutorEnd(query);
    FreeQueryDesc(query);
    MemoryContextDelete(receiver.row_memory);
}

Datum row_item(const RowSource *source, TupleTableSlot *slot)
{
    int count = source->row_type->natts;
    Datum *values = palloc0(sizeof(Datum) * count);
    bool *nulls = palloc(sizeof(bool) * count);

    slot_getallattrs(slot);
    for (int i = 0, selected = 0; i < count; i++) {
        nulls[i] = true;
        if (!TupleDescAttr(source->row_type, i)->attisdropped) {
            values[i] = slot->tts_values[selected];
            nulls[i] = slot->tts_isnull[selected++];
        }
    }
    return HeapTupleGetDatum(heap_form_tuple(source->row_type, values, nulls));
}
