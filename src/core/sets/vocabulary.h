/*
 * Texts repeat their words, so sets of word vectors hold the same vectors again and again. The
 * writer of a segment numbers the distinct ones, so that a scan computes the costs of each only
 * once (core/sets/vector_cache.h).
 */
#ifndef SIMILARITY_CORE_SETS_VOCABULARY_H
#define SIMILARITY_CORE_SETS_VOCABULARY_H

#include "core/base/bytes.h"

/* Frequent words come early, so little is lost by numbering only the first ones. */
#define MOST_WORDS 16384

/* The number of every vector that came too late to get its own. */
#define NO_WORD MOST_WORDS

typedef struct Vocabulary Vocabulary;

/* It is freed by host_free(). */
Vocabulary *vocabulary_create(void);

/*
 * Finds the number of the coded vector at offset `at`, and returns whether it has been seen before.
 * If not, it must stay at that offset.
 */
bool vocabulary_enter(Vocabulary *vocabulary, const Bytes *summary, size_t at, size_t size,
                      uint16_t *word);

#endif
