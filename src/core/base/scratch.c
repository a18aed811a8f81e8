#include "core/base/scratch.h"

#include "core/base/host.h"

#define MIN_CHUNK_BYTES ((size_t) 128 * 1024)

struct ScratchChunk {
    struct ScratchChunk *previous;
};

void scratch_grow(Scratch *scratch, size_t size)
{
    /* The spare room serves the small arrays that follow a large one. */
    size_t usable = size + MIN_CHUNK_BYTES;
    struct ScratchChunk *chunk = host_alloc(sizeof(*chunk) + CACHE_LINE + usable);
    char *start = (char *) (chunk + 1);

    chunk->previous = scratch->chunks;
    scratch->chunks = chunk;
    scratch->next = start + (-(uintptr_t) start & (CACHE_LINE - 1));
    scratch->left = usable;
}

void scratch_free_chunks(Scratch *scratch)
{
    while (scratch->chunks) {
        struct ScratchChunk *chunk = scratch->chunks;

        scratch->chunks = chunk->previous;
        host_free(chunk);
    }
}
