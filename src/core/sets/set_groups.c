#include "core/sets/set_groups.h"

#include "core/base/host.h"
#include "core/base/radix.h"
#include "core/base/simd.h"
#include "core/base/split.h"

/*
 * A group holds up to about this many coordinates. A row of a code chunk takes longer to bound than
 * one of a tile, so smaller groups, of which more are skipped whole, pay there.
 */
#define TILED_GROUP_VALUES 163840
#define CODED_GROUP_VALUES 20480

/*
 * A tile puts one set in each SIMD lane, and a code chunk one query vector. A code chunk needs a
 * third of the arithmetic, but has more overhead for each set and each vector, so it pays only from
 * these sizes on.
 */
#define WIDE_DIMENSIONS 32
#define WIDE_VECTORS 4

/* A tile of larger sets would take megabytes even if it held only one. */
#define MOST_TILED_VALUES 32768

#define SAMPLE 63

/* A sort key has a set's scale in its upper bits and its size in the lower 16. */
#define SCALE_SHIFT 16

bool needs_code_chunk(int vectors, int dimensions)
{
    return (dimensions >= WIDE_DIMENSIONS && vectors >= WIDE_VECTORS) ||
           vectors * dimensions > MOST_TILED_VALUES;
}

static double median(double *values, int count)
{
    for (int i = count; i < padded(count); i++)
        values[i] = INFINITY;
    return count ? kernels.nth_smallest(values, count, (count + 1) / 2) : 0;
}

static double radius_from(const double *centre, const VectorSet *set)
{
    double radius = 0;

    for (int i = 0; i < set->count; i++)
        for (int k = 0; k < set->dimensions; k++)
            radius = max_double(fabs(set_vector(set, i)[k] - centre[k]), radius);
    return radius;
}

void find_typical_set(const Record *records, uint32_t count, SetOfRecord *set_of,
                      TypicalSet *typical)
{
    VectorSet sample[SAMPLE];
    double values[SAMPLE + 1];
    int size = 0;

    *typical = (TypicalSet){};
    for (uint32_t i = 0; i < count && size < SAMPLE; i++) {
        sample[size] = set_of(&records[i]);
        if (sample[size].count > 0) {
            size++;
            i += count / (SAMPLE + 1);
        }
    }
    for (int k = 0; size > 0 && k < sample[0].dimensions; k++) {
        for (int i = 0; i < size; i++)
            values[i] = set_vector(&sample[i], i % sample[i].count)[k];
        typical->centre[k] = median(values, size);
    }
    for (int i = 0; i < size; i++)
        values[i] = radius_from(typical->centre, &sample[i]);
    typical->radius = median(values, size);
    for (int i = 0; i < size; i++)
        values[i] = sample[i].count;
    typical->count = median(values, size);
}

/* One outlier would coarsen the step of a whole chunk, so chunks hold sets of one scale. */
static uint64_t sort_key(const VectorSet *set, const TypicalSet *typical)
{
    double radius = radius_from(typical->centre, set);
    double ratio = max_double(radius / (typical->radius > 0 ? typical->radius : 1), 0x1p-21);

    /* Each scale spans a factor of four, with the typical radius in the middle of one. */
    return (uint64_t) ((ilogb(ratio) + 21) / 2) << SCALE_SHIFT | set->count;
}

/* Counts the leading sets that have the scale of the first one and roughly its size. */
static uint32_t count_similar(const uint64_t *keys, uint32_t available)
{
    int first = (uint16_t) keys[0];
    uint32_t rows = 1;

    for (; rows < available; rows++) {
        /*
         * Every set is padded to the chunk's largest, so their sizes should be close. The first
         * tile accepts a wider range, since its lanes would otherwise stay empty.
         */
        int largest = rows < TILE_ROWS ? 2 * first + 8 : first + first / 8;

        if (keys[rows] >> SCALE_SHIFT != keys[0] >> SCALE_SHIFT || (uint16_t) keys[rows] > largest)
            break;
    }
    return rows;
}

typedef struct SetSplitter {
    Splitter splitter;
    SetOfRecord *set_of;
} SetSplitter;

static double sum_along(const Splitter *splitter, const Record *record, int dimension)
{
    VectorSet set = ((const SetSplitter *) splitter)->set_of(record);
    double sum = 0;

    for (int i = 0; i < set.count; i++)
        sum += set_vector(&set, i)[dimension];
    return sum;
}

void group_sets(Record *records, uint32_t count, SetOfRecord *set_of, int dimensions,
                const TypicalSet *typical, Bytes *sizes)
{
    uint64_t *keys = host_alloc(sizeof(uint64_t) * count);

    for (uint32_t i = 0; i < count; i++) {
        VectorSet set = set_of(&records[i]);

        keys[i] = sort_key(&set, typical);
    }
    sort_records(records, keys, count);
    for (uint32_t first = 0, rows; first < count; first += rows) {
        rows = count_similar(keys + first, count - first);

        int largest = (uint16_t) keys[first + rows - 1];
        int values = max_int(largest * dimensions, 1);
        int room = needs_code_chunk(largest, dimensions) ? CODED_GROUP_VALUES : TILED_GROUP_VALUES;
        int most_rows =
            min_int((int) align_up(max_int(room / values, 1), TILE_ROWS), MAX_GROUP_ROWS);
        SetSplitter sets = {.splitter = {.coordinate = sum_along,
                                         .dimensions = min_int(dimensions, MAX_SUMMED_DIMENSIONS),
                                         .unit = TILE_ROWS,
                                         .most_rows = most_rows},
                            .set_of = set_of};

        split_records(&sets.splitter, records + first, rows, sizes);
    }
    host_free(keys);
}
