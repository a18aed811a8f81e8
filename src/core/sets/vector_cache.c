#include "core/sets/vector_cache.h"

#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/sets/vocabulary.h"

#define CACHE_BYTES (2 << 20)
#define COSTS_SIZE (sizeof(float) * BLOCK_LANES)

struct VectorCache {
    int capacity; /* later words are not kept */
    uint32_t segment;
    float *costs;            /* [block][word][lane] */
    uint16_t known_blocks[]; /* by word */
};

VectorCache *vector_cache_create(const VectorSet *query)
{
    size_t word_size = COSTS_SIZE * query_blocks(query->count);
    int capacity = min_int((int) (CACHE_BYTES / word_size), MOST_WORDS);
    VectorCache *cache =
        host_alloc(sizeof(VectorCache) + CACHE_LINE + (sizeof(uint16_t) + word_size) * capacity);

    cache->capacity = capacity;
    cache->segment = UINT32_MAX;
    cache->costs = (float *) align_up((uintptr_t) (cache->known_blocks + capacity), CACHE_LINE);
    return cache;
}

void vector_cache_open(VectorCache *cache, uint32_t segment)
{
    if (cache->segment != segment)
        memset(cache->known_blocks, 0, sizeof(uint16_t) * cache->capacity);
    cache->segment = segment;
}

static float *block_costs(const VectorCache *cache, int number)
{
    return cache->costs + (size_t) number * cache->capacity * BLOCK_LANES;
}

int vector_cache_run(const VectorCache *cache, int number, const uint16_t *words, int count,
                     bool are_known)
{
    int run = 0;

    while (run < count &&
           (words[run] < cache->capacity && cache->known_blocks[words[run]] > number) == are_known)
        run++;
    return run;
}

void vector_cache_get(const VectorCache *cache, int number, const uint16_t *words, int count,
                      CostBlock *block)
{
    kernels.copy_costs(block_costs(cache, number), words, count, block);
}

void vector_cache_put(VectorCache *cache, int number, const uint16_t *words, int count,
                      const CostBlock *block)
{
    const float *costs = block->costs + (size_t) (block->vectors - count) * BLOCK_LANES;

    for (int i = 0; i < count; i++, costs += BLOCK_LANES) {
        if (words[i] >= cache->capacity)
            continue;
        assert(cache->known_blocks[words[i]] >= number);
        memcpy(block_costs(cache, number) + (size_t) words[i] * BLOCK_LANES, costs, COSTS_SIZE);
        cache->known_blocks[words[i]] = number + 1;
    }
}
