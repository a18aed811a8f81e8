/* The sort by a distance or a bound that the index, the planner and the search functions share. */
#ifndef SIMILARITY_TYPES_SORT_H
#define SIMILARITY_TYPES_SORT_H

#include "types/compat.h"

#include "catalog/pg_operator.h"
#include "miscadmin.h"
#include "utils/tuplesort.h"

/* Sorts by the float8 column `key`, counted from 1, in ascending order and with nulls last. */
static inline Tuplesortstate *begin_float8_sort(TupleDesc columns, AttrNumber key)
{
    return tuplesort_begin_heap(columns, 1, &key, &(Oid) {Float8LessOperator}, &(Oid) {InvalidOid},
                                &(bool) {false}, work_mem, NULL, 0);
}

#endif
