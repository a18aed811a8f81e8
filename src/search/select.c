#include "search/select.h"

#include "catalog/pg_namespace.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "tcop/tcopprot.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

/* The LIMIT that a range search is planned with. It is low, since the planner multiplies it for a
 * filter, which does not make such a search read further. */
#define RANGE_ROWS 3

#define USUAL_ROW_BYTES 256

typedef struct Receiver {
    DestReceiver receiver;
    const RowSource *source;
    RowVisitor *visit;
    void *context;
    bool is_ordered;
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
 * first value met on a page fetches the rest, and each its place in the next buffer, which often
 * holds the next page. If a guess is wrong, a prefetch does no harm.
 */
static void prefetch_page(Receiver *self, const char *value)
{
    for (int offset = 0; offset < USUAL_ROW_BYTES; offset += CACHE_LINE)
        __builtin_prefetch(value + BLCKSZ + offset);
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
    if (slot->tts_isnull[column] || slot->tts_isnull[self->source->required_column])
        return true;
    if (!self->is_ordered)
        prefetch_page(self, DatumGetPointer(slot->tts_values[column]));

    MemoryContext executor_memory = MemoryContextSwitchTo(self->row_memory);

    self->visit(&(Row){slot, slot->tts_values[column], place_of(self, slot),
                       self->is_ordered ? &slot->tts_values[self->source->selected->natts] : NULL},
                self->context);
    MemoryContextSwitchTo(executor_memory);
    if (!self->row_memory->isReset)
        MemoryContextReset(self->row_memory);
    return true;
}

static void no_cleanup(DestReceiver *receiver)
{
}

/* `extra` is one more output column, or empty. */
static char *select_text(const RowSource *source, const char *extra)
{
    const char *schema = get_namespace_name(get_rel_namespace(source->relation));
    StringInfoData sql;

    initStringInfo(&sql);
    for (int i = 0; i < source->selected->natts; i++)
        appendStringInfo(&sql, "%s t.%s", i == 0 ? "SELECT" : ",",
                         quote_identifier(column_name(source, i)));
    appendStringInfo(&sql, "%s FROM %s t", extra,
                     quote_qualified_identifier(schema, get_rel_name(source->relation)));
    return sql.data;
}

static PlannedStmt *plan_select(const char *sql, ParamListInfo parameters)
{
    int count = parameters ? parameters->numParams : 0;
    Oid *types = palloc(sizeof(Oid) * count);

    for (int i = 0; i < count; i++)
        types[i] = parameters->params[i].ptype;

    List *queries =
        pg_analyze_and_rewrite_fixedparams(linitial(pg_parse_query(sql)), sql, types, count, NULL);

    /* Not parallel: workers would spend longer passing rows on than the search spends on them. */
    return pg_plan_query(linitial(queries), sql, 0, parameters);
}

static void run_select(PlannedStmt *plan, const char *sql, ParamListInfo parameters,
                       Receiver receiver)
{
    receiver.receiver =
        (DestReceiver){receive_row, check_columns, no_cleanup, no_cleanup, DestNone};
    receiver.row_memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity row", ALLOCSET_DEFAULT_SIZES);

    QueryDesc *query = CreateQueryDesc(plan, sql, GetActiveSnapshot(), InvalidSnapshot,
                                       &receiver.receiver, parameters, NULL, 0);

    ExecutorStart(query, 0);
    RunExecutor(query);
    ExecutorFinish(query);
    ExecutorEnd(query);
    FreeQueryDesc(query);
    MemoryContextDelete(receiver.row_memory);
}

void visit_all_rows(const RowSource *source, RowVisitor *visit, void *context)
{
    char *sql = select_text(source, "");

    run_select(plan_select(sql, NULL), sql, NULL,
               (Receiver){.source = source, .visit = visit, .context = context});
}

/* Whether the plan's order comes, at least for some partitions, from an index and not a sort. */
static bool orders_by_index(Plan *top)
{
    for (List *plans = list_make1(top); plans != NIL;) {
        Plan *plan = llast(plans);

        plans = list_delete_last(plans);
        if (IsA(plan, IndexScan) && ((IndexScan *) plan)->indexorderby != NIL)
            return true;
        if (IsA(plan, MergeAppend))
            plans = list_concat(plans, ((MergeAppend *) plan)->mergeplans);
        else if (IsA(plan, Append))
            plans = list_concat(plans, ((Append *) plan)->appendplans);
        else if (IsA(plan, SubqueryScan))
            plans = lappend(plans, ((SubqueryScan *) plan)->subplan);
        else if (!IsA(plan, Sort) && plan->lefttree)
            plans = lappend(plans, plan->lefttree);
    }
    return false;
}

struct IndexedSelect {
    const RowSource *source;
    char *sql;
    PlannedStmt *plan;
    ParamListInfo parameters;
};

IndexedSelect *plan_indexed_select(const RowSource *source, Strategy strategy,
                                   const SearchGuide *guide)
{
    /* The operator is written with its schema, which a view's reader may have no right to. */
    if (object_aclcheck(NamespaceRelationId, source->schema, GetUserId(), ACL_USAGE) != ACLCHECK_OK)
        return NULL;

    char *distance =
        psprintf(", t.%s OPERATOR(%s.%s) $1", quote_identifier(column_name(source, source->column)),
                 quote_identifier(get_namespace_name(source->schema)), strategy_symbols[strategy]);
    char *sql = psprintf("%s ORDER BY %d LIMIT $2", select_text(source, distance),
                         source->selected->natts + 1);
    int64 k = guide->levels->rankings[0].k;
    /* Neighbouring levels of a frequent k-n-match share some of their rows. */
    double rows = (double) k * pow(guide->levels->n1 - guide->levels->n0 + 1, 0.75);
    ParamListInfo parameters = makeParamList(2);
    int settings = NewGUCNestLevel();

    /* Neither is marked constant: the query must keep its address, and the limit is only for
     * planning. */
    parameters->params[0] = (ParamExternData){guide->query, false, 0, operand_type(source)};
    parameters->params[1] = (ParamExternData){
        Int64GetDatum(k == PG_INT64_MAX ? RANGE_ROWS : (int64) rows), false, 0, INT8OID};
    if (guide->method != MATCH_AUTO)
        set_config_option("enable_sort", "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true,
                          0, false);

    IndexedSelect *select = palloc(sizeof(IndexedSelect));

    *select = (IndexedSelect){source, sql, plan_select(sql, parameters), parameters};
    AtEOXact_GUC(true, settings);
    parameters->params[1].isnull = true;
    return orders_by_index(select->plan->planTree) ? select : NULL;
}

void visit_indexed_rows(const IndexedSelect *select, const SearchGuide *guide, RowVisitor *visit,
                        void *context)
{
    const SearchGuide *outer_guide = active_guide;

    select->parameters->params[0].value = guide->query;
    active_guide = guide;
    PG_TRY();
    {
        run_select(
            select->plan, select->sql, select->parameters,
            (Receiver){
                .source = select->source, .visit = visit, .context = context, .is_ordered = true});
    }
    PG_FINALLY();
    {
        active_guide = outer_guide;
    }
    PG_END_TRY();
}
