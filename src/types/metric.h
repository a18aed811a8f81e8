/* A query and its distance, as the multi-step search sees them whatever the kind of value. */
#ifndef SIMILARITY_TYPES_METRIC_H
#define SIMILARITY_TYPES_METRIC_H

#include "types/compat.h"

#include "core/graphs/graph.h"
#include "core/sets/oriented.h"
#include "core/base/work.h"

typedef enum ValueKind {
    VALUE_OTHER,
    VALUE_VECSET,
    VALUE_ATTRGRAPH,
    VALUE_REALS,
    VALUE_DOUBLES
} ValueKind;

static inline bool is_array_kind(ValueKind kind)
{
    return kind == VALUE_REALS || kind == VALUE_DOUBLES;
}

/* The operators that an index serves, by their strategy numbers. */
typedef enum Strategy {
    STRATEGY_WITHIN = 1, /* <@ */
    STRATEGY_DISTANCE,   /* <-> */
    STRATEGY_MANHATTAN,  /* <+> */
    STRATEGY_ORIENTED,   /* <~> */
    STRATEGY_END
} Strategy;

extern const char *const strategy_symbols[STRATEGY_END];

bool kind_has_strategy(ValueKind kind, int strategy);

/* Looks through domains, and needs no name, so it does not depend on search_path. */
ValueKind value_kind(Oid type);

typedef struct Metric Metric;
struct Metric {
    /* The filter of the paper. */
    double (*coarse_bound)(const Metric *metric, Datum value);

    /*
     * The distance, or some lower bound above `cutoff` if the distance is. It counts as an exact
     * distance unless a cheaper bound decided.
     */
    double (*distance)(const Metric *metric, Datum value, double cutoff, SearchWork *work);

    bool is_prefiltered; /* the values have passed the filters already */
    union {
        SetQuery set;
        OrientedQuery oriented;
        Graph graph;
    } query;
};

/* For a vecset or an attrgraph. The query is copied. */
Metric *metric_create(ValueKind kind, Strategy strategy, Datum query);

#endif
