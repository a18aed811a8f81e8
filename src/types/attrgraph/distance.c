/* The SQL functions for the matching distances of graphs and their bounds. */
#include "types/attrgraph/attrgraph.h"

#include "core/base/host.h"
#include "core/graphs/edit_distance.h"
#include "core/graphs/graph_pair.h"
#include "types/penalty.h"

#define WEIGHTS_ARGUMENT 2

static int compare_weights(const void *a, const void *b)
{
    return strcmp(((const Weight *) a)->name, ((const Weight *) b)->name);
}

Weights *parse_weights(struct varlena *jsonb)
{
    if (!jsonb)
        return NULL;

    const Json *object = json_of_datum(PointerGetDatum(jsonb));

    if (object->kind != JSON_OBJECT)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("weights must be a JSON object"),
                errhint("Map attribute names to factors, like {\"charge\": 2}."));

    Weights *weights = palloc0(sizeof(Weights));

    weights->by_name = palloc(sizeof(Weight) * object->size);
    FOR_EACH_ITEM (member, object) {
        const char *name = member->name;
        double factor = member->number;

        if (!(factor >= 0 && factor <= FLT_MAX))
            ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                    errmsg("weight of \"%s\" must be a number, at least 0 and within the range of "
                           "type real",
                           name));
        weights->by_name[weights->count++] = (Weight){.name = name, .factor = factor};
    }
    host_sort(weights->by_name, weights->count, sizeof(Weight), compare_weights);
    return weights;
}

static void *derive_weights(struct varlena *const *arguments)
{
    return parse_weights(arguments[WEIGHTS_ARGUMENT]);
}

static const Weights *weights_argument(FunctionCallInfo fcinfo)
{
    if (!is_given(fcinfo, WEIGHTS_ARGUMENT))
        return NULL;
    return derived_from_arguments(fcinfo, ARGUMENT(WEIGHTS_ARGUMENT), derive_weights);
}

typedef struct GraphCall {
    Graph a;
    Graph b;
    GraphPair pair;
} GraphCall;

static void open_graphs(GraphCall *call, FunctionCallInfo fcinfo)
{
    attrgraph_argument(&call->a, fcinfo, 0);
    attrgraph_argument(&call->b, fcinfo, 1);
    check_same_directedness(call->a.header->directed, call->b.header->directed);
}

/* Returns false if either graph is null. */
static bool open_pair(GraphCall *call, FunctionCallInfo fcinfo, Domain matched,
                      const Weights *weights)
{
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        return false;
    open_graphs(call, fcinfo);
    graph_pair_open(&call->pair, &call->a, &call->b, matched, weights);
    return true;
}

static Datum close_with(GraphCall *call, double result)
{
    graph_pair_close(&call->pair);
    return Float8GetDatum(result);
}

Datum weighted_graph_distance(FunctionCallInfo fcinfo, Domain matched)
{
    double penalty = penalty_argument(fcinfo, 3);
    GraphCall call;

    if (!open_pair(&call, fcinfo, matched, weights_argument(fcinfo)))
        PG_RETURN_NULL();
    return close_with(&call, graph_pair_distance(&call.pair, penalty, INFINITY));
}

SQL_FUNCTION(attrgraph_vertex_distance)
{
    return weighted_graph_distance(fcinfo, VERTICES);
}

SQL_FUNCTION(attrgraph_edit_distance)
{
    GraphCall call;

    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        PG_RETURN_NULL();
    open_graphs(&call, fcinfo);
    if (Max(call.a.header->vertices, call.b.header->vertices) > MAX_EDIT_VERTICES)
        ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("graph edit distance cannot have more than %d vertices in a graph",
                       MAX_EDIT_VERTICES),
                errhint("Use edge_matching_distance() for larger graphs."));
    PG_RETURN_FLOAT8(graph_edit_distance(&call.a, &call.b, weights_argument(fcinfo)));
}

void return_edge_pairs(FunctionCallInfo fcinfo, const MatchedPair *pairs, int count)
{
    for (const MatchedPair *pair = pairs; pair < pairs + count; pair++)
        return_row(fcinfo,
                   (Datum[]){Int32GetDatum(pair->a + 1), Int32GetDatum(pair->b + 1),
                             Float8GetDatum(pair->cost)},
                   (bool[]){pair->a == UNMATCHED, pair->b == UNMATCHED, false});
}

SQL_FUNCTION(attrgraph_edge_matching)
{
    GraphCall call;

    begin_rows(fcinfo);
    if (!open_pair(&call, fcinfo, EDGES, weights_argument(fcinfo)))
        return (Datum) 0;

    int count = call.pair.columns->header->edges;
    MatchedPair *lines = palloc(sizeof(MatchedPair) * count);

    graph_pair_matching(&call.pair, NO_PENALTY, lines);
    graph_pair_close(&call.pair);
    return_edge_pairs(fcinfo, lines, count);
    return (Datum) 0;
}

SQL_FUNCTION(attrgraph_size_bound)
{
    GraphCall call;

    open_graphs(&call, fcinfo);
    PG_RETURN_FLOAT8(abs(call.a.header->edges - call.b.header->edges));
}

SQL_FUNCTION(attrgraph_attribute_bound)
{
    GraphCall call;

    if (!open_pair(&call, fcinfo, EDGES, weights_argument(fcinfo)))
        PG_RETURN_NULL();
    return close_with(&call, graph_pair_attribute_bound(&call.pair));
}

SQL_FUNCTION(attrgraph_matching_bound)
{
    GraphCall call;

    open_pair(&call, fcinfo, EDGES, NULL);
    return close_with(&call, graph_pair_matching_bound(&call.pair));
}
