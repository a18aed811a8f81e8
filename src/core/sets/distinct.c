#include "core/sets/distinct.h"

#define SLOT_BITS 9

/* So many leading coordinates tell most vectors apart. */
#define HASHED_DIMENSIONS 4

static size_t slot_of(const PackedFloat *vector, int dimensions)
{
    uint64_t hash = 0;

    for (int k = 0; k < min_int(dimensions, HASHED_DIMENSIONS); k++)
        hash = 31 * hash + bits_of_float(vector[k]);
    return mix_bits(hash) >> (64 - SLOT_BITS);
}

int distinct_vectors(const VectorSet *set, float *values, int *copies)
{
    size_t size = sizeof(float) * set->dimensions;
    /* A slot holds the number of a kept vector plus 1. On a collision the newer vector takes it. */
    uint16_t slots[1 << SLOT_BITS] = {};
    int count = 0;

    for (int i = 0; i < set->count; i++) {
        const PackedFloat *vector = set_vector(set, i);
        uint16_t *slot = &slots[slot_of(vector, set->dimensions)];

        if (*slot == 0 || memcmp((char *) values + size * (*slot - 1), vector, size) != 0) {
            memcpy((char *) values + size * count, vector, size);
            copies[count] = 0;
            *slot = ++count;
        }
        copies[*slot - 1]++;
    }
    return count;
}
