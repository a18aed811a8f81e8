/* The vertex labels of Weisfeiler and Lehman, as 64-bit hashes. */
#ifndef SIMILARITY_CORE_GRAPHS_NEIGHBORHOODS_H
#define SIMILARITY_CORE_GRAPHS_NEIGHBORHOODS_H

#include "core/graphs/graph_draft.h"

/* Adds a category to the hash of an element, which starts as 0. The order of the calls is free. */
uint64_t hash_with_category(uint64_t hash, const char *name, const char *word);

/* Fills `next` with a hash of each vertex's label, and of its edges' and neighbours' labels. */
void refine_labels(const GraphDraft *draft, const uint64_t *edge_labels, const uint64_t *labels,
                   uint64_t *next);

#endif
