/* matching(a, measure) and edge_matching(a, measure): the pairs of elements behind a distance. */
#include "types/measure/measure.h"

#include "core/graphs/graph_elements.h"
#include "core/graphs/graph_pair.h"
#include "core/sets/set_elements.h"
#include "types/attrgraph/attrgraph.h"
#include "types/vecset/vecset.h"

static OpenMeasure begin_pairs(FunctionCallInfo fcinfo, ValueType type)
{
    OpenMeasure measure = measure_open(PG_GETARG_DATUM(1));
    const ElementMeasure *which = measure.capped.measure;

    check_measure_type(&measure, type);
    if (which->partners != ONE_PARTNER && which->is_symmetric)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot show the pairs of %s", which->name),
                errhint("They can be shown for jaccard, containment, chamfer and maxsim."));
    begin_rows(fcinfo);
    return measure;
}

static bool has_cap(const OpenMeasure *measure)
{
    return measure->capped.measure->partners == ONE_PARTNER;
}

/* Returns how many pairs there are before those that add nothing to an overlap are dropped. */
static int pair_count(const OpenMeasure *measure, int query_count, int value_count)
{
    if (value_count == 0)
        return 0;
    return has_cap(measure) ? Max(query_count, value_count) : query_count;
}

static int keep_overlapping(const OpenMeasure *measure, MatchedPair *pairs, int count)
{
    int kept = 0;

    for (int i = 0; i < count; i++)
        if (pairs[i].a != UNMATCHED && pairs[i].b != UNMATCHED &&
            pairs[i].cost < measure->capped.cap)
            pairs[kept++] = pairs[i];
    return kept;
}

SQL_FUNCTION(vecset_measure_pairs)
{
    OpenMeasure measure = begin_pairs(fcinfo, VALUE_VECSET);
    VectorSet query = vecset_open(detoast_packed(measure.query));
    VectorSet set = vecset_open_like(PG_GETARG_DATUM(0), &query);
    int count = pair_count(&measure, query.count, set.count);
    MatchedPair *pairs = palloc(sizeof(MatchedPair) * count);
    BlockQuery blocks;

    if (count > 0 && has_cap(&measure)) {
        set_matching(&set, &query,
                     &(SetCosts){.ground = measure.ground, .penalty = 0, .cap = measure.capped.cap},
                     pairs);
    } else if (count > 0) {
        block_query_init(&blocks, &query, measure.ground, measure.capped);
        set_nearest_pairs(&blocks, &set, pairs);
    }
    return_vector_pairs(fcinfo, &set, &query, pairs, keep_overlapping(&measure, pairs, count));
    return (Datum) 0;
}

SQL_FUNCTION(attrgraph_measure_pairs)
{
    OpenMeasure measure = begin_pairs(fcinfo, VALUE_ATTRGRAPH);
    Graph query;
    Graph graph;
    GraphPair both;

    attrgraph_open(&query, measure.query);
    attrgraph_argument(&graph, fcinfo, 0);
    check_same_directedness(graph.header->directed, query.header->directed);

    int count = pair_count(&measure, query.header->edges, graph.header->edges);
    MatchedPair *pairs = palloc(sizeof(MatchedPair) * count);

    if (count > 0 && has_cap(&measure)) {
        graph_pair_open(&both, &graph, &query, EDGES, NULL);
        both.cap = measure.capped.cap;
        graph_pair_matching(&both, 0, pairs);
        graph_pair_close(&both);
    } else if (count > 0) {
        graph_nearest_pairs(&query, &graph, pairs);
    }
    return_edge_pairs(fcinfo, pairs, keep_overlapping(&measure, pairs, count));
    return (Datum) 0;
}
