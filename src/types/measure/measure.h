/* The type similarity_measure: a query and how to compare it, as jaccard(q, cap) returns. */
#ifndef SIMILARITY_TYPES_MEASURE_MEASURE_H
#define SIMILARITY_TYPES_MEASURE_MEASURE_H

#include "types/stored.h"
#include "types/value_type.h"

#include "core/elements/element_measure.h"
#include "core/sets/sets.h"

#define MEASURE_FORMAT ((TypeFormat) {.name = "similarity_measure", .version = 1})

/* A measure without its query. It holds no pointer, so parallel workers can be given a copy. */
typedef struct MeasureOptions {
    int number; /* in element_measures */
    double cap; /* infinite if the measure has none */
    Ground ground;
} MeasureOptions;

typedef struct OpenMeasure {
    CappedMeasure capped;
    Ground ground;
    ValueType type; /* of the query */
    Datum query;    /* it points into the detoasted value */
} OpenMeasure;

OpenMeasure measure_open(Datum value);

/* Raises an error unless the measure's query is of that type. */
void check_measure_type(const OpenMeasure *measure, ValueType type);

/* Returns the position of the measure of that name, or -1. */
int find_element_measure(const char *name);

/* The cap is NaN if none is given. Returns false after a soft error. */
bool make_measure_options(MeasureOptions *options, int number, double cap, Ground ground,
                          ValueType type, Node *error_context);

Datum make_measure(const MeasureOptions *options, ValueType type, Datum query);

/* Parses a vecset or an attrgraph. */
Datum parse_value(ValueType type, const char *text);

extern PGDLLEXPORT Datum measure_in(PG_FUNCTION_ARGS);

#endif
