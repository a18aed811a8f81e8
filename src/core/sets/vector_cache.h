/*
 * Texts repeat their words, so sets of word vectors hold the same vectors again and again. This
 * cache keeps the costs of the coded vectors that a scan has met in one segment, and computes each
 * only once. It turns itself off for a segment whose vectors seldom repeat.
 */
#ifndef SIMILARITY_CORE_SETS_VECTOR_CACHE_H
#define SIMILARITY_CORE_SETS_VECTOR_CACHE_H

#include "core/codes/cost_block.h"

/* The most vectors that vector_cache_add() takes at once. */
#define CACHED_AT_ONCE 128

typedef struct VectorCache VectorCache;

/* Returns NULL if a cache cannot pay for such a query. */
VectorCache *vector_cache_create(const VectorSet *query);

/* Forgets all vectors if they were of another segment. Returns whether the cache is on. */
bool vector_cache_open(VectorCache *cache, uint32_t segment);

/* Like the kernel code_costs(), for block `number` of the query. */
void vector_cache_add(VectorCache *cache, const CodeBlock *query, int number, const char *vectors,
                      int count, const char *ahead, CostBlock *block);

#endif
