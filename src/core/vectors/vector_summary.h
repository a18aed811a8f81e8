/*
 * The summary of a segment of single vectors (core/vectors/vector_codes.h). Its bounds hold for
 * distances that are computed in single precision, in any order of the dimensions.
 */
#ifndef SIMILARITY_CORE_VECTORS_VECTOR_SUMMARY_H
#define SIMILARITY_CORE_VECTORS_VECTOR_SUMMARY_H

#include "core/base/record.h"
#include "core/tiles/chunk_list.h"
#include "core/vectors/vector_codes.h"

typedef struct VectorRecords {
    Record *records;
    uint32_t count;
    int dimensions;
    void (*read)(const Record *record, float *values);
} VectorRecords;

/* Reorders the records, and summarises them in the coding that a trial finds quickest. */
void vector_summary_encode(Bytes *out, const VectorRecords *rows);

/* The query's values must outlive it. */
ChunkQuery *vector_summary_query(const float *values, int dimensions, VectorMetric metric);
void vector_summary_query_free(ChunkQuery *query);

#endif
