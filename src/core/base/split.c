#include "core/base/split.h"

#include "core/base/host.h"
#include "core/base/radix.h"

#define SAMPLE 48
#define KEY_BITS 16

/* Each side of a cut gets at least about 1 / MAX_IMBALANCE of the rows, which bounds the depth. */
#define MAX_IMBALANCE 16

/* Returns the sum of a sample's absolute deviations from its mean, ignoring missing values. */
static double spread(const Splitter *splitter, const Record *records, uint32_t count, int dimension)
{
    double values[SAMPLE];
    double sum = 0;
    double deviation = 0;
    int size = 0;

    /* Small parts get small samples: there are many of them, and the choice matters less there. */
    for (uint32_t i = 0; i < count; i += count / SAMPLE + 8) {
        values[size] = splitter->coordinate(splitter, &records[i], dimension);
        if (is_finite(values[size]))
            sum += values[size++];
    }
    for (int i = 0; i < size; i++)
        deviation += fabs(values[i] - sum / size);
    return deviation;
}

static int widest_dimension(const Splitter *splitter, const Record *records, uint32_t count)
{
    double widest_spread = 0;
    int widest = 0;

    for (int k = 0; k < splitter->dimensions; k++) {
        double deviation = spread(splitter, records, count, k);

        if (deviation > widest_spread) {
            widest_spread = deviation;
            widest = k;
        }
    }
    return widest;
}

/*
 * Returns where to cut the sorted keys. The ideal position leaves all parts full, but the cut moves
 * to the nearest boundary between unequal keys, so that it separates the values of a flag, for
 * example. It is then rounded to a multiple of the unit.
 */
static uint32_t choose_cut(const Splitter *splitter, const uint64_t *keys, uint32_t count)
{
    uint32_t parts = (count + splitter->most_rows - 1) / splitter->most_rows;
    uint32_t even = align_up((uint64_t) count * (parts / 2) / parts, splitter->unit);
    uint32_t margin = count / MAX_IMBALANCE + splitter->unit;

    for (uint32_t away = 0; away < count / 2; away++) {
        uint32_t sides[] = {even - away, even + away};

        for (int i = 0; i < 2; i++)
            if (sides[i] >= margin && sides[i] <= count - margin && margin < count &&
                keys[sides[i] - 1] != keys[sides[i]])
                return (sides[i] + splitter->unit / 2) / splitter->unit * splitter->unit;
    }
    return even;
}

/* Keeps only the upper bits of the keys' range, which takes the radix sort fewer passes. */
static void shorten_keys(uint64_t *keys, uint32_t count)
{
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;

    for (uint32_t i = 0; i < count; i++) {
        least = keys[i] < least ? keys[i] : least;
        most = keys[i] > most ? keys[i] : most;
    }

    int shift = max_int(bits_of(most - least) - KEY_BITS, 0);

    for (uint32_t i = 0; i < count; i++)
        keys[i] = (keys[i] - least) >> shift;
}

/* Sorts the records along their widest dimension, and returns where to cut them. */
static uint32_t halve(const Splitter *splitter, Record *records, uint64_t *keys, uint32_t count)
{
    int dimension = widest_dimension(splitter, records, count);

    for (uint32_t i = 0; i < count; i++) {
        prefetch_later_record(records, i, count);
        keys[i] = key_of_value(splitter->coordinate(splitter, &records[i], dimension), true);
    }
    shorten_keys(keys, count);
    sort_records(records, keys, count);
    return choose_cut(splitter, keys, count);
}

void split_records(const Splitter *splitter, Record *records, uint32_t count, Bytes *sizes)
{
    uint64_t *keys = host_alloc(sizeof(uint64_t) * count);
    uint32_t *waiting = host_alloc(sizeof(uint32_t) * (count / splitter->unit + 1));
    int depth = 0;

    assert(splitter->most_rows > 0 && splitter->most_rows % splitter->unit == 0);
    for (waiting[depth++] = count; depth > 0;) {
        uint32_t rows = waiting[--depth];

        if (rows <= splitter->most_rows) {
            bytes_append(sizes, &rows, sizeof(rows));
            records += rows;
        } else {
            uint32_t cut = halve(splitter, records, keys, rows);

            assert(cut > 0 && cut < rows && cut % splitter->unit == 0);
            waiting[depth++] = rows - cut;
            waiting[depth++] = cut;
        }
    }
    host_free(waiting);
    host_free(keys);
}
