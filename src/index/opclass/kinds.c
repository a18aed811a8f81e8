#include "index/opclass/kinds.h"

#include "core/graphs/graph_summary.h"
#include "core/sets/set_summary.h"
#include "types/arrays.h"
#include "types/attrgraph/attrgraph.h"
#include "types/nmatch/nmatch.h"
#include "types/vecset/vecset.h"

uint32 value_shape(ValueKind kind, Datum value)
{
    Graph graph;

    if (is_array_kind(kind)) {
        ArrayType *array = DatumGetArrayTypeP(value);

        return ARR_NDIM(array) == 1 ? (uint32) ARR_DIMS(array)[0] : PG_UINT32_MAX;
    }
    if (kind == VALUE_VECSET)
        return vecset_open(detoast_packed(value)).dimensions;
    attrgraph_open(&graph, value);
    return graph.header->directed ? DIRECTED_SHAPE : UNDIRECTED_SHAPE;
}

uint32 query_shape(ValueKind kind, Datum query)
{
    NMatch nmatch;

    if (!is_array_kind(kind))
        return value_shape(kind, query);
    nmatch_open(&nmatch, query);
    return nmatch.query.dimensions;
}

/* The record is a value of the type itself, of which `size` bytes count. */
static void add_varlena(Bytes *batch, const ItemPointerData *tid, const void *value, uint32 size)
{
    SET_VARSIZE(memcpy(batch_add(batch, tid, size), value, size), size);
}

static uint32 add_array(Bytes *batch, const ItemPointerData *tid, Datum value)
{
    Point point = array_point(value);
    uint32 size = point.dimensions * (point.is_single ? sizeof(float) : sizeof(double));

    if (point.dimensions < 1 || point.dimensions > MAX_DIMENSIONS)
        ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("an array in a similarity index must have 1 to %d elements, not %d",
                       MAX_DIMENSIONS, point.dimensions));

    void *record = batch_add(batch, tid, size);

    /* As the values come back from a segment's lists: one zero, and NaN for all that is missing. */
    for (int i = 0; i < point.dimensions; i++)
        store_value(record, i,
                    is_finite(point_value(&point, i)) ? point_value(&point, i) + 0.0 : NAN,
                    point.is_single);
    return point.dimensions;
}

uint32 batch_add_value(Bytes *batch, ValueKind kind, const ItemPointerData *tid, Datum value,
                       bool is_null)
{
    Graph graph;

    if (is_null) {
        batch_add(batch, tid, 0);
        return 0;
    }
    if (is_array_kind(kind))
        return add_array(batch, tid, value);
    if (kind == VALUE_VECSET) {
        const struct varlena *set = PG_DETOAST_DATUM(value);

        add_varlena(batch, tid, set, VARSIZE(set));
        return value_shape(kind, PointerGetDatum(set));
    }
    attrgraph_open(&graph, value);
    add_varlena(batch, tid, graph.header,
                (const char *) graph.vertex_class - (const char *) graph.header);
    return value_shape(kind, PointerGetDatum(graph.header));
}

uint32 join_shapes(Relation index, ValueKind kind, uint32 old, uint32 added)
{
    if (shapes_agree(old, added))
        return Max(old, added);
    ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION),
            kind == VALUE_ATTRGRAPH
                ? errmsg("index \"%s\" holds only %s graphs", RelationGetRelationName(index),
                         old == DIRECTED_SHAPE ? "directed" : "undirected")
                : errmsg("index \"%s\" holds values of %u dimensions, not %u",
                         RelationGetRelationName(index), old, added),
            errhint("Use a partial index for each sort of value."));
}

static VectorSet set_of_record(const Record *record)
{
    return vecset_open(record->data);
}

uint32 summarize(Bytes *summary, ValueKind kind, uint32 shape, Record *records, uint32 count)
{
    ColumnShape columns = column_shape(kind, shape, count);

    if (count == 0)
        return 0;
    if (kind == VALUE_VECSET)
        return set_summary_encode(summary, records, count, set_of_record);
    if (kind == VALUE_ATTRGRAPH)
        graph_summary_encode(summary, records, count);
    else
        columns_encode(summary, records, &columns);
    return count;
}
