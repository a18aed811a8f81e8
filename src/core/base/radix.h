/* A stable radix sort by unsigned keys, which is several times as fast as a comparison sort. */
#ifndef SIMILARITY_CORE_BASE_RADIX_H
#define SIMILARITY_CORE_BASE_RADIX_H

#include "core/base/record.h"

typedef struct KeyedRow {
    uint64_t key;
    uint32_t row;
} __attribute__((packed)) KeyedRow;

/*
 * Maps a number to a key that sorts as the number does; -0 and 0 get the same key. With `is_single`
 * the number is rounded to a float, and the key has 32 bits.
 */
static inline uint64_t key_of_value(double value, bool is_single)
{
    uint32_t single_bits = bits_of_float((float) value + 0.0F);
    uint64_t bits;

    value += 0.0;
    memcpy(&bits, &value, sizeof(value));
    if (is_single)
        return single_bits ^ ((uint32_t) ((int32_t) single_bits >> 31) | 1U << 31);
    return bits ^ ((uint64_t) ((int64_t) bits >> 63) | 1ULL << 63);
}

/* The inverse of key_of_value(). */
static inline double value_of_key(uint64_t key, bool is_single)
{
    uint32_t single_bits = (uint32_t) key ^ ((uint32_t) (~(int32_t) key >> 31) | 1U << 31);
    uint64_t bits = key ^ ((uint64_t) (~(int64_t) key >> 63) | 1ULL << 63);
    float single;
    double value;

    memcpy(&single, &single_bits, sizeof(single));
    memcpy(&value, &bits, sizeof(value));
    return is_single ? single : value;
}

/* `spare` is as long as `rows`. Returns whichever of the two holds the result. */
KeyedRow *radix_sort(KeyedRow *rows, KeyedRow *spare, size_t count);

/* Returns the values' keys and positions in ascending order. `space` has room for twice as many. */
const KeyedRow *sort_values(const double *values, int count, KeyedRow *space);

/* Sorts the records and their keys together, where keys[i] belongs to records[i]. */
void sort_records(Record *records, uint64_t *keys, size_t count);

#endif
