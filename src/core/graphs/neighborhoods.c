/* Users store these hashes in their graphs, so nothing here may ever change its result. */
#include "core/graphs/neighborhoods.h"

static uint64_t mix_text(uint64_t hash, const char *text)
{
    do
        hash = mix_bits(hash ^ (uint8_t) *text);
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
        next[edge->source] += mix_bits(mix_bits(edge_labels[i]) ^ labels[edge->target]);
        next[edge->target] +=
            mix_bits(mix_bits(edge_labels[i] + draft->directed) ^ labels[edge->source]);
    }
    for (int i = 0; i < draft->count[VERTICES]; i++)
        next[i] = mix_bits(mix_bits(labels[i]) ^ next[i]);
}
