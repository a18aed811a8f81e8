/*
 * What storing rows needs to know of each kind of value. The shape of a value is its number of
 * dimensions, or whether it is directed; 0 goes with every shape.
 */
#ifndef SIMILARITY_INDEX_OPCLASS_KINDS_H
#define SIMILARITY_INDEX_OPCLASS_KINDS_H

#include "index/storage/batch.h"
#include "index/storage/cache.h"

#include "core/columns/columns.h"

#define UNDIRECTED_SHAPE 1
#define DIRECTED_SHAPE 2

/* An array that is no vector has a shape that no index has. */
uint32 value_shape(ValueKind kind, Datum value);

/* For arrays the query is an nmatch. */
uint32 query_shape(ValueKind kind, Datum query);

static inline bool shapes_agree(uint32 a, uint32 b)
{
    return a == 0 || b == 0 || a == b;
}

/* Adds the row to the batch, and returns the value's shape. */
uint32 batch_add_value(Bytes *batch, ValueKind kind, const ItemPointerData *tid, Datum value,
                       bool is_null);

/* The index's shape once it has a value of that shape, which must agree with the old one. */
uint32 join_shapes(Relation index, ValueKind kind, uint32 old, uint32 added);

/* Reorders the records, and returns how many of them, from the first on, the summary covers. */
uint32 summarize(Bytes *summary, ValueKind kind, uint32 shape, Record *records, uint32 count);

static inline ColumnShape column_shape(ValueKind kind, uint32 shape, uint32 rows)
{
    return (ColumnShape){rows, (int) shape, kind == VALUE_REALS};
}

#endif
