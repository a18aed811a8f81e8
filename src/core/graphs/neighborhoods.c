/* Users store these hashes in their graphs, so nothing here may ever change its result. */
#include "core/graphs/neighborhoods.h"

/* The finaliser of SplitMix64. Sums of its results hash multisets, whatever their order. */
static uint64_t mix(uint64_t bits)
{
    bits += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

static uint64_t mix_text(uint64_t hash, const char *text)
{
    do
        hash = mix(hash ^ (uint8_t) *text);
    while (*text++);
    return hash;
}

uint64_t hash_with_category(uint64_t hash, const char *name, const char *word)
{
    return hash + mix_text(mix_text(0, name), word);
}

void refine_labels(const GraphDraft *draft, const uint64_t *edge_labels, const uint64_t *labels,
                   uint64_t *next)
{
    memset(next, 0, sizeof(uint64_t) * draft->count[VERTICES]);
    for (int i = 0; i < draft->count[EDGES]; i++) {
        const DraftElement *edge = &draft->elements[EDGES][i];

        /* In a directed graph, an edge that arrives is not one that leaves. */
        next[edge->source] += mix(mix(edge_labels[i]) ^ labels[edge->target]);
        next[edge->target] += mix(mix(edge_labels[i] + draft->directed) ^ labels[edge->source]);
    }
    for (int i = 0; i < draft->count[VERTICES]; i++)
        next[i] = mix(mix(labels[i]) ^ next[i]);
}
