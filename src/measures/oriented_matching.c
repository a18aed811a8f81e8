/* <~>: the least matching distance of two cover sets over their axis-aligned orientations. */
#include "measures/measure.h"

#include "core/sets/set_summary.h"
#include "types/vecset/vecset.h"

typedef struct CoverQuery {
    MeasureQuery query;
    OrientedQuery covers;
} CoverQuery;

static const OrientedQuery *covers_of(const MeasureQuery *query)
{
    return &((const CoverQuery *) query)->covers;
}

static MeasureQuery *prepare(Datum operand)
{
    CoverQuery *prepared = palloc(sizeof(CoverQuery));
    VectorSet set = vecset_open(detoast_packed(operand));

    check_cover_dimensions(set.dimensions);
    /* Even an empty query can only be compared with covers. */
    prepared->query.dimensions = COVER_DIMENSIONS;
    oriented_query_init(&prepared->covers, &set);
    return &prepared->query;
}

static VectorSet open_covers(const MeasureQuery *query, Datum value)
{
    VectorSet set = vecset_open_like(value, &covers_of(query)->plain.set);

    check_cover_dimensions(set.dimensions);
    return set;
}

static double distance(const MeasureQuery *query, Datum value, double cutoff)
{
    VectorSet set = open_covers(query, value);

    return oriented_distance(covers_of(query), &set, true, cutoff);
}

static double bound(const MeasureQuery *query, Datum value, double cutoff)
{
    VectorSet set = open_covers(query, value);

    return oriented_bound(covers_of(query), &set, cutoff);
}

static double coarse_bound(const MeasureQuery *query, Datum value)
{
    VectorSet set = open_covers(query, value);

    return oriented_centroid_bound(&set, &covers_of(query)->plain.set);
}

static ChunkQuery *summary_query(const MeasureQuery *query, uint32 dimensions)
{
    return set_summary_oriented_query(covers_of(query));
}

static double cost(const MeasureQuery *query)
{
    return PERMUTATIONS * set_query_bound_cost(&covers_of(query)->folded);
}

/* Serves both the operator and oriented_distance(a, b, reflections). */
SQL_FUNCTION(vecset_oriented_distance)
{
    VectorSet a = vecset_argument(fcinfo, 0);
    VectorSet b = vecset_argument(fcinfo, 1);
    OrientedQuery query;

    check_same_dimensions(&a, &b);
    check_cover_dimensions(Max(a.dimensions, b.dimensions));
    oriented_query_init(&query, &b);

    double result = oriented_distance(&query, &a, PG_NARGS() < 3 || PG_GETARG_BOOL(2), INFINITY);

    oriented_query_free(&query);
    PG_RETURN_FLOAT8(result);
}

static bool allows_reflections(const NullableDatum *constants, int count)
{
    return count == 0 || (!constants[0].isnull && DatumGetBool(constants[0].value));
}

const Measure oriented_matching = {
    .name = "oriented distance",
    .symbol = "<~>",
    .spellings =
        (const Spelling[]){
            {.function = vecset_oriented_distance,
             .value_argument = EITHER_ARGUMENT,
             .applies = allows_reflections},
            {},
        },
    .value_type = VALUE_VECSET,
    .dimensions = vecset_dimensions,
    .prepare = prepare,
    .distance = distance,
    .bound = bound,
    .coarse_bound = coarse_bound,
    .summary_query = summary_query,
    .cost = cost,
};
