/*
 * The summary of a segment of graphs: for each chunk, an inverted list of the rows that have each
 * feature (summary/features.h). A search reads only the lists of the query's own features, so it
 * does not matter how many categories there are. Rows are sorted by their number of edges.
 *
 * A chunk is a FeatureChunk, a GraphTotals for each row, the hash of every FENCE_INTERVAL-th entry,
 * the ListEntries by ascending hash with one more to end them, and then the lists. A list is either
 * Postings or, if that would not be much shorter, a float for every row. Graphs with many
 * numbers also have codes for their edges, which come last.
 */
#ifndef SIMILARITY_CORE_GRAPHS_GRAPH_SUMMARY_H
#define SIMILARITY_CORE_GRAPHS_GRAPH_SUMMARY_H

#include "core/base/record.h"
#include "core/elements/element_measure.h"
#include "core/graphs/graph_elements.h"
#include "core/tiles/chunk_list.h"

#define MAX_GRAPH_CHUNK_ROWS 1024
#define FENCE_INTERVAL 32

typedef struct FeatureChunk {
    uint16_t rows;
    uint16_t is_whole; /* no graph has a number, so their edge matching distances are integers */
    uint32_t features;
    uint64_t codes_at; /* the offset of its edge codes (summary/edge_codes.h), or 0 */
} FeatureChunk;

static_assert(sizeof(FeatureChunk) == 16, "FeatureChunk is stored");

typedef struct GraphTotals {
    uint32_t edges;
    float features; /* the sum of their values */
} GraphTotals;

static_assert(sizeof(GraphTotals) == 8, "GraphTotals is stored");

typedef struct ListEntry {
    uint32_t hash;
    uint32_t list_at; /* the next entry's tells where the list ends */
} ListEntry;

static_assert(sizeof(ListEntry) == 8, "ListEntry is stored");

typedef struct Posting {
    uint32_t row;
    float value;
} Posting;

static_assert(sizeof(Posting) == 8, "Posting is stored");

static inline size_t fence_count(const FeatureChunk *chunk)
{
    return (chunk->features + FENCE_INTERVAL - 1) / FENCE_INTERVAL;
}

/* These two give offsets from the start of the chunk. */
static inline size_t fences_offset(const FeatureChunk *chunk)
{
    return sizeof(FeatureChunk) + sizeof(GraphTotals) * chunk->rows;
}

static inline size_t entries_offset(const FeatureChunk *chunk)
{
    return fences_offset(chunk) + sizeof(uint32_t) * fence_count(chunk);
}

/*
 * Writes the summary and reorders the records, each of which is a stored graph up to its content's
 * end. Returns how many it covers: it stops after the chunk that brings it to `most_bytes`.
 */
uint32_t graph_summary_encode(Bytes *out, Record *records, uint32_t count, size_t most_bytes);

/* The measure is NULL for the edge matching distance. */
ChunkQuery *graph_summary_query(const GraphQuery *prepared);

#endif
