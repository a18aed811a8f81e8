#include "types/metric.h"

#include "utils/lsyscache.h"

#include "core/graphs/graph_pair.h"
#include "types/arrays.h"
#include "types/attrgraph/attrgraph.h"
#include "types/vecset/vecset.h"

const char *const strategy_symbols[STRATEGY_END] = {
    [STRATEGY_WITHIN] = "<@",
    [STRATEGY_DISTANCE] = "<->",
    [STRATEGY_MANHATTAN] = "<+>",
    [STRATEGY_ORIENTED] = "<~>",
};

bool kind_has_strategy(ValueKind kind, int strategy)
{
    return kind != VALUE_OTHER && strategy >= STRATEGY_WITHIN &&
           strategy < (kind == VALUE_VECSET ? STRATEGY_END : STRATEGY_MANHATTAN);
}

ValueKind value_kind(Oid type)
{
    Oid input_function;
    Oid parameter;
    FmgrInfo input;

    type = getBaseType(type);
    if (type == FLOAT4ARRAYOID || type == FLOAT8ARRAYOID)
        return type == FLOAT4ARRAYOID ? VALUE_REALS : VALUE_DOUBLES;
    getTypeInputInfo(type, &input_function, &parameter);
    fmgr_info(input_function, &input);
    if (input.fn_addr == vecset_in)
        return VALUE_VECSET;
    return input.fn_addr == attrgraph_in ? VALUE_ATTRGRAPH : VALUE_OTHER;
}

static VectorSet set_for(const SetQuery *query, Datum value)
{
    VectorSet set = vecset_open(detoast_packed(value));

    check_same_dimensions(&set, &query->set);
    return set;
}

static double set_metric_bound(const Metric *metric, Datum value)
{
    const SetQuery *query = &metric->query.set;
    VectorSet set = set_for(query, value);

    return centroid_bound(&set, &query->set, query->ground);
}

static double set_metric_distance(const Metric *metric, Datum value, double cutoff,
                                  SearchWork *work)
{
    const SetQuery *query = &metric->query.set;
    VectorSet set = set_for(query, value);
    double bound =
        cutoff < INFINITY && !metric->is_prefiltered ? set_query_bound(query, &set, cutoff) : 0;

    if (bound > cutoff)
        return bound;

    SetCosts costs = default_set_costs(query->ground);

    work->exact_distances++;
    return set_distance(&set, &query->set, &costs, cutoff);
}

static VectorSet covers_for(const Metric *metric, Datum value)
{
    VectorSet set = set_for(&metric->query.oriented.plain, value);

    check_cover_dimensions(set.dimensions);
    return set;
}

static double oriented_metric_bound(const Metric *metric, Datum value)
{
    VectorSet set = covers_for(metric, value);

    return oriented_centroid_bound(&set, &metric->query.oriented.plain.set);
}

static double oriented_metric_distance(const Metric *metric, Datum value, double cutoff,
                                       SearchWork *work)
{
    VectorSet set = covers_for(metric, value);
    int64_t solved = 0;
    double distance = oriented_distance(&metric->query.oriented, &set, true, cutoff, &solved);

    work->exact_distances += solved > 0;
    return distance;
}

static void pair_with_query(GraphPair *pair, Graph *graph, const Metric *metric, Datum value)
{
    const Graph *query = &metric->query.graph;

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

static double graph_metric_distance(const Metric *metric, Datum value, double cutoff,
                                    SearchWork *work)
{
    GraphPair pair;
    Graph graph;

    pair_with_query(&pair, &graph, metric, value);

    double result = pair.leftovers;

    if (result <= cutoff && cutoff < INFINITY && !metric->is_prefiltered)
        result += graph_pair_attribute_bound(&pair);
    if (result <= cutoff) {
        work->exact_distances++;
        result = graph_pair_distance(&pair, NO_PENALTY, cutoff);
    }
    graph_pair_close(&pair);
    return result;
}

Metric *metric_create(ValueKind kind, Strategy strategy, Datum query)
{
    Metric *metric = palloc(sizeof(Metric));
    struct varlena *copy = PG_DETOAST_DATUM_COPY(query);

    if (kind == VALUE_ATTRGRAPH) {
        *metric = (Metric){graph_metric_bound, graph_metric_distance};
        attrgraph_open(&metric->query.graph, PointerGetDatum(copy));
    } else if (strategy == STRATEGY_ORIENTED) {
        VectorSet set = vecset_open(copy);

        check_cover_dimensions(set.dimensions);
        *metric = (Metric){oriented_metric_bound, oriented_metric_distance};
        oriented_query_init(&metric->query.oriented, &set);
    } else {
        VectorSet set = vecset_open(copy);

        *metric = (Metric){set_metric_bound, set_metric_distance};
        set_query_init(&metric->query.set, &set,
                       strategy == STRATEGY_MANHATTAN ? GROUND_L1 : GROUND_L2);
    }
    return metric;
}
