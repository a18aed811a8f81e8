/* knn_classify: the labels of the k nearest rows that have one, with their votes. */
#include "search/arguments.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "core/base/host.h"
#include "search/table_search.h"

enum {
    LABEL_ARGUMENT = 2,
    CLASSIFIED_ARGUMENT,
    K_ARGUMENT,
    OPERATOR_ARGUMENT
};

typedef struct Tally {
    char *label;
    int votes;
    int64 first; /* the rank of its nearest row */
} Tally;

typedef struct Ballot {
    const RowSource *source;
    MemoryContext memory;
    Tally *tallies;
} Ballot;

static bool note_label(double rank, const Row *row, void *context)
{
    const Ballot *ballot = context;
    int column = ballot->source->required_column;
    Oid type = getBaseType(TupleDescAttr(ballot->source->selected, column)->atttypid);
    bool flag;
    Datum label = slot_getattr(row->slot, column + 1, &flag);
    Oid output;

    /* The label is what a cast to text gives, which for these two types is not their output. */
    if (type == BOOLOID || type == BPCHAROID) {
        label = DirectFunctionCall1(type == BOOLOID ? booltext : rtrim1, label);
        type = TEXTOID;
    }
    getTypeOutputInfo(type, &output, &flag);
    ballot->tallies[(int64) rank] =
        (Tally){.label = MemoryContextStrdup(ballot->memory, OidOutputFunctionCall(output, label)),
                .votes = 1,
                .first = (int64) rank};
    return true;
}

static int compare_labels(const void *a, const void *b)
{
    int order = strcmp(((const Tally *) a)->label, ((const Tally *) b)->label);

    return order ? order : THREE_WAY(((const Tally *) a)->first, ((const Tally *) b)->first);
}

static int compare_votes(const void *a, const void *b)
{
    int order = THREE_WAY(((const Tally *) b)->votes, ((const Tally *) a)->votes);

    return order ? order : THREE_WAY(((const Tally *) a)->first, ((const Tally *) b)->first);
}

static void return_votes(FunctionCallInfo fcinfo, RowStore *store, const Collector *collector)
{
    Ranking *nearest = collector->rankings;
    Tally *tallies = host_alloc(sizeof(Tally) * nearest->count);
    int64 labels = 0;

    row_store_visit(
        store, answers_of_ranking(collector->query->measure, nearest), nearest->count, note_label,
        &(Ballot){.source = store->source, .memory = CurrentMemoryContext, .tallies = tallies});
    host_sort(tallies, nearest->count, sizeof(Tally), compare_labels);
    for (int64 i = 0; i < nearest->count; i++) {
        if (labels > 0 && strcmp(tallies[labels - 1].label, tallies[i].label) == 0)
            tallies[labels - 1].votes++;
        else
            tallies[labels++] = tallies[i];
    }
    host_sort(tallies, labels, sizeof(Tally), compare_votes);
    for (const Tally *tally = tallies; tally < tallies + labels; tally++)
        return_row(fcinfo,
                   (Datum[]){CStringGetTextDatum(tally->label), Int32GetDatum(tally->votes),
                             Float8GetDatum(nearest->rows[tally->first].distance)},
                   (bool[3]){false});
}

SQL_FUNCTION(similarity_knn_classify)
{
    int k = k_argument(fcinfo, K_ARGUMENT);
    RowSource source;
    TableSearch search;

    row_source_open(&source, fcinfo);
    source.required_column = column_argument(&source, fcinfo, LABEL_ARGUMENT, "label_col");

    const Measure *measure =
        measure_for_query(fcinfo, OPERATOR_ARGUMENT, CLASSIFIED_ARGUMENT, &source);

    begin_rows(fcinfo);
    if (k == 0 || PG_ARGISNULL(CLASSIFIED_ARGUMENT))
        return (Datum) 0;

    Datum query =
        query_argument(fcinfo, CLASSIFIED_ARGUMENT, &source, operand_type(&source, measure));

    /* A row at distance Infinity has nothing in common with the query, so it has no vote. */
    table_search_begin(&search, &source, query_create(measure, query),
                       goal_for(k, search_distance_of(measure, DBL_MAX)));
    search_quickly(&search);
    return_votes(fcinfo, &search.store, search.collector);
    return (Datum) 0;
}
