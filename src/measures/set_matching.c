/* The minimal matching distance of vector sets, with the L2 ground (<->) or the L1 (<+>). */
#include "measures/measure.h"

#include "utils/builtins.h"

#include "core/sets/set_summary.h"
#include "types/ball.h"
#include "types/vecset/vecset.h"

typedef struct MatchingQuery {
    MeasureQuery query;
    SetQuery set;
} MatchingQuery;

static const SetQuery *set_of(const MeasureQuery *query)
{
    return &((const MatchingQuery *) query)->set;
}

static MeasureQuery *prepare_on(Datum operand, Ground ground)
{
    MatchingQuery *prepared = palloc(sizeof(MatchingQuery));
    VectorSet set = vecset_open(detoast_packed(operand));

    prepared->query.dimensions = set.dimensions;
    set_query_init(&prepared->set, &set, ground);
    return &prepared->query;
}

static MeasureQuery *prepare_euclidean(Datum operand)
{
    return prepare_on(operand, GROUND_L2);
}

static MeasureQuery *prepare_manhattan(Datum operand)
{
    return prepare_on(operand, GROUND_L1);
}

static double distance_of_sets(VectorSet a, VectorSet b, Ground ground, double cutoff)
{
    SetCosts costs = default_set_costs(ground);

    check_same_dimensions(&a, &b);
    return set_distance(&a, &b, &costs, cutoff);
}

static double distance(const MeasureQuery *query, Datum value, double cutoff)
{
    return distance_of_sets(vecset_open(detoast_packed(value)), set_of(query)->set,
                            set_of(query)->ground, cutoff);
}

static double bound(const MeasureQuery *query, Datum value, double cutoff)
{
    VectorSet set = vecset_open_like(value, &set_of(query)->set);

    return set_query_bound(set_of(query), &set, cutoff);
}

static double coarse_bound(const MeasureQuery *query, Datum value)
{
    VectorSet set = vecset_open_like(value, &set_of(query)->set);

    return centroid_bound(&set, &set_of(query)->set, set_of(query)->ground);
}

static ChunkQuery *summary_query(const MeasureQuery *query, uint32 dimensions)
{
    return set_summary_query(set_of(query), (int) dimensions);
}

static double cost(const MeasureQuery *query)
{
    return set_query_bound_cost(set_of(query)) + fetch_cost(query);
}

static double distance_of_arguments(FunctionCallInfo fcinfo, Ground ground, double cutoff)
{
    return distance_of_sets(vecset_argument(fcinfo, 0), vecset_argument(fcinfo, 1), ground, cutoff);
}

SQL_FUNCTION(vecset_l2_distance)
{
    PG_RETURN_FLOAT8(distance_of_arguments(fcinfo, GROUND_L2, INFINITY));
}

SQL_FUNCTION(vecset_l1_distance)
{
    PG_RETURN_FLOAT8(distance_of_arguments(fcinfo, GROUND_L1, INFINITY));
}

SQL_FUNCTION(vecset_dwithin)
{
    double radius = check_radius(PG_GETARG_FLOAT8(2));

    PG_RETURN_BOOL(distance_of_arguments(fcinfo, GROUND_L2, radius) <= radius);
}

BALL_FUNCTION(vecset)

/* The constants are the ground, omega and penalty of matching_distance(). */
static bool has_ground(const NullableDatum *constants, const char *name)
{
    return !constants[0].isnull && constants[1].isnull && constants[2].isnull &&
           pg_strcasecmp(TextDatumGetCString(constants[0].value), name) == 0;
}

static bool is_euclidean(const NullableDatum *constants, int count)
{
    return has_ground(constants, "l2");
}

static bool is_manhattan(const NullableDatum *constants, int count)
{
    return has_ground(constants, "l1");
}

const Measure euclidean_matching = {
    .name = "matching distance",
    .symbol = "<->",
    .spellings =
        (const Spelling[]){
            {.function = vecset_l2_distance, .value_argument = EITHER_ARGUMENT},
            {.function = vecset_dwithin, .value_argument = EITHER_ARGUMENT, .is_dwithin = true},
            {.function = vecset_matching_distance,
             .value_argument = EITHER_ARGUMENT,
             .applies = is_euclidean},
            {},
        },
    .value_type = VALUE_VECSET,
    .dimensions = vecset_dimensions,
    .prepare = prepare_euclidean,
    .distance = distance,
    .bound = bound,
    .coarse_bound = coarse_bound,
    .summary_query = summary_query,
    .cost = cost,
};

const Measure manhattan_matching = {
    .name = "Manhattan matching distance",
    .symbol = "<+>",
    .spellings =
        (const Spelling[]){
            {.function = vecset_l1_distance, .value_argument = EITHER_ARGUMENT},
            {.function = vecset_matching_distance,
             .value_argument = EITHER_ARGUMENT,
             .applies = is_manhattan},
            {},
        },
    .value_type = VALUE_VECSET,
    .dimensions = vecset_dimensions,
    .prepare = prepare_manhattan,
    .distance = distance,
    .bound = bound,
    .coarse_bound = coarse_bound,
    .summary_query = summary_query,
    .cost = cost,
};
