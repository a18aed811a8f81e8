/*
 * The summary of a segment of single vectors (core/vectors/vector_codes.h). Its bounds hold for
 * distances that are computed in single precision, in any order of the dimensions.
 */
#ifndef SIMILARITY_CORE_VECTORS_VECTOR_SUMMARY_H
#define SIMILARITY_CORE_VECTORS_VECTOR_SUMMARY_H

#include "core/base/record.h"
#include "core/tiles/chunk_list.h"
#include "core/vectors/vector_basis.h"

typedef struct VectorRecords {
    Record *records;
    uint32_t count;
    int dimensions;
    void (*read)(const Record *record, float *values);
} VectorRecords;

/*
 * Reorders the records, and summarises them. `earlier` is the basis of another segment of the
 * index, or NULL. Unless that is taken over, a trial finds the quickest coding, and the new basis
 * gets `new_id`, which no other may have.
 */
void vector_summary_encode(Bytes *out, const VectorRecords *rows, const VectorBasis *earlier,
                           uint64_t new_id);

/* The query's values must outlive it. */
ChunkQuery *vector_summary_query(const float *values, int dimensions, VectorMetric metric);
void vector_summary_query_free(ChunkQuery *query);

#endif
