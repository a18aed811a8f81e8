/* The SQL functions for the minimal matching distance with all its options, and for its bounds. */
#include "types/vecset/vecset.h"

#include "types/arrays.h"
#include "types/penalty.h"

typedef struct SetPair {
    VectorSet a;
    VectorSet b;
} SetPair;

static SetPair pair_arguments(FunctionCallInfo fcinfo)
{
    SetPair pair = {.a = vecset_argument(fcinfo, 0), .b = vecset_argument(fcinfo, 1)};

    check_same_dimensions(&pair.a, &pair.b);
    return pair;
}

bool find_ground(const char *name, Ground *ground)
{
    *ground = pg_strcasecmp(name, "l1") == 0 ? GROUND_L1 : GROUND_L2;
    return *ground == GROUND_L1 || pg_strcasecmp(name, "l2") == 0;
}

Ground ground_argument(FunctionCallInfo fcinfo, int number)
{
    char *name = string_argument(fcinfo, number, "ground");
    Ground ground;

    if (!find_ground(name, &ground))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("unknown ground distance \"%s\"", name), errhint("Use 'l2' or 'l1'."));
    return ground;
}

static const double *omega_argument(FunctionCallInfo fcinfo, int number, int dimensions)
{
    if (PG_ARGISNULL(number))
        return NULL;

    Point omega = convert_to_point(PG_GETARG_DATUM(number));

    if (dimensions > 0 && omega.dimensions != dimensions)
        ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
                errmsg("omega has %d dimensions, but the vectors have %d", omega.dimensions,
                       dimensions));
    for (int i = 0; i < omega.dimensions; i++)
        if (!(fabs(point_value(&omega, i)) <= FLT_MAX))
            ereport(
                ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("element %d of omega is not a number within the range of type real", i + 1));
    return omega.values;
}

static SetCosts cost_arguments(FunctionCallInfo fcinfo, const SetPair *pair)
{
    return (SetCosts){.ground = ground_argument(fcinfo, 2),
                      .omega =
                          omega_argument(fcinfo, 3, Max(pair->a.dimensions, pair->b.dimensions)),
                      .penalty = penalty_argument(fcinfo, 4),
                      .cap = INFINITY};
}

SQL_FUNCTION(vecset_matching_distance)
{
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        PG_RETURN_NULL();

    SetPair pair = pair_arguments(fcinfo);
    SetCosts costs = cost_arguments(fcinfo, &pair);

    PG_RETURN_FLOAT8(set_distance(&pair.a, &pair.b, &costs, INFINITY));
}

void return_vector_pairs(FunctionCallInfo fcinfo, const VectorSet *a, const VectorSet *b,
                         const MatchedPair *pairs, int count)
{
    for (const MatchedPair *pair = pairs; pair < pairs + count; pair++) {
        bool nulls[] = {pair->a == UNMATCHED, pair->b == UNMATCHED, false};
        Datum values[] = {nulls[0] ? 0 : vector_array(a, pair->a),
                          nulls[1] ? 0 : vector_array(b, pair->b), Float8GetDatum(pair->cost)};

        return_row(fcinfo, values, nulls);
    }
}

SQL_FUNCTION(vecset_matching)
{
    begin_rows(fcinfo);
    if (PG_ARGISNULL(0) || PG_ARGISNULL(1))
        return (Datum) 0;

    SetPair pair = pair_arguments(fcinfo);
    SetCosts costs = cost_arguments(fcinfo, &pair);
    int count = Max(pair.a.count, pair.b.count);
    MatchedPair *lines = palloc(sizeof(MatchedPair) * count);

    set_matching(&pair.a, &pair.b, &costs, lines);
    return_vector_pairs(fcinfo, &pair.a, &pair.b, lines, count);
    return (Datum) 0;
}

SQL_FUNCTION(vecset_extended_centroid)
{
    VectorSet set = vecset_argument(fcinfo, 0);
    int k = PG_GETARG_INT32(1);
    double *centroid = palloc(sizeof(double) * set.dimensions);

    if (k < Max(set.count, 1))
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("k must be at least %d for this set, not %d", Max(set.count, 1), k),
                errdetail("The set is padded with the origin to k vectors."));
    set_sums(&set, set.dimensions, centroid);
    for (int i = 0; i < set.dimensions; i++)
        centroid[i] /= k;
    return array_of_doubles(centroid, set.dimensions);
}

SQL_FUNCTION(vecset_centroid_bound)
{
    SetPair pair = pair_arguments(fcinfo);

    PG_RETURN_FLOAT8(centroid_bound(&pair.a, &pair.b, GROUND_L2));
}

SQL_FUNCTION(vecset_matching_bound)
{
    SetPair pair = pair_arguments(fcinfo);

    PG_RETURN_FLOAT8(set_matching_bound(&pair.a, &pair.b, GROUND_L2));
}
