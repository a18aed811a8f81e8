/* <-> of an array and an nmatch: the n-th smallest of the differences in each dimension. */
#include "measures/n_match.h"

#include "core/base/simd.h"
#include "types/ball.h"

typedef struct MatchQuery {
    MeasureQuery query;
    NMatch nmatch;
} MatchQuery;

const NMatch *n_match_of(const MeasureQuery *query)
{
    return &((const MatchQuery *) query)->nmatch;
}

static MeasureQuery *prepare(Datum operand)
{
    MatchQuery *prepared = palloc(sizeof(MatchQuery));

    nmatch_open(&prepared->nmatch, operand);
    prepared->query.dimensions = prepared->nmatch.query.dimensions;
    return &prepared->query;
}

static double distance(const MeasureQuery *query, Datum value, double cutoff)
{
    const NMatch *nmatch = n_match_of(query);
    Point point = point_for(&nmatch->query, value);

    return nmatch_difference(&nmatch->query, &point, nmatch->n);
}

/* Counting the differences within the cutoff is quicker than selecting the n-th. */
static double bound(const MeasureQuery *query, Datum value, double cutoff)
{
    const NMatch *nmatch = n_match_of(query);
    Point point = point_for(&nmatch->query, value);

    return nmatch_count(&nmatch->query, &point, cutoff) >= nmatch->n ? 0 : -next_below(-cutoff);
}

static double cost(const MeasureQuery *query)
{
    return 10 + 0.5 * query->dimensions;
}

typedef struct LevelCollector {
    Collector collector;
    MatchLevels levels;
    double *differences; /* of the row last scored */
    int highest;         /* the highest level that it may enter */
} LevelCollector;

MatchLevels *n_match_levels(Collector *collector)
{
    return &((LevelCollector *) collector)->levels;
}

static bool score(Collector *collector, Datum value, Scoring scoring)
{
    LevelCollector *self = (LevelCollector *) collector;
    const NMatchQuery *query = &n_match_of(collector->query)->query;
    Point point = point_for(query, value);

    kernels.differences(query, &point, self->differences);
    if (scoring == SCORE_IN_FULL) {
        nmatch_tie_breakers(self->differences, point.dimensions, collector->row.tie_breakers);
        self->highest = self->levels.n1;
    } else {
        self->highest = match_levels_highest(&self->levels, self->differences, &collector->row);
    }

    bool may_enter = self->highest >= self->levels.n0;

    /* An index has counted the attributes of its candidates already. */
    collector->work->attributes_read += scoring == SCORE_WITH_CUTOFF ? 0 : point.dimensions;
    collector->work->exact_distances += may_enter || scoring == SCORE_WITH_CUTOFF;
    return may_enter;
}

static bool enter(Collector *collector)
{
    LevelCollector *self = (LevelCollector *) collector;

    return match_levels_enter(&self->levels, self->differences, collector->row, self->highest);
}

static Collector *create_collector(const MeasureQuery *query, const SearchGoal *goal)
{
    LevelCollector *self = palloc(sizeof(LevelCollector));
    int n = n_match_of(query)->n;

    match_levels_init(&self->levels, (int) query->dimensions, n - goal->rankings + 1, n, goal->k,
                      goal->radius, goal->ties);
    self->differences = palloc(sizeof(double) * padded((int) query->dimensions));
    self->collector = (Collector){
        .count = goal->rankings, .rankings = self->levels.rankings, .score = score, .enter = enter};
    return &self->collector;
}

static void *prepare_left(struct varlena *const *arguments)
{
    return prepare(PointerGetDatum(arguments[0]));
}

static void *prepare_right(struct varlena *const *arguments)
{
    return prepare(PointerGetDatum(arguments[1]));
}

static Datum plain_operator(FunctionCallInfo fcinfo, Datum array)
{
    const MeasureQuery *query = derived_from_arguments(fcinfo, ARGUMENT(1), prepare_right);

    PG_RETURN_FLOAT8(distance(query, array, INFINITY));
}

static Datum commuted_operator(FunctionCallInfo fcinfo, Datum array)
{
    const MeasureQuery *query = derived_from_arguments(fcinfo, ARGUMENT(0), prepare_left);

    PG_RETURN_FLOAT8(distance(query, array, INFINITY));
}

static Datum dwithin(FunctionCallInfo fcinfo, Datum array)
{
    const MeasureQuery *query = derived_from_arguments(fcinfo, ARGUMENT(1), prepare_right);
    double radius = check_radius(PG_GETARG_FLOAT8(2));

    PG_RETURN_BOOL(bound(query, array, radius) <= radius);
}

POINT_FUNCTIONS(nmatch_distance, 0, plain_operator)
POINT_FUNCTIONS(nmatch_commuted_distance, 1, commuted_operator)
POINT_FUNCTIONS(nmatch_dwithin, 0, dwithin)

BALL_FUNCTION(nmatch)

const Measure n_match = {
    .name = "n-match difference",
    .symbol = "<->",
    .spellings =
        (const Spelling[]){
            {.function = nmatch_distance, .value_argument = 0},
            {.function = nmatch_commuted_distance, .value_argument = 1},
            {.function = nmatch_dwithin, .value_argument = 0, .is_dwithin = true},
            {.function = nmatch_nth_difference,
             .value_argument = 0,
             .make_operand = nmatch_of_arguments},
            {},
        },
    .value_type = VALUE_NUMBER_ARRAY,
    .operand_type = "nmatch",
    .dimensions = array_dimensions,
    .prepare = prepare,
    .distance = distance,
    .bound = bound,
    .cost = cost,
    .create_collector = create_collector,
};
