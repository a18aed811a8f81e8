#include "search/select.h"

#include "catalog/pg_class.h"
#include "catalog/pg_proc.h"
#include "executor/spi.h"
#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "parser/parse_node.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/plancache.h"

#include "index/table_reader.h"
#include "planner/request.h"
#include "search/distance_expression.h"

typedef struct Receiver {
    DestReceiver receiver;
    const RowSource *source;
    RowVisitor *visit;
    void *context;
    const SearchRequest *request; /* or NULL */
    bool has_only_value;
    MemoryContext row_memory;
    uint64 arrivals;
} Receiver;

/*
 * SPI has just made the statement's text the context of any error. The caller did not write that
 * text, so it is taken off again; SPI restores the stack when it returns.
 */
static void hide_statement(void)
{
    error_context_stack = error_context_stack->previous;
}

/* The table is locked, but its name may resolve to another if its schema has been renamed. */
static void check_columns(DestReceiver *receiver, int operation, TupleDesc columns)
{
    const Receiver *self = (const Receiver *) receiver;
    TupleDesc expected = self->source->selected;

    for (int i = 0; i < expected->natts; i++)
        if (TupleDescAttr(columns, i)->atttypid != TupleDescAttr(expected, i)->atttypid)
            elog(ERROR, "searched relation was replaced concurrently");
}

static RowPlace place_of(Receiver *self, const TupleTableSlot *slot)
{
    int last = self->source->selected->natts - 1;
    RowPlace place = {.row = self->arrivals++};

    if (self->source->has_place && !self->has_only_value) {
        ItemPointer tid = (ItemPointer) DatumGetPointer(slot->tts_values[last]);

        place.table = DatumGetObjectId(slot->tts_values[last - 1]);
        /* A foreign partition may have no ctid to give. */
        if (!slot->tts_isnull[last] && ItemPointerIsValid(tid))
            place.row = row_id(*tid);
    }
    return place;
}

static bool receive_row(TupleTableSlot *slot, DestReceiver *receiver)
{
    Receiver *self = (Receiver *) receiver;
    int column = self->has_only_value ? 0 : self->source->column;

    if (self->request && !self->request->is_served)
        return false;
    slot_getallattrs(slot);
    if (slot->tts_isnull[column])
        return true;

    MemoryContext executor_memory = MemoryContextSwitchTo(self->row_memory);
    Row row = {.slot = slot,
               .value = slot->tts_values[column],
               .place = place_of(self, slot),
               .distance = self->request ? &slot->tts_values[self->source->selected->natts] : NULL};

    self->visit(&row, self->context);
    MemoryContextSwitchTo(executor_memory);
    if (!self->row_memory->isReset)
        MemoryContextReset(self->row_memory);
    return true;
}

/* A prepared statement is not parsed again, so its text is hidden when its execution starts. */
static void start_prepared(DestReceiver *receiver, int operation, TupleDesc columns)
{
    hide_statement();
}

static void no_cleanup(DestReceiver *receiver)
{
}

/* Runs `plan`, or else plans and runs `sql`. The caller is connected to SPI. */
static void run_select(const char *sql, SPIPlanPtr plan, ParamListInfo parameters,
                       Receiver receiver)
{
    /* With a tuple count, Gather nodes launch no workers, so rows arrive in a fixed order. */
    SPIExecuteOptions options = {.params = parameters,
                                 .read_only = true,
                                 .tcount = PG_UINT64_MAX,
                                 .dest = &receiver.receiver};

    receiver.receiver = (DestReceiver){.receiveSlot = receive_row,
                                       .rStartup = plan ? start_prepared : check_columns,
                                       .rShutdown = no_cleanup,
                                       .rDestroy = no_cleanup,
                                       .mydest = DestNone};
    receiver.row_memory =
        AllocSetContextCreate(CurrentMemoryContext, "similarity row", ALLOCSET_DEFAULT_SIZES);

    int result =
        plan ? SPI_execute_plan_extended(plan, &options) : SPI_execute_extended(sql, &options);

    if (result < 0)
        elog(ERROR, "could not read the searched relation: %s", SPI_result_code_string(result));
    MemoryContextDelete(receiver.row_memory);
}

static char *from_clause(const RowSource *source)
{
    const char *schema = get_namespace_name(get_rel_namespace(source->relation));

    return psprintf("FROM %s " TABLE_ALIAS,
                    quote_qualified_identifier(schema, get_rel_name(source->relation)));
}

/* `extra` is one more output column, or empty. */
static char *select_text(const RowSource *source, const char *extra)
{
    StringInfoData sql;

    initStringInfo(&sql);
    for (int i = 0; i < source->selected->natts; i++)
        appendStringInfo(&sql, "%s " TABLE_ALIAS ".%s", i == 0 ? "SELECT" : ",",
                         quote_identifier(column_name(source, i)));
    appendStringInfo(&sql, "%s %s", extra, from_clause(source));
    /* IS NOT NULL would also drop a composite value that has a null field. */
    if (source->required_column != source->column)
        appendStringInfo(&sql, " WHERE " TABLE_ALIAS ".%s IS DISTINCT FROM NULL",
                         quote_identifier(column_name(source, source->required_column)));
    return sql.data;
}

