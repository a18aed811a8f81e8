/* A query in the basis of a segment (vector_basis.h), as the kernels take it. */
#ifndef SIMILARITY_CORE_VECTORS_CODED_QUERY_H
#define SIMILARITY_CORE_VECTORS_CODED_QUERY_H

#include "core/vectors/vector_box.h"

typedef struct QueryCoder {
    const float *values;
    VectorMetric metric;
    Axis axis;
    float *rest;
} QueryCoder;

void query_coder_init(QueryCoder *coder, const float *values, int dimensions, VectorMetric metric);
void query_coder_free(QueryCoder *coder);

/* The probes' codes follow it in memory. */
typedef struct CodedQuery {
    struct CodedQuery *next; /* for the caller's use */
    uint64_t basis_id;
    VectorCoding coding;
    VectorProbe probe;
    VectorProbe fine_probe; /* for the second stage */
    ReducedVector reduced;  /* for the boxes */
} CodedQuery;

/* Codes the query for the summary whose header is at that offset. The caller frees the result. */
CodedQuery *code_for_segment(QueryCoder *coder, Stream *stream, size_t header_at);

#endif
