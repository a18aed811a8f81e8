/*
 * pgvector's <->, <#> and <=>, for vector and halfvec. The exact distance is computed by pgvector's
 * own function, so that it has pgvector's rounding on every build and processor.
 */
#include "measures/measure.h"

#include "core/vectors/vector_summary.h"
#include "types/pgvector/pgvector.h"

typedef struct PgvectorQuery {
    MeasureQuery query;
    PGFunction function;
    VectorMetric metric;
    bool is_half;
} PgvectorQuery;

static MeasureQuery *prepare(Datum operand, VectorMetric metric, bool is_half)
{
    static PGFunction functions[2][VECTOR_MEASURES];
    const Measure *measure = &(is_half ? halfvec_measures : vector_measures)[metric];
    PgvectorQuery *prepared = palloc(sizeof(PgvectorQuery));

    if (!functions[is_half][metric])
        functions[is_half][metric] = load_pgvector_function(measure->spellings->pgvector_function);
    *prepared = (PgvectorQuery){.query.dimensions = pgvector_dimensions(operand),
                                .function = functions[is_half][metric],
                                .metric = metric,
                                .is_half = is_half};
    return &prepared->query;
}

static double distance(const MeasureQuery *query, Datum value, double cutoff)
{
    Datum result =
        DirectFunctionCall2(((const PgvectorQuery *) query)->function, value, query->operand);

    return search_distance_of(query->measure, DatumGetFloat8(result));
}

static ChunkQuery *summary_query(const MeasureQuery *query, uint32 dimensions)
{
    const PgvectorQuery *own = (const PgvectorQuery *) query;
    float *values = palloc(sizeof(float) * query->dimensions);

    pgvector_read(detoast_packed(query->operand), own->is_half, values);
    return vector_summary_query(values, (int) query->dimensions, own->metric);
}

static double cost(const MeasureQuery *query)
{
    return 30 + 0.4 * query->dimensions + fetch_cost(query);
}

#define PREPARE(type, is_half, metric)                                                             \
    static MeasureQuery *prepare_##type##_##metric(Datum operand)                                  \
    {                                                                                              \
        return prepare(operand, metric, is_half);                                                  \
    }

#define MEASURE(type, value, metric, its_name, its_symbol, function)                               \
    [metric] = {                                                                                   \
        .name = (its_name),                                                                        \
        .symbol = (its_symbol),                                                                    \
        .spellings =                                                                               \
            (const Spelling[]){                                                                    \
                {.pgvector_function = (function), .value_argument = EITHER_ARGUMENT}, {}},         \
        .value_type = (value),                                                                     \
        .may_be_nan = true,                                                                        \
        .dimensions = pgvector_dimensions,                                                         \
        .prepare = prepare_##type##_##metric,                                                      \
        .distance = distance,                                                                      \
        .summary_query = summary_query,                                                            \
        .cost = cost,                                                                              \
    }

/* prepare() is not passed its measure, so this defines one for each metric of the type. */
#define MEASURES(type, value, prefix)                                                              \
    PREPARE(type, (value) == VALUE_HALFVEC, METRIC_L2)                                             \
    PREPARE(type, (value) == VALUE_HALFVEC, METRIC_INNER_PRODUCT)                                  \
    PREPARE(type, (value) == VALUE_HALFVEC, METRIC_COSINE)                                         \
    const Measure type##_measures[VECTOR_MEASURES] = {                                             \
        MEASURE(type, value, METRIC_L2, "Euclidean distance", "<->", prefix "l2_distance"),        \
        MEASURE(type, value, METRIC_INNER_PRODUCT, "negative inner product", "<#>",                \
                #type "_negative_inner_product"),                                                  \
        MEASURE(type, value, METRIC_COSINE, "cosine distance", "<=>", prefix "cosine_distance"),   \
    };

MEASURES(vector, VALUE_VECTOR, "")
MEASURES(halfvec, VALUE_HALFVEC, "halfvec_")
