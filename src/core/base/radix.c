#include "core/base/radix.h"

#include "core/base/host.h"

/* Up to this many rows, an insertion sort is quicker than clearing the counts for each digit. */
#define MOST_INSERTED 32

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

KeyedRow *radix_sort(KeyedRow *rows, KeyedRow *spare, size_t count)
{
    uint64_t varying = 0;

    if (count <= MOST_INSERTED)
        return insertion_sort(rows, count);
    for (size_t i = 0; i < count; i++)
        varying |= rows[i].key ^ rows[0].key;
    while (varying) {
        int shift = __builtin_ctzll(varying);
        uint32_t next[257] = {};
        KeyedRow *sorted = spare;

        for (size_t i = 0; i < count; i++)
            next[(uint8_t) (rows[i].key >> shift) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++)
            sorted[next[(uint8_t) (rows[i].key >> shift)]++] = rows[i];
        spare = rows;
        rows = sorted;
        varying &= ~((uint64_t) 0xff << shift);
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
