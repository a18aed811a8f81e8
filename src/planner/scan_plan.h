/* The plan of the scan node, as the planner writes it and the executor reads it. */
#ifndef SIMILARITY_PLANNER_SCAN_PLAN_H
#define SIMILARITY_PLANNER_SCAN_PLAN_H

#include "types/compat.h"

#include "nodes/extensible.h"

/* Its custom_private is a list of OIDs and integers. Its one child, if any, makes a bitmap. */
enum {
    SCAN_INDEX, /* or 0, to search the table alone */
    SCAN_MEASURE,
    SCAN_SPELLING,
    SCAN_IS_ORDERED,
    SCAN_MAX_WORKERS,
    SCAN_FILTER_COST,     /* in nanoseconds a row */
    SCAN_FIRST_COMPARISON /* from here on, how each radius is compared with the distance */
};

typedef enum Comparison {
    COMPARE_LESS,
    COMPARE_AT_MOST,
    COMPARE_DWITHIN
} Comparison;

/* Its custom_exprs is a list of lists of expressions. */
enum {
    SCAN_VALUE, /* one expression */
    SCAN_QUERY,
    SCAN_DISTANCES, /* each spelling of the distance in the statement; the ORDER BY key first */
    SCAN_RADII,
    SCAN_THRESHOLDS, /* the conditions that the radii come from */
    SCAN_FILTER,
    SCAN_BITMAP_CONDITION,
    SCAN_EXPRESSIONS
};

static inline Oid scan_setting(const CustomScan *plan, int setting)
{
    return list_nth_oid(plan->custom_private, setting);
}

static inline List *scan_expressions(const CustomScan *plan, int part)
{
    return list_nth(plan->custom_exprs, part);
}

extern const CustomScanMethods scan_plan_methods;

#endif
