/*
 * A binary heap over an array. The functions are inlined with the element's size and comparison,
 * so each use compiles to code for its own type.
 */
#ifndef SIMILARITY_CORE_BASE_HEAP_H
#define SIMILARITY_CORE_BASE_HEAP_H

#include "core/base/common.h"

/* Whether a belongs nearer to the top than b. */
typedef bool HeapOrder(const void *a, const void *b);

/* Puts `item`, which lies outside the heap, at position `hole` or below it. */
ALWAYS_INLINE void heap_sift_down(void *heap, size_t count, size_t size, HeapOrder *is_above,
                                  size_t hole, const void *item)
{
    char *items = heap;

    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && is_above(items + (child + 1) * size, items + child * size);
        if (!is_above(items + child * size, item))
            break;
        memcpy(items + hole * size, items + child * size, size);
    }
    memcpy(items + hole * size, item, size);
}

/* Puts `item`, which lies outside the heap, at position `hole` or above it. */
ALWAYS_INLINE void heap_sift_up(void *heap, size_t size, HeapOrder *is_above, size_t hole,
                                const void *item)
{
    char *items = heap;

    for (; hole > 0 && is_above(item, items + (hole - 1) / 2 * size); hole = (hole - 1) / 2)
        memcpy(items + hole * size, items + (hole - 1) / 2 * size, size);
    memcpy(items + hole * size, item, size);
}

#endif
