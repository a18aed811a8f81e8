/* <-> of graphs: the edge matching distance, without weights or a penalty. */
#include "measures/measure.h"

#include "core/graphs/graph_pair.h"
#include "core/graphs/graph_summary.h"
#include "types/attrgraph/attrgraph.h"
#include "types/ball.h"

typedef struct EdgeQuery {
    MeasureQuery query;
    Graph graph;
} EdgeQuery;

static const Graph *graph_of(const MeasureQuery *query)
{
    return &((const EdgeQuery *) query)->graph;
}

static MeasureQuery *prepare(Datum operand)
{
    EdgeQuery *prepared = palloc(sizeof(EdgeQuery));

    prepared->query.dimensions = attrgraph_dimensions(operand);
    attrgraph_open(&prepared->graph, operand);
    return &prepared->query;
}

static double distance_of_graphs(const Graph *a, const Graph *b, double cutoff)
{
    GraphPair pair;

    check_same_directedness(a->header->directed, b->header->directed);
    /* The size filter costs nothing, and rules out most rows of a table. */
    if (abs(a->header->edges - b->header->edges) > cutoff)
        return abs(a->header->edges - b->header->edges);
    graph_pair_open(&pair, a, b, EDGES, NULL);

    double result = graph_pair_distance(&pair, NO_PENALTY, cutoff);

    graph_pair_close(&pair);
    return result;
}

static double distance(const MeasureQuery *query, Datum value, double cutoff)
{
    Graph graph;

    attrgraph_open(&graph, value);
    return distance_of_graphs(&graph, graph_of(query), cutoff);
}

/* The size filter plus the attribute filter of Kriegel et al. */
static double bound(const MeasureQuery *query, Datum value, double cutoff)
{
    const Graph *other = graph_of(query);
    GraphPair pair;
    Graph graph;

    attrgraph_open(&graph, value);
    check_same_directedness(graph.header->directed, other->header->directed);

    double result = abs(graph.header->edges - other->header->edges);

    if (result > cutoff)
        return result;
    graph_pair_open(&pair, &graph, other, EDGES, NULL);
    result += graph_pair_attribute_bound(&pair);
    graph_pair_close(&pair);
    return result;
}

static double coarse_bound(const MeasureQuery *query, Datum value)
{
    return bound(query, value, INFINITY);
}

static ChunkQuery *summary_query(const MeasureQuery *query, uint32 dimensions)
{
    return graph_summary_query(&(GraphQuery){.capped.cap = INFINITY, .graph = graph_of(query)});
}

static double cost(const MeasureQuery *query)
{
    return graph_bound_cost(graph_of(query)) + fetch_cost(query);
}

static double distance_of_arguments(FunctionCallInfo fcinfo, double cutoff)
{
    Graph a;
    Graph b;

    attrgraph_argument(&a, fcinfo, 0);
    attrgraph_argument(&b, fcinfo, 1);
    return distance_of_graphs(&a, &b, cutoff);
}

/* Serves both the operator and edge_matching_distance(a, b, weights, penalty). */
SQL_FUNCTION(attrgraph_edge_distance)
{
    if (PG_NARGS() > 2)
        return weighted_graph_distance(fcinfo, EDGES);
    PG_RETURN_FLOAT8(distance_of_arguments(fcinfo, INFINITY));
}

SQL_FUNCTION(attrgraph_dwithin)
{
    double radius = check_radius(PG_GETARG_FLOAT8(2));

    PG_RETURN_BOOL(distance_of_arguments(fcinfo, radius) <= radius);
}

BALL_FUNCTION(attrgraph)

const Measure edge_matching = {
    .name = "edge matching distance",
    .symbol = "<->",
    .spellings =
        (const Spelling[]){
            {.function = attrgraph_edge_distance, .value_argument = EITHER_ARGUMENT},
            {.function = attrgraph_dwithin, .value_argument = EITHER_ARGUMENT, .is_dwithin = true},
            {},
        },
    .value_type = VALUE_ATTRGRAPH,
    .dimensions = attrgraph_dimensions,
    .prepare = prepare,
    .distance = distance,
    .bound = bound,
    .coarse_bound = coarse_bound,
    .summary_query = summary_query,
    .cost = cost,
};
