/*
 * A set of row ids. It is a hash table of 64-bit words, so rows with neighbouring ids, such as
 * those of one table page, take a few bits each.
 */
#ifndef SIMILARITY_CORE_BASE_ROW_SET_H
#define SIMILARITY_CORE_BASE_ROW_SET_H

#include "core/base/common.h"

/* The members from 64 * `group` to 64 * `group` + 63. A slot without members is free. */
typedef struct RowWord {
    uint64_t group;
    uint64_t members;
} RowWord;

typedef struct RowSet {
    RowWord *slots;
    size_t capacity; /* a power of two */
    size_t used;
    int64_t count;
} RowSet;

/* The set stays in the current memory context, even if it grows while another is current. */
void row_set_init(RowSet *set);
void row_set_free(RowSet *set);
void row_set_clear(RowSet *set);

void row_set_add_word(RowSet *set, RowWord word);

static inline void row_set_add(RowSet *set, uint64_t id)
{
    row_set_add_word(set, (RowWord) {.group = id / 64, .members = (uint64_t) 1 << id % 64});
}

/* The slot that holds the group, or the free one where it would go. */
static inline RowWord *row_set_slot(const RowSet *set, uint64_t group)
{
    size_t at = (group * 0x9E3779B97F4A7C15) >> (64 - __builtin_ctzll(set->capacity));

    /* Either test alone is unpredictable, but both rarely hold, so they share one branch. */
    while ((set->slots[at].members != 0) & (set->slots[at].group != group))
        at = (at + 1) & (set->capacity - 1);
    return &set->slots[at];
}

static inline bool row_set_has(const RowSet *set, uint64_t id)
{
    return set->count > 0 && (row_set_slot(set, id / 64)->members >> id % 64 & 1);
}

/* Returns the set's `used` words by ascending id, in the host's memory. */
RowWord *row_set_words(const RowSet *set);

/* Removes the least id from a word that has members, and returns it. */
static inline uint64_t row_word_take(RowWord *word)
{
    uint64_t id = word->group * 64 + __builtin_ctzll(word->members);

    word->members &= word->members - 1;
    return id;
}

#endif
