/* A query and its distance, as the multi-step search sees them whatever the kind of value. */
#ifndef SIMILARITY_TYPES_METRIC_H
#define SIMILARITY_TYPES_METRIC_H

#include "types/work.h"

typedef enum ValueKind {
    VALUE_OTHER,
    VALUE_VECSET,
    VALUE_ATTRGRAPH,
    VALUE_ARRAY /* real[] or double precision[] */
} ValueKind;

/* Looks through domains, and needs no name, so it does not depend on search_path. */
ValueKind value_kind(Oid type);

typedef struct Metric Metric;
struct Metric {
    /* The filter of the paper. */
    double (*coarse_bound)(const Metric *metric, Datum value);

    /*
     * The distance, or some lower bound above `limit` if the distance is. It counts as an exact
     * distance unless a cheaper bound decided.
     */
    double (*distance)(const Metric *metric, Datum value, double limit, SearchWork *work);
};

/* `symbol` is "<->" or, for a vecset, "<+>". The query is copied. */
Metric *metric_create(ValueKind kind, const char *symbol, Datum query);

#endif
