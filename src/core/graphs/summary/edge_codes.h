/*
 * The part of a chunk of graphs that holds their edges as codes (core/graphs/coded_edges.h).
 * Similar edges of all its rows share a block, so under a cap a block is compared only with the
 * query's edges that are near its box.
 *
 * It is an EdgeCodes, the description of the attributes, the value of code 0 in each dimension, the
 * error of each row, a KeyTerm for each dimension, and then the EdgeBlocks.
 */
#ifndef SIMILARITY_CORE_GRAPHS_SUMMARY_EDGE_CODES_H
#define SIMILARITY_CORE_GRAPHS_SUMMARY_EDGE_CODES_H

#include "core/graphs/graph_summary.h"
#include "core/graphs/summary/edge_keys.h"

typedef struct EdgeCodes {
    uint32_t description_size; /* padded to whole words */
    uint32_t blocks;
    float step;
    uint32_t unused; /* the parts that follow are aligned to words */
} EdgeCodes;

static_assert(sizeof(EdgeCodes) == 16, "EdgeCodes is stored");

/* The size of what lies between the description and the blocks. */
static inline size_t edge_parameters_size(int dimensions, int rows)
{
    return align_up(sizeof(float) * (dimensions + rows) + sizeof(KeyTerm) * dimensions, CODE_WORD);
}

typedef struct EdgeBlock {
    KeyBox box;
    uint16_t rows[BLOCK_LANES]; /* a spare lane has the number of the chunk's rows */
    uint8_t codes[];
} EdgeBlock;

static_assert(sizeof(EdgeBlock) == 80, "EdgeBlock is stored");

/*
 * Appends the edge codes of a chunk, whose records are sorted by their number of edges, and returns
 * their offset. Returns 0 and appends nothing if codes would prune too little or take too much
 * space.
 */
size_t edge_codes_encode(Bytes *out, const Record *records, int rows);

typedef struct EdgeCodeScan EdgeCodeScan;

/* The query must outlive the scan. */
EdgeCodeScan *edge_code_scan_create(const EdgeVectorQuery *query);

/* The rows of a chunk, with a bound of each. */
typedef struct BoundedRows {
    int count;
    const GraphTotals *totals;
    double *bounds;
} BoundedRows;

/* Raises the bounds of the rows that the sink would still take, from the codes at `offset`. */
void edge_codes_raise_bounds(EdgeCodeScan *scan, Stream *stream, size_t offset, BoundedRows rows,
                             const BoundSink *sink);

#endif
