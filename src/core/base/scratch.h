/* Working memory for one computation: on the stack while it is small, and freed all at once. */
#ifndef SIMILARITY_CORE_BASE_SCRATCH_H
#define SIMILARITY_CORE_BASE_SCRATCH_H

#include "core/base/common.h"

#define SCRATCH_LOCAL_BYTES 32768

typedef struct Scratch {
    char *next;
    size_t left;
    struct ScratchChunk *chunks;
    char local[SCRATCH_LOCAL_BYTES];
} Scratch;

void scratch_grow(Scratch *scratch, size_t size);
void scratch_free_chunks(Scratch *scratch);

static inline void scratch_init(Scratch *scratch)
{
    scratch->next = scratch->local + (-(uintptr_t) scratch->local & (CACHE_LINE - 1));
    scratch->left = sizeof(scratch->local) - CACHE_LINE;
    scratch->chunks = NULL;
}

static inline void scratch_release(Scratch *scratch)
{
    if (scratch->chunks)
        scratch_free_chunks(scratch);
}

static inline void *scratch_alloc(Scratch *scratch, size_t size)
{
    size = (size + CACHE_LINE - 1) & -(size_t) CACHE_LINE;
    if (__builtin_expect(size > scratch->left, 0))
        scratch_grow(scratch, size);
    void *memory = scratch->next;
    scratch->next += size;
    scratch->left -= size;
    return memory;
}

static inline void *scratch_alloc_zeros(Scratch *scratch, size_t size)
{
    return memset(scratch_alloc(scratch, size), 0, size);
}

#define SCRATCH_ARRAY(scratch, type, count)                                                        \
    ((type *) scratch_alloc(scratch, sizeof(type) * (count)))
#define SCRATCH_ZEROS(scratch, type, count)                                                        \
    ((type *) scratch_alloc_zeros(scratch, sizeof(type) * (count)))

#endif
