#include "types/metric.h"

#include "utils/lsyscache.h"

#include "core/graph_pair.h"
#include "types/arrays.h"
#include "types/attrgraph.h"
#include "types/vecset.h"

ValueKind value_kind(Oid type)
{
    Oid input_function;
    Oid parameter;
    FmgrInfo input;

    type = getBaseType(type);
    if (type == FLOAT4ARRAYOID || type == FLOAT8ARRAYOID)
        return VALUE_ARRAY;
    getTypeInputInfo(type, &input_function, &parameter);
    fmgr_info(input_function, &input);
    if (input.fn_addr == vecset_in)
        return VALUE_VECSET;
    return input.fn_addr == attrgraph_in ? VALUE_ATTRGRAPH : VALUE_OTHER;
}

typedef struct SetMetric {
    Metric metric;
    SetQuery query;
} SetMetric;

static VectorSet set_for(const SetQuery *query, Datum value)
{
    VectorSet set = vecset_open(detoast_packed(value));

    check_same_dimensions(&set, &query->set);
    return set;
}

static double set_metric_bound(const Metric *metric, Datum value)
{
    const SetQuery *query = &((const SetMetric *) metric)->query;
    VectorSet set = set_for(query, value);

    return centroid_bound(&set, &query->set, query->ground);
}

static double set_metric_distance(const Metric *metric, Datum value, double limit, SearchWork *work)
{
    const SetQuery *query = &((const SetMetric *) metric)->query;
    VectorSet set = set_for(query, value);
    double bound = limit < INFINITY ? set_query_bound(query, &set, limit) : 0;

    if (bound > limit)
        return bound;

    SetCosts costs = default_set_costs(query->ground);

    work->exact_distances++;
    return set_distance(&set, &query->set, &costs, limit);
}

static Metric *set_metric(Datum query, Ground ground)
{
    SetMetric *self = palloc(sizeof(SetMetric));
    VectorSet set = vecset_open(PG_DETOAST_DATUM_COPY(query));

    self->metric = (Metric){set_metric_bound, set_metric_distance};
    set_query_init(&self->query, &set, ground);
    return &self->metric;
}

typedef struct GraphMetric {
    Metric metric;
    Graph query;
} GraphMetric;

static void pair_with_query(GraphPair *pair, Graph *graph, const Metric *metric, Datum value)
{
    const Graph *query = &((const GraphMetric *) metric)->query;

    attrgraph_open(graph, value);
    check_same_directedness(graph->header->directed, query->header->directed);
    graph_pair_open(pair, graph, query, EDGES, NULL);
}

static double graph_metric_bound(const Metric *metric, Datum value)
{
    GraphPair pair;
    Graph graph;

    pair_with_query(&pair, &graph, metric, value);

    double bound = pair.leftovers + graph_pair_attribute_bound(&pair);

    graph_pair_close(&pair);
    return bound;
}

static double graph_metric_distance(const Metric *metric, Datum value, double limit,
                                    SearchWork *work)
{
    GraphPair pair;
    Graph graph;

    pair_with_query(&pair, &graph, metric, value);

    double result = pair.leftovers;

    if (result <= limit && limit < INFINITY)
        result += graph_pair_attribute_bound(&pair);
    if (result <= limit) {
        work->exact_distances++;
        result = graph_pair_distance(&pair, NO_PENALTY, limit);
    }
    graph_pair_close(&pair);
    return result;
}

static Metric *graph_metric(Datum query)
{
    GraphMetric *self = palloc(sizeof(GraphMetric));

    self->metric = (Metric){graph_metric_bound, graph_metric_distance};
    attrgraph_open(&self->query, PointerGetDatum(PG_DETOAST_DATUM_COPY(query)));
    return &self->metric;
}

Metric *metric_create(ValueKind kind, const char *symbol, Datum query)
{
    if (strcmp(symbol, "<->") == 0)
        return kind == VALUE_VECSET ? set_metric(query, GROUND_L2) : graph_metric(query);
    if (strcmp(symbol, "<+>") != 0 || kind != VALUE_VECSET)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("distance operator \"%s\" is not available for this column", symbol),
                errhint("Use '<->', or '<+>' for a vecset."));
    return set_metric(query, GROUND_L1);
}
