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

typedef struct BasisChoice {
    const VectorBasis *earlier; /* of another segment of the index, or NULL */
    uint64_t new_id;            /* that no other basis has */
    bool is_urgent;             /* an insert is waiting, so a trial ends early */
} BasisChoice;

/*
 * Reorders the records and summarises them, in the earlier basis or else in the coding that a trial
 * finds quickest.
 */
void vector_summary_encode(Bytes *out, const VectorRecords *rows, BasisChoice choice);

/* The query's values must outlive it. */
ChunkQuery *vector_summary_query(const float *values, int dimensions, VectorMetric metric);
void vector_summary_query_free(ChunkQuery *query);

#endif