static void set_up_plain_select(ParseState *state, void *unused)
{
    hide_statement();
}

void visit_all_rows(const RowSource *source, RowVisitor *visit, void *context)
{
    ParamListInfo parameters = makeParamList(0);

    parameters->parserSetup = set_up_plain_select;
    SPI_connect();
    run_select(select_text(source, ""), NULL, parameters,
               (Receiver){.source = source, .visit = visit, .context = context});
    SPI_finish();
}

typedef struct BestSelect {
    SearchRequest request;
    const RowSource *source;
    const MeasureQuery *query;
} BestSelect;

static Node *resolve_distance(ParseState *state, ParamRef *reference)
{
    const BestSelect *select = state->p_ref_hook_state;
    Const *operand = makeConst(operand_type(select->source, select->query->measure), -1, InvalidOid,
                               -1, select->query->operand, false, false);

    return (Node *) distance_expression(state, select->source, select->query->measure,
                                        (Expr *) operand);
}

static void set_up_best_select(ParseState *state, void *select)
{
    hide_statement();
    state->p_paramref_hook = resolve_distance;
    state->p_ref_hook_state = select;
}

bool visit_best_rows(const RowSource *source, const MeasureQuery *query, const SearchGoal *goal,
                     SearchWork *work, RowVisitor *visit, void *context)
{
    BestSelect select = {.request = {.goal = *goal, .set_up_parser = set_up_best_select},
                         .source = source,
                         .query = query};

    SPI_connect();
    /* $1 stands for the whole distance. The LIMIT only makes this a top-k query for the planner. */
    run_select(
        psprintf("%s ORDER BY %d LIMIT " INT64_FORMAT, select_text(source, ", $1"),
                 source->selected->natts + 1, ALL_ROWS),
        NULL, request_parameters(&select.request),
        (Receiver){
            .source = source, .visit = visit, .context = context, .request = &select.request});
    SPI_finish();
    if (select.request.work.method)
        *work = select.request.work;
    return select.request.is_served;
}

struct RangeSelect {
    const RowSource *source;
    const Measure *measure;
    double radius;
    ParamListInfo parameters;
    SPIPlanPtr plan;
};

static Node *resolve_condition(ParseState *state, ParamRef *reference)
{
    const RangeSelect *select = state->p_ref_hook_state;
    Param *operand = makeNode(Param);

    *operand = (Param){.xpr = operand->xpr,
                       .paramkind = PARAM_EXTERN,
                       .paramid = 1,
                       .paramtype = select->parameters->params[0].ptype,
                       .paramtypmod = -1,
                       .location = -1};
    return (Node *) at_most(
        distance_expression(state, select->source, select->measure, (Expr *) operand),
        select->radius);
}

static void set_up_range_select(ParseState *state, void *select)
{
    state->p_paramref_hook = resolve_condition;
    state->p_ref_hook_state = select;
}

RangeSelect *prepare_range_select(const RowSource *source, const Measure *measure, double radius)
{
    RangeSelect *select = palloc(sizeof(RangeSelect));
    SPIPrepareOptions options = {.parserSetup = set_up_range_select,
                                 .parserSetupArg = select,
                                 .cursorOptions = CURSOR_OPT_GENERIC_PLAN};

    *select = (RangeSelect){
        .source = source, .measure = measure, .radius = radius, .parameters = makeParamList(1)};
    select->parameters->params[0] = (ParamExternData){.ptype = operand_type(source, measure)};
    select->plan = SPI_prepare_extended(
        psprintf("SELECT " TABLE_ALIAS ".%s %s WHERE $1",
                 quote_identifier(column_name(source, source->column)), from_clause(source)),
        &options);
    return select;
}

void visit_values_in_range(RangeSelect *select, Datum operand, RowVisitor *visit, void *context)
{
    select->parameters->params[0].value = operand;
    run_select(
        NULL, select->plan, select->parameters,
        (Receiver){
            .source = select->source, .visit = visit, .context = context, .has_only_value = true});
}

bool range_select_is_parallel_safe(RangeSelect *select)
{
    const CachedPlanSource *statement = linitial(SPI_plan_get_plan_sources(select->plan));
    CachedPlan *cached = SPI_plan_get_cached_plan(select->plan);
    bool is_safe = max_parallel_hazard(linitial(statement->query_list)) == PROPARALLEL_SAFE;
    const ListCell *cell;

    foreach (cell, linitial_node(PlannedStmt, cached->stmt_list)->relationOids)
        is_safe &= get_rel_persistence(lfirst_oid(cell)) != RELPERSISTENCE_TEMP &&
                   get_rel_relkind(lfirst_oid(cell)) != RELKIND_FOREIGN_TABLE;
    ReleaseCachedPlan(cached, NULL);
    return is_safe;
}
