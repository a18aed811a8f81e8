/*
 * Keeps a query's costs against the words of one segment (core/sets/vocabulary.h). `number` is that
 * of a block of the query. A word's costs must be stored in the order of the blocks.
 */
#ifndef SIMILARITY_CORE_SETS_VECTOR_CACHE_H
#define SIMILARITY_CORE_SETS_VECTOR_CACHE_H

#include "core/codes/cost_block.h"

typedef struct VectorCache VectorCache;

VectorCache *vector_cache_create(const VectorSet *query);

/* Forgets all words if they were of another segment. */
void vector_cache_open(VectorCache *cache, uint32_t segment);

/* Returns how many of the leading words have known costs, or how many have not. */
int vector_cache_run(const VectorCache *cache, int number, const uint16_t *words, int count,
                     bool are_known);

/* Adds the known costs of these words to the block. */
void vector_cache_get(const VectorCache *cache, int number, const uint16_t *words, int count,
                      CostBlock *block);

/* Stores the costs that were last added to the block as those of these words. */
void vector_cache_put(VectorCache *cache, int number, const uint16_t *words, int count,
                      const CostBlock *block);

#endif
