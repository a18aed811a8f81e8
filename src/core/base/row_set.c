#include "core/base/row_set.h"

#include "core/base/host.h"
#include "core/base/radix.h"

#define FIRST_CAPACITY 32

void row_set_init(RowSet *set)
{
    size_t bytes = sizeof(RowWord) * FIRST_CAPACITY;

    *set = (RowSet){.slots = memset(host_alloc(bytes), 0, bytes), .capacity = FIRST_CAPACITY};
}

void row_set_free(RowSet *set)
{
    host_free(set->slots);
    *set = (RowSet){};
}

static void empty_with_capacity(RowSet *set, size_t capacity)
{
    size_t bytes = sizeof(RowWord) * capacity;

    *set =
        (RowSet){.slots = memset(host_realloc(set->slots, bytes), 0, bytes), .capacity = capacity};
}

void row_set_clear(RowSet *set)
{
    if (set->count > 0)
        empty_with_capacity(set, FIRST_CAPACITY);
}

/* The slots are reallocated, not replaced, so that they stay in the memory of their owner. */
static void grow(RowSet *set)
{
    RowSet old = *set;
    RowWord *words = host_alloc(sizeof(RowWord) * old.used);

    for (size_t at = 0, count = 0; at < old.capacity; at++)
        if (set->slots[at].members)
            words[count++] = set->slots[at];
    empty_with_capacity(set, 2 * old.capacity);
    for (size_t i = 0; i < old.used; i++)
        *row_set_slot(set, words[i].group) = words[i];
    set->used = old.used;
    set->count = old.count;
    host_free(words);
}

void row_set_add_word(RowSet *set, RowWord word)
{
    RowWord *slot = row_set_slot(set, word.group);

    assert(word.members != 0);
    set->used += slot->members == 0;
    set->count += __builtin_popcountll(word.members & ~slot->members);
    *slot = (RowWord){.group = word.group, .members = slot->members | word.members};
    if (set->used > set->capacity / 8 * 5)
        grow(set);
}

RowWord *row_set_words(const RowSet *set)
{
    KeyedRow *keys = host_alloc(sizeof(KeyedRow) * 2 * set->used);
    RowWord *words = host_alloc(sizeof(RowWord) * set->used);
    size_t count = 0;

    for (size_t at = 0; at < set->capacity; at++)
        if (set->slots[at].members)
            keys[count++] = (KeyedRow){.key = set->slots[at].group, .row = at};
    assert(count == set->used);

    const KeyedRow *sorted = radix_sort(keys, keys + count, count);

    for (size_t i = 0; i < count; i++)
        words[i] = set->slots[sorted[i].row];
    host_free(keys);
    return words;
}
