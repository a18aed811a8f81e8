#include "core/base/radix.h"

#include "core/base/host.h"

/* Up to this many rows, an insertion sort is quicker than clearing the counts for each digit. */
#define MOST_INSERTED 32

/* These are the bits of a digit. */
#define NARROW_DIGIT 8
#define WIDE_DIGIT 11
#define LEAST_ROWS_FOR_WIDE_DIGITS 8192

static KeyedRow *insertion_sort(KeyedRow *rows, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        KeyedRow row = rows[i];
        size_t at = i;

        for (; at > 0 && rows[at - 1].key > row.key; at--)
            rows[at] = rows[at - 1];
        rows[at] = row;
    }
    return rows;
}

/* Sorts by the digit at `shift`, and meanwhile counts the digit at `next_shift`. */
ALWAYS_INLINE void sort_by_digit(const KeyedRow *rows, KeyedRow *sorted, size_t count, int bits,
                                 int shift, int next_shift, uint32_t *counts)
{
    uint32_t mask = (1U << bits) - 1;
    uint32_t places[1 << WIDE_DIGIT];

    for (uint32_t digit = 0, total = 0; digit <= mask; counts[digit++] = 0) {
        places[digit] = total;
        total += counts[digit];
    }
    for (size_t i = 0; i < count; i++) {
        KeyedRow row = rows[i];

        sorted[places[row.key >> shift & mask]++] = row;
        counts[row.key >> next_shift & mask]++;
    }
}

static int passes_for(uint64_t varying, int bits)
{
    int passes = 0;

    for (; varying; passes++)
        varying = varying >> __builtin_ctzll(varying) >> bits;
    return passes;
}

KeyedRow *radix_sort(KeyedRow *rows, KeyedRow *spare, size_t count)
{
    uint64_t varying = 0;
    uint32_t counts[1 << WIDE_DIGIT];

    if (count <= MOST_INSERTED)
        return insertion_sort(rows, count);
    for (size_t i = 0; i < count; i++)
        varying |= rows[i].key ^ rows[0].key;
    if (!varying)
        return rows;

    int shift = __builtin_ctzll(varying);
    int bits = count >= LEAST_ROWS_FOR_WIDE_DIGITS ? WIDE_DIGIT : NARROW_DIGIT;

    /* Narrower digits write to fewer cache lines at a time. */
    while (bits > NARROW_DIGIT && passes_for(varying, bits - 1) == passes_for(varying, bits))
        bits--;

    uint64_t mask = (1U << bits) - 1;

    memset(counts, 0, sizeof(uint32_t) << bits);
    for (size_t i = 0; i < count; i++)
        counts[rows[i].key >> shift & mask]++;
    while (varying) {
        KeyedRow *sorted = spare;

        varying &= ~(mask << shift);

        int next_shift = varying ? __builtin_ctzll(varying) : shift;

        sort_by_digit(rows, sorted, count, bits, shift, next_shift, counts);
        shift = next_shift;
        spare = rows;
        rows = sorted;
        host_check_interrupts();
    }
    return rows;
}

void sort_records(Record *records, uint64_t *keys, size_t count)
{
    KeyedRow *rows = host_alloc(sizeof(KeyedRow) * 2 * count);
    Record *unsorted = memcpy(host_alloc(sizeof(Record) * count), records, sizeof(Record) * count);

    for (size_t i = 0; i < count; i++)
        rows[i] = (KeyedRow){.key = keys[i], .row = i};

    const KeyedRow *sorted = radix_sort(rows, rows + count, count);

    for (size_t i = 0; i < count; i++) {
        records[i] = unsorted[sorted[i].row];
        keys[i] = sorted[i].key;
    }
    host_free(unsorted);
    host_free(rows);
}

const KeyedRow *sort_values(const double *values, int count, KeyedRow *space)
{
    for (int i = 0; i < count; i++)
        space[i] = (KeyedRow){.key = key_of_value(values[i], false), .row = i};
    return radix_sort(space, space + count, count);
}
