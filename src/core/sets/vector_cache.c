#include "core/sets/vector_cache.h"

#include "core/base/host.h"
#include "core/base/simd.h"

/* The costs of a shorter vector are computed about as quickly as they are looked up. */
#define LEAST_DIMENSIONS 96

#define CACHE_BYTES (2 << 20)
#define MOST_ENTRIES 4096
#define MOST_BLOCKS 16
#define SLOT_BITS 14

/* A segment is judged after so many lookups, of which 1 / LEAST_HIT_SHARE must have been hits. */
#define TRIAL_LOOKUPS 256
#define LEAST_HIT_SHARE 8

struct VectorCache {
    size_t size; /* of a vector */
    int capacity;
    int count;
    uint32_t segment;
    int64_t lookups;
    int64_t hits;
    int computed[MOST_BLOCKS]; /* the leading entries whose costs against each block are known */
    float *costs;              /* [block][entry][lane] */
    char *vectors;
    uint16_t slots[1 << SLOT_BITS]; /* an entry's number plus 1; a collision replaces it */
};

static void forget_entries(VectorCache *cache)
{
    cache->count = 0;
    memset(cache->computed, 0, sizeof(cache->computed));
    memset(cache->slots, 0, sizeof(cache->slots));
}

VectorCache *vector_cache_create(const VectorSet *query)
{
    size_t blocks = query_blocks(query->count);
    size_t size = coded_vector_size(query->dimensions);
    size_t costs_size = sizeof(float) * BLOCK_LANES * blocks;
    size_t capacity = min_int((int) (CACHE_BYTES / (size + costs_size)), MOST_ENTRIES);

    if (query->dimensions < LEAST_DIMENSIONS || blocks > MOST_BLOCKS)
        return NULL;
    assert(capacity >= CACHED_AT_ONCE);

    VectorCache *cache =
        host_alloc(sizeof(VectorCache) + CACHE_LINE + (size + costs_size) * capacity);

    cache->size = size;
    cache->capacity = (int) capacity;
    cache->segment = UINT32_MAX;
    cache->costs = (float *) align_up((uintptr_t) (cache + 1), CACHE_LINE);
    cache->vectors = (char *) cache->costs + costs_size * capacity;
    return cache;
}

bool vector_cache_open(VectorCache *cache, uint32_t segment)
{
    if (cache->segment != segment) {
        cache->segment = segment;
        cache->lookups = cache->hits = 0;
        forget_entries(cache);
    }
    return cache->lookups < TRIAL_LOOKUPS || cache->hits * LEAST_HIT_SHARE >= cache->lookups;
}

/* A vector's first two floats depend on all its values, so they serve as its hash. */
static int find_or_add(VectorCache *cache, const char *vector)
{
    uint64_t floats;

    memcpy(&floats, vector, sizeof(floats));

    uint16_t *slot = &cache->slots[mix_bits(floats) >> (64 - SLOT_BITS)];

    if (*slot == 0 ||
        memcmp(cache->vectors + cache->size * (*slot - 1), vector, cache->size) != 0) {
        memcpy(cache->vectors + cache->size * cache->count, vector, cache->size);
        *slot = (uint16_t) ++cache->count;
    }
    return *slot - 1;
}

void vector_cache_add(VectorCache *cache, const CodeBlock *query, int number, const char *vectors,
                      int count, const char *ahead, CostBlock *block)
{
    float *costs = cache->costs + (size_t) number * cache->capacity * BLOCK_LANES;
    int entries[CACHED_AT_ONCE];

    assert(count <= CACHED_AT_ONCE);
    if (cache->count + count > cache->capacity)
        forget_entries(cache);

    int known = cache->count;

    for (int i = 0; i < count; i++) {
        ahead = prefetch_on(ahead, cache->size);
        entries[i] = find_or_add(cache, vectors + cache->size * i);
    }
    /* Later blocks find all of a row's vectors, which says nothing about the segment. */
    if (number == 0) {
        cache->lookups += count;
        cache->hits += count - (cache->count - known);
    }

    CostBlock unknown = {.ground = block->ground, .costs = costs};

    cost_block_begin(&unknown, block->lanes);
    unknown.vectors = cache->computed[number];
    kernels.code_costs(query, cache->vectors + cache->size * unknown.vectors,
                       cache->count - unknown.vectors, NULL, &unknown);
    cache->computed[number] = cache->count;
    kernels.copy_costs(costs, entries, count, block);
}
