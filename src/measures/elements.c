/*
 * <-> of a set or a graph and a similarity_measure. The operand says which formula of core/elements
 * applies, so there is only one Measure for sets and one for graphs.
 */
#include "measures/collector.h"

#include "utils/builtins.h"

#include "core/graphs/graph_elements.h"
#include "core/graphs/graph_pair.h"
#include "core/graphs/graph_summary.h"
#include "core/sets/set_elements.h"
#include "core/sets/set_summary.h"
#include "types/attrgraph/attrgraph.h"
#include "types/ball.h"
#include "types/measure/measure.h"
#include "types/vecset/vecset.h"

typedef struct ElementQuery {
    MeasureQuery query;
    OpenMeasure measure;
    union {
        BlockQuery set;
        Graph graph;
    };
    GraphQuery of_graph;
} ElementQuery;

static const ElementQuery *own(const MeasureQuery *query)
{
    return (const ElementQuery *) query;
}

static ElementQuery *open_query(Datum operand, ValueType type)
{
    ElementQuery *prepared = palloc(sizeof(ElementQuery));

    prepared->measure = measure_open(operand);
    check_measure_type(&prepared->measure, type);
    return prepared;
}

static const char *describe(Datum operand)
{
    return measure_open(operand).capped.measure->name;
}

static MeasureQuery *prepare_set(Datum operand)
{
    ElementQuery *prepared = open_query(operand, VALUE_VECSET);
    VectorSet set = vecset_open(detoast_packed(prepared->measure.query));

    prepared->query.dimensions = set.dimensions;
    block_query_init(&prepared->set, &set, prepared->measure.ground, prepared->measure.capped);
    return &prepared->query;
}

static double distance_of_set(const MeasureQuery *query, Datum value, double cutoff)
{
    VectorSet set = vecset_open_like(value, &own(query)->set.set);

    return set_element_distance(&own(query)->set, &set, cutoff);
}

/* Finding the nearest partners starts with the same single-precision costs as the bound. */
static double bound_of_set(const MeasureQuery *query, Datum value, double cutoff)
{
    if (own(query)->measure.capped.measure->partners == NEAREST_PARTNER)
        return -INFINITY;

    VectorSet set = vecset_open_like(value, &own(query)->set.set);

    return set_element_bound(&own(query)->set, &set, cutoff);
}

static ChunkQuery *summary_query_of_set(const MeasureQuery *query, uint32 dimensions)
{
    return set_summary_element_query(&own(query)->set, (int) dimensions);
}

static double cost_of_set(const MeasureQuery *query)
{
    const VectorSet *set = &own(query)->set.set;

    return 100 + 0.015 * Max(set->count, 16) * set->count * set->dimensions + fetch_cost(query);
}

static MeasureQuery *prepare_graph(Datum operand)
{
    ElementQuery *prepared = open_query(operand, VALUE_ATTRGRAPH);

    prepared->query.dimensions = attrgraph_dimensions(prepared->measure.query);
    attrgraph_open(&prepared->graph, prepared->measure.query);
    prepared->of_graph = graph_query(&prepared->graph, prepared->measure.capped);
    return &prepared->query;
}

static double distance_of_graph(const MeasureQuery *query, Datum value, double cutoff)
{
    Graph graph;

    attrgraph_open(&graph, value);
    check_same_directedness(graph.header->directed, own(query)->graph.header->directed);
    return graph_element_distance(&own(query)->of_graph, &graph, cutoff);
}

static ChunkQuery *summary_query_of_graph(const MeasureQuery *query, uint32 dimensions)
{
    return graph_summary_query(&own(query)->of_graph);
}

static double cost_of_graph(const MeasureQuery *query)
{
    return 3 * graph_bound_cost(&own(query)->graph) + fetch_cost(query);
}

static MeasureQuery *query_of_own_type(const struct varlena *operand)
{
    Datum value = PointerGetDatum(operand);

    return query_create(measure_open(value).type == VALUE_VECSET ? &set_elements : &graph_elements,
                        value);
}

static void *prepare_left(struct varlena *const *arguments)
{
    return query_of_own_type(arguments[0]);
}

static void *prepare_right(struct varlena *const *arguments)
{
    return query_of_own_type(arguments[1]);
}

/* `value_at` is 0 or 1. The type is VALUE_OTHER for text, which is what a literal resolves to. */
static double distance_of_arguments(FunctionCallInfo fcinfo, int value_at, ValueType type,
                                    double cutoff)
{
    const MeasureQuery *query = derived_from_arguments(fcinfo, ARGUMENT(!value_at),
                                                       value_at ? prepare_left : prepare_right);
    Datum value = PointerGetDatum(packed_argument(fcinfo, value_at));

    if (type == VALUE_OTHER)
        value = parse_value(own(query)->measure.type, TextDatumGetCString(value));
    else
        check_measure_type(&own(query)->measure, type);
    return distance_within(query, value, cutoff, &(SearchWork){});
}

#define OPERATOR_FUNCTIONS(name, type)                                                             \
    SQL_FUNCTION(name##_measure_distance)                                                          \
    {                                                                                              \
        PG_RETURN_FLOAT8(distance_of_arguments(fcinfo, 0, type, INFINITY));                        \
    }                                                                                              \
    SQL_FUNCTION(measure_##name##_distance)                                                        \
    {                                                                                              \
        PG_RETURN_FLOAT8(distance_of_arguments(fcinfo, 1, type, INFINITY));                        \
    }

OPERATOR_FUNCTIONS(vecset, VALUE_VECSET)
OPERATOR_FUNCTIONS(attrgraph, VALUE_ATTRGRAPH)
OPERATOR_FUNCTIONS(text, VALUE_OTHER)

/* Its value is declared as of any type; sql/install/measure.sql says why. */
SQL_FUNCTION(measure_dwithin)
{
    Oid declared = get_fn_expr_argtype(fcinfo->flinfo, 0);
    ValueType type = OidIsValid(declared) ? value_type(declared) : VALUE_OTHER;
    double radius = check_radius(PG_GETARG_FLOAT8(2));

    if (type != VALUE_VECSET && type != VALUE_ATTRGRAPH) {
        OpenMeasure measure = measure_open(PG_GETARG_DATUM(1));

        check_measure_type(&measure, type);
    }
    PG_RETURN_BOOL(distance_of_arguments(fcinfo, 0, type, radius) <= radius);
}

#define SPELLINGS(name)                                                                            \
    (const Spelling[])                                                                             \
    {                                                                                              \
        {.function = name##_measure_distance, .value_argument = 0},                                \
            {.function = measure_##name##_distance, .value_argument = 1},                          \
            {.function = measure_dwithin, .value_argument = 0, .is_dwithin = true}, {},            \
    }

const Measure set_elements = {
    .name = "given at run time",
    .symbol = "<->",
    .spellings = SPELLINGS(vecset),
    .value_type = VALUE_VECSET,
    .operand_type = "similarity_measure",
    .describe = describe,
    .dimensions = vecset_dimensions,
    .prepare = prepare_set,
    .distance = distance_of_set,
    .bound = bound_of_set,
    .summary_query = summary_query_of_set,
    .cost = cost_of_set,
};

const Measure graph_elements = {
    .name = "given at run time",
    .symbol = "<->",
    .spellings = SPELLINGS(attrgraph),
    .value_type = VALUE_ATTRGRAPH,
    .operand_type = "similarity_measure",
    .describe = describe,
    .dimensions = attrgraph_dimensions,
    .prepare = prepare_graph,
    .distance = distance_of_graph,
    .summary_query = summary_query_of_graph,
    .cost = cost_of_graph,
};
