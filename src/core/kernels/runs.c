/* Unpacking a run of a sorted list, in loops that the compiler vectorises. */
#include "core/base/radix.h"
#include "core/kernels/kernels.h"

ALWAYS_INLINE void unpack(const uint8_t *restrict bytes, size_t size, int length, int row_bits,
                          uint64_t first_key, bool is_single, double *restrict values,
                          uint32_t *restrict rows)
{
    const uint8_t *end = bytes + size - size % length;
    bool is_from_previous = size % length != 0;
    int zeros = is_from_previous ? *end : 0;
    int top_shift = min_int(zeros + 8 * ((int) size / length - 2), 63);
    uint64_t keys[RUN_LENGTH];

    for (int i = 0; i < length; i++) {
        uint32_t word = bytes[2 * i] | bytes[2 * i + 1] << 8;

        keys[i] = (uint64_t) (word >> row_bits) << top_shift;
        rows[i] = word & ((1U << row_bits) - 1);
    }
    bytes += 2 * length;
    for (int shift = zeros; bytes < end; shift += 8, bytes += length)
        for (int i = 0; i < length; i++)
            keys[i] += (uint64_t) bytes[i] << shift;
    if (is_from_previous)
        for (int i = 1; i < length; i++)
            keys[i] += keys[i - 1];
    for (int i = 0; i < length; i++)
        values[i] = is_single ? value_of_key(first_key + keys[i], true)
                              : value_of_key(first_key + keys[i], false);
}

void KERNEL(unpack_run)(const uint8_t *bytes, size_t size, int length, int row_bits,
                        uint64_t first_key, bool is_single, double *values, uint32_t *rows)
{
    if (length == RUN_LENGTH)
        unpack(bytes, size, RUN_LENGTH, row_bits, first_key, is_single, values, rows);
    else
        unpack(bytes, size, length, row_bits, first_key, is_single, values, rows);
}
