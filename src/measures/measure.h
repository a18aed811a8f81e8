/*
 * A measure is a distance between a row's value and a query, as one table of callbacks. The
 * operators, the search functions, the planner and the index all reach it through this table.
 * Distances may be negative or infinite, but never NaN; see sql_distance() for the measures whose
 * SQL functions give NaN.
 */
#ifndef SIMILARITY_MEASURES_MEASURE_H
#define SIMILARITY_MEASURES_MEASURE_H

#include "types/compat.h"

#include "core/tiles/chunk_list.h"
#include "types/value_type.h"

typedef struct Measure Measure;
typedef struct Collector Collector;
typedef struct SearchGoal SearchGoal;

/* A prepared query. It is the first member of the struct that its measure works with. */
typedef struct MeasureQuery {
    const Measure *measure;
    Datum operand;     /* the detoasted SQL value that it was prepared from */
    uint32 dimensions; /* that a value must have, or 0 if any will do */
} MeasureQuery;

/* The value may be either of the first two arguments, because the distance is symmetric. */
#define EITHER_ARGUMENT (-1)

/* A SQL function, perhaps behind an operator, that computes the measure. */
typedef struct Spelling {
    PGFunction function;
    const char *pgvector_function; /* its C name, instead of `function` */
    int value_argument;
    bool is_dwithin; /* it compares the distance with its last argument */

    /* Whether the constants after the query select this measure. If NULL, all must be null. */
    bool (*applies)(const NullableDatum *constants, int count);

    /* For a query that is spread over all other arguments: makes the operand, or returns 0. */
    Datum (*make_operand)(const NullableDatum *arguments);
} Spelling;

struct Measure {
    const char *name;          /* for EXPLAIN */
    const char *symbol;        /* of its operator */
    const Spelling *spellings; /* the operator's function first; ends with one without a function */
    ValueType value_type;
    const char *operand_type; /* the name of the query's type, unless that is the value's */
    bool may_be_nan;

    /* Optional: a more exact name for EXPLAIN, given the operand. */
    const char *(*describe)(Datum operand);

    /* A value's dimensions, or 0 if it can be compared with every query. */
    uint32 (*dimensions)(Datum value);

    /* Sets all but `measure` and `operand`. The operand outlives the query. */
    MeasureQuery *(*prepare)(Datum operand);

    /*
     * The distance, or some lower bound above `cutoff` if the distance is above it. It raises an
     * error for a value of other dimensions.
     */
    double (*distance)(const MeasureQuery *query, Datum value, double cutoff);

    /* Optional: a lower bound that takes a fraction of the distance's time. */
    double (*bound)(const MeasureQuery *query, Datum value, double cutoff);

    /* Optional: the weaker bound of Kriegel et al., for the method 'coarse'. */
    double (*coarse_bound)(const MeasureQuery *query, Datum value);

    /* For all but arrays: bounds the chunks of an index's summary, and the rows in them. */
    ChunkQuery *(*summary_query)(const MeasureQuery *query, uint32 dimensions);

    /* Roughly how many nanoseconds it takes to rule out a value as large as the query. */
    double (*cost)(const MeasureQuery *query);

    /* Optional: for a measure that has more to rank rows by than their distance. */
    Collector *(*create_collector)(const MeasureQuery *query, const SearchGoal *goal);
};

/* pgvector's <->, <#> and <=> */
#define VECTOR_MEASURES 3

extern const Measure euclidean_matching;
extern const Measure manhattan_matching;
extern const Measure oriented_matching;
extern const Measure edge_matching;
extern const Measure n_match;
extern const Measure set_elements;
extern const Measure graph_elements;
extern const Measure vector_measures[VECTOR_MEASURES];
extern const Measure halfvec_measures[VECTOR_MEASURES];

/* All measures, then NULL. A plan names a measure by its position here. */
extern const Measure *const measures[];

int measure_number(const Measure *measure);

static inline bool is_spelling(const Spelling *spelling)
{
    return spelling->function || spelling->pgvector_function;
}

/* Goes by the C function, since anyone may own a SQL function or an operator of the same name. */
bool spelling_is_function(const Spelling *spelling, Oid function, PGFunction address);

/*
 * SQL sorts NaN after Infinity. So for a measure that `may_be_nan`, Infinity stands for NaN in a
 * search, and the greatest finite number for Infinity. These two convert between the forms.
 */
static inline double search_distance_of(const Measure *measure, double distance)
{
    if (!measure->may_be_nan || distance < DBL_MAX)
        return distance;
    return isnan(distance) ? INFINITY : distance == INFINITY ? DBL_MAX : next_below(DBL_MAX);
}

static inline double sql_distance(const Measure *measure, double distance)
{
    if (!measure->may_be_nan || distance < DBL_MAX)
        return distance;
    return distance == INFINITY ? NAN : INFINITY;
}

/* Roughly the nanoseconds that it takes to fetch a value as large as the operand from TOAST. */
static inline double fetch_cost(const MeasureQuery *query)
{
    double size = VARSIZE(DatumGetPointer(query->operand));

    return size > 2000 ? 1000 + 0.25 * size : 0;
}

/* Copies the operand into the current memory context. */
MeasureQuery *query_create(const Measure *measure, Datum operand);

static inline bool dimensions_agree(uint32 a, uint32 b)
{
    return a == 0 || b == 0 || a == b;
}

/* Whether the distance to the value is defined, so that computing it raises no error. */
static inline bool query_accepts(const MeasureQuery *query, Datum value)
{
    return dimensions_agree(query->dimensions, query->measure->dimensions(value));
}

#endif
