/*
 * Reduces an edge's codes to a few keys. Each dimension belongs to one key, which adds or subtracts
 * it, so the Manhattan distance of two edges' keys is at most that of their codes. Boxes over few
 * keys rule out far more pairs than boxes over all dimensions do.
 */
#ifndef SIMILARITY_CORE_GRAPHS_SUMMARY_EDGE_KEYS_H
#define SIMILARITY_CORE_GRAPHS_SUMMARY_EDGE_KEYS_H

#include "core/graphs/coded_edges.h"

#define EDGE_KEYS 4

static_assert(MOST_EDGE_DIMENSIONS * UINT8_MAX <= UINT16_MAX, "distances of keys have 16 bits");

/* How a dimension counts. */
typedef struct KeyTerm {
    uint8_t key;
    uint8_t flip; /* 0 to add the code, or all bits to subtract it from the largest */
} KeyTerm;

static_assert(sizeof(KeyTerm) == 2, "KeyTerm is stored");

typedef struct EdgeKeys {
    uint16_t values[EDGE_KEYS];
} EdgeKeys;

typedef struct KeyBox {
    EdgeKeys least;
    EdgeKeys most;
} KeyBox;

/* The keys of a batch of edges, with the even edges in one row and the odd ones in the other. */
typedef struct KeyBatch {
    uint16_t values[2][EDGE_KEYS][EDGE_BATCH / 2];
} KeyBatch;

/* Puts correlated dimensions into the same key, going by a sample of the edges. */
void choose_key_terms(const uint8_t *codes, int edges, int dimensions, KeyTerm *terms);

static inline EdgeKeys edge_keys(const KeyTerm *terms, int dimensions, const uint8_t *codes)
{
    EdgeKeys keys = {};

    for (int k = 0; k < dimensions; k++)
        keys.values[terms[k].key % EDGE_KEYS] += codes[k] ^ terms[k].flip;
    return keys;
}

#endif
