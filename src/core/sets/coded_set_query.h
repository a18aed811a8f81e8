/* A query as the codes that the code chunks of one segment (core/sets/set_codes.h) need. */
#ifndef SIMILARITY_CORE_SETS_CODED_SET_QUERY_H
#define SIMILARITY_CORE_SETS_CODED_SET_QUERY_H

#include "core/sets/set_codes.h"

typedef struct QueryBlock {
    CodeBlock codes;
    float errors[BLOCK_LANES];
    float coded_norms[BLOCK_LANES]; /* of the decoded vectors, without the part along the axis */
    float norms[BLOCK_LANES];
} QueryBlock;

typedef struct CodedSetQuery {
    uint32_t segment;
    Axis axis;
    QueryBlock *blocks; /* NULL until the query is first coded */
    bool has_sums;      /* only the matching distance can use them */
    double sum_step;    /* a lower bound of the cost of one step of the sums */
    int16_t sums[2 * MAX_SUMMED_DIMENSIONS];
} CodedSetQuery;

/* Codes the query for the chunk's segment, unless it already is. `coded` starts zeroed. */
void code_set_query(CodedSetQuery *coded, const BlockQuery *query, Stream *stream, uint32_t segment,
                    const CodeChunk *chunk);

#endif
