#include "core/set_summary.h"

#include "core/host.h"
#include "core/radix.h"
#include "core/simd.h"

#define MAX_CHUNK_ROWS 2048
#define CHUNK_VALUES 81920

/* A tile of larger sets would be megabytes, even for one set. They are bounded from their records.
 */
#define MAX_SET_VALUES 32768

#define SAMPLE 63

/* A sort key is a set's scale, then its size. */
#define SCALE_SHIFT 16
#define UNCOVERED ((uint64_t) 1 << 32)

static double median(double *values, int count)
{
    for (int i = count; i < padded(count); i++)
        values[i] = INFINITY;
    return count ? kernels.nth_smallest(values, count, (count + 1) / 2) : 0;
}

static double reach_from(const double *centre, const VectorSet *set)
{
    double reach = 0;

    for (int i = 0; i < set->count; i++)
        for (int k = 0; k < set->dimensions; k++)
            reach = max_double(fabs(set_vector(set, i)[k] - centre[k]), reach);
    return reach;
}

/* Finds the centre of a sample of the sets, and returns how far from it a typical one reaches. */
static double find_centre(const Record *records, uint32_t count, SetOfRecord *set_of,
                          double *centre)
{
    VectorSet sample[SAMPLE];
    double values[SAMPLE + 1];
    int size = 0;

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
        centre[k] = median(values, size);
    }
    for (int i = 0; i < size; i++)
        values[i] = reach_from(centre, &sample[i]);
    return median(values, size);
}

/* One outlier would coarsen the step of a whole chunk, so chunks hold sets of one scale. */
static uint64_t sort_key(const VectorSet *set, const double *centre, double typical_reach)
{
    if ((size_t) set->count * set->dimensions > MAX_SET_VALUES)
        return UNCOVERED;

    double reach = reach_from(centre, set);
    double ratio = max_double(reach / (typical_reach > 0 ? typical_reach : 1), 0x1p-21);

    /* Scales are a factor of four wide, and the typical one is in the middle of its own. */
    return (uint64_t) ((ilogb(ratio) + 21) / 2) << SCALE_SHIFT | set->count;
}

static int chunk_length(const uint64_t *keys, uint32_t available, int dimensions)
{
    int first = (uint16_t) keys[0];
    int rows = 1;

    for (; (uint32_t) rows < available && rows < MAX_CHUNK_ROWS; rows++) {
        int size = (uint16_t) keys[rows];
        /* Every set is padded to the largest; but so would a tile's empty lanes be. */
        int largest = rows < TILE_ROWS ? 2 * first + 8 : first + first / 8;

        if (keys[rows] >> SCALE_SHIFT != keys[0] >> SCALE_SHIFT || size > largest ||
            (rows % TILE_ROWS == 0 && (size_t) rows * size * dimensions >= CHUNK_VALUES))
            break;
    }
    return rows;
}

uint32_t set_summary_encode(Bytes *out, Record *records, uint32_t count, SetOfRecord *set_of)
{
    uint64_t *keys = host_alloc(sizeof(uint64_t) * count);
    double centre[MAX_DIMENSIONS] = {0};
    double typical_reach = find_centre(records, count, set_of, centre);
    int dimensions = 0;
    uint32_t covered = 0;
    Bytes values = {0};

    for (uint32_t i = 0; i < count; i++) {
        VectorSet set = set_of(&records[i]);

        keys[i] = sort_key(&set, centre, typical_reach);
        covered += keys[i] != UNCOVERED;
        dimensions = max_int(dimensions, set.dimensions);
    }
    sort_records(records, keys, count);

    for (uint32_t first = 0, rows; first < covered; first += rows) {
        int sizes[MAX_CHUNK_ROWS];

        rows = chunk_length(keys + first, covered - first, dimensions);
        values.size = 0;
        for (uint32_t i = 0; i < rows; i++) {
            VectorSet set = set_of(&records[first + i]);
            size_t length = (size_t) set.count * dimensions;
            double *wide = bytes_extend(&values, sizeof(double) * length);

            sizes[i] = set.count;
            for (size_t k = 0; k < length; k++)
                wide[k] = set.values[k];
        }
        tile_chunk_encode(out, (const double *) values.data, sizes, (int) rows, dimensions);
    }
    bytes_free(&values);
    host_free(keys);
    return covered;
}

void set_summary_query(TileQuery *query, const SetQuery *set, int dimensions)
{
    size_t length = (size_t) set->set.count * set->set.dimensions;
    double *values = host_alloc(sizeof(double) * length);

    for (size_t i = 0; i < length; i++)
        values[i] = set->set.values[i];
    tile_query_init(query, set->ground, set->set.count, max_int(dimensions, set->set.dimensions),
                    values, set->norms);
}

void set_summary_oriented_query(TileQuery *queries, const OrientedQuery *set)
{
    const VectorSet *folded = &set->folded.set;
    size_t length = (size_t) folded->count * COVER_DIMENSIONS;

    for (int permutation = 0; permutation < PERMUTATIONS; permutation++) {
        double *values = host_alloc(sizeof(double) * length);

        for (size_t i = 0; i < length; i++)
            values[i] = folded->values[i - i % 3 + axis_orders[permutation][i % 3]];
        tile_query_init(&queries[permutation], GROUND_L2, folded->count, COVER_DIMENSIONS, values,
                        set->folded.norms);
    }
    queries->variants = PERMUTATIONS;
}

void set_summary_scan(TileQuery *query, Stream *stream, uint32_t rows, BoundSink *sink)
{
    size_t offset = 0;

    for (uint32_t row = 0; row < rows && sink->limit >= 0;)
        tile_chunk_scan(query, stream, &offset, &row, sink);
}
