#include "core/vectors/vector_chunks.h"

#include "core/base/host.h"
#include "core/base/split.h"
#include "core/vectors/vector_box.h"

/* A chunk is the unit of parallel work, and takes at most about this many bytes. */
#define CHUNK_BYTES 262144

/* Smaller chunks would be skipped more often, but the start of each waits for memory. */
#define BOXED_ROWS 1024

static void reduce_rows(RowGroup *group, ReducedVector *reduced)
{
    for (uint32_t first = 0; first < group->rows->count; first += GROUP_ROWS) {
        int lanes = min_int((int) (group->rows->count - first), GROUP_ROWS);

        for (int lane = 0; lane < lanes; lane++)
            row_group_read_roughly(group, first + lane, lane);
        row_group_project(group, lanes, BOX_COMPONENTS);
        for (int lane = 0; lane < lanes; lane++, reduced++) {
            *reduced =
                reduce_vector(group->splits[lane], group->projected[lane], group->rows->dimensions);
            /* A step in the logarithm of the length moves a vector as far as that angle does. */
            reduced->length = logf(fminf(fmaxf(reduced->length, FLT_MIN), FLT_MAX));
        }
    }
}

static double reduced_coordinate(const Splitter *splitter, const Record *record, int dimension)
{
    const ReducedVector *row = record->data;

    return dimension < BOX_DIRECTIONS ? row->direction[dimension] : row->length;
}

static void cluster_rows(RowGroup *group, uint32_t chunk_rows, Bytes *sizes)
{
    uint32_t count = group->rows->count;
    Record *records = group->rows->records;
    Record *order = host_alloc(sizeof(Record) * count);
    ReducedVector *reduced = host_alloc(sizeof(ReducedVector) * count);
    Splitter splitter = {.coordinate = reduced_coordinate,
                         .dimensions = BOX_STATISTICS,
                         .unit = GROUP_ROWS,
                         .most_rows = chunk_rows};

    reduce_rows(group, reduced);
    for (uint32_t row = 0; row < count; row++)
        order[row] = (Record){.data = &reduced[row], .size = sizeof(ReducedVector), .row = row};
    split_records(&splitter, order, count, sizes);
    for (uint32_t row = 0; row < count; row++)
        order[row] = records[order[row].row];
    memcpy(records, order, sizeof(Record) * count);
    host_free(reduced);
    host_free(order);
}

Bytes plan_vector_chunks(RowGroup *group, VectorCoding coding)
{
    uint32_t count = group->rows->count;
    size_t group_bytes = LINE_BYTES * lines_per_group(coding) + sizeof(VectorGroup);
    int most = min_int((int) (1 + CHUNK_BYTES / group_bytes) * GROUP_ROWS, MAX_VECTOR_CHUNK_ROWS);
    Bytes sizes = {};

    /* Rows that fit one chunk need no clustering. */
    if (coding.components > 0 && count > BOXED_ROWS)
        cluster_rows(group, min_int(BOXED_ROWS, most), &sizes);
    else
        for (uint32_t first = 0; first < count; first += most)
            bytes_append(&sizes, &(uint32_t){min_int((int) (count - first), most)},
                         sizeof(uint32_t));
    return sizes;
}
