#include "core/sets/set_summary.h"

#include "core/base/host.h"

/*
 * The statistics of a set in the chunk list are its distance from the empty set under each ground
 * distance, then the sum of its vectors in each dimension.
 */
#define MAX_STATISTICS (GROUNDS + MAX_SUMMED_DIMENSIONS)

static int statistic_count(int dimensions)
{
    return GROUNDS + min_int(dimensions, MAX_SUMMED_DIMENSIONS);
}

static void set_statistics(const VectorSet *set, int dimensions, double *statistics)
{
    double sums[MAX_DIMENSIONS];

    statistics[GROUND_L1] = set_sums(set, dimensions, sums);
    statistics[GROUND_L2] = 0;
    for (int i = 0; i < set->count; i++) {
        double squares = 0;

        for (int k = 0; k < dimensions; k++)
            squares += (double) set_vector(set, i)[k] * set_vector(set, i)[k];
        statistics[GROUND_L2] += sqrt(squares);
    }
    memcpy(statistics + GROUNDS, sums, sizeof(double) * (statistic_count(dimensions) - GROUNDS));
}

static void widen(const VectorSet *set, double *values)
{
    for (size_t i = 0; i < (size_t) set->count * set->dimensions; i++)
        values[i] = set->values[i];
}

uint32_t set_summary_encode(Bytes *out, Record *records, uint32_t count, SetOfRecord *set_of,
                            size_t most_bytes)
{
    int dimensions = 0;
    uint32_t first = 0;
    uint32_t chunk = 0;
    Bytes groups = {0};
    Bytes values = {0};

    for (uint32_t i = 0; i < count && dimensions == 0; i++)
        dimensions = set_of(&records[i]).dimensions;
    group_sets(records, count, set_of, dimensions, &groups);
    chunk_list_begin(out, groups.size / sizeof(uint32_t), statistic_count(dimensions));

    for (; chunk < groups.size / sizeof(uint32_t) && (chunk == 0 || out->size < most_bytes);
         chunk++) {
        uint32_t rows = ((const uint32_t *) groups.data)[chunk];
        Span *spans = chunk_list_enter(out, chunk, first);
        int sizes[MAX_GROUP_ROWS];

        values.size = 0;
        for (uint32_t i = 0; i < rows; i++) {
            VectorSet set = set_of(&records[first + i]);
            double statistics[MAX_STATISTICS];

            sizes[i] = set.count;
            widen(&set, bytes_extend(&values, sizeof(double) * set.count * dimensions));
            set_statistics(&set, dimensions, statistics);
            for (int k = 0; k < statistic_count(dimensions); k++)
                span_include(&spans[k], statistics[k]);
        }
        tile_chunk_encode(out, (const double *) values.data, sizes, (int) rows, dimensions);
        first += rows;
    }
    chunk_list_end(out, chunk);
    bytes_free(&values);
    bytes_free(&groups);
    return first;
}

typedef struct SummaryQuery {
    ChunkQuery chunks;
    double statistics[MAX_STATISTICS];
    TileQuery tiles[PERMUTATIONS];
} SummaryQuery;

/*
 * Returns the larger of two bounds, rounded down: `of_sums`, which is the centroid filter, and the
 * bound from the triangle inequality through the empty set.
 */
static double larger_bound(const SummaryQuery *query, const Span *spans, double of_sums)
{
    Ground ground = query->tiles->ground;

    return round_down(max_double(span_gap(&spans[ground], query->statistics[ground]), of_sums),
                      spans[GROUND_L1].most + query->statistics[GROUND_L1],
                      4.0 * (MAX_ELEMENTS + MAX_DIMENSIONS));
}

static double chunk_bound(const ChunkQuery *chunks, const Span *spans, int statistics)
{
    const SummaryQuery *query = (const SummaryQuery *) chunks;
    bool is_squared = query->tiles->ground == GROUND_L2;
    double total = 0;

    for (int k = GROUNDS; k < statistics; k++) {
        double gap = span_gap(&spans[k], query->statistics[k]);

        total += is_squared ? gap * gap : gap;
    }
    return larger_bound(query, spans, is_squared ? sqrt(total) : total);
}

static double oriented_chunk_bound(const ChunkQuery *chunks, const Span *spans, int statistics)
{
    const SummaryQuery *query = (const SummaryQuery *) chunks;
    const double *sums = query->statistics + GROUNDS;
    double least = INFINITY;

    if (statistics < statistic_count(COVER_DIMENSIONS))
        return larger_bound(query, spans, 0);
    for (int permutation = 0; permutation < PERMUTATIONS; permutation++) {
        double total = 0;

        for (int k = 0; k < 3; k++) {
            int axis = axis_orders[permutation][k];
            double centres = min_double(span_gap(&spans[GROUNDS + k], sums[axis]),
                                        span_gap(&spans[GROUNDS + k], -sums[axis]));
            double extents = span_gap(&spans[GROUNDS + 3 + k], sums[3 + axis]);

            total += centres * centres + extents * extents;
        }
        least = min_double(least, total);
    }
    return larger_bound(query, spans, sqrt(least));
}

static void scan_chunk(ChunkQuery *chunks, Stream *stream, size_t offset, uint32_t first_row,
                       BoundSink *sink)
{
    tile_chunk_scan(((SummaryQuery *) chunks)->tiles, stream, offset, first_row, sink);
}

ChunkQuery *set_summary_query(const SetQuery *set, int dimensions)
{
    SummaryQuery *query = host_alloc(sizeof(SummaryQuery));
    double *values = host_alloc(sizeof(double) * set->set.count * set->set.dimensions);

    dimensions = max_int(dimensions, set->set.dimensions);
    query->chunks = (ChunkQuery){.bound = chunk_bound, .scan = scan_chunk};
    set_statistics(&set->set, dimensions, query->statistics);
    widen(&set->set, values);
    tile_query_init(query->tiles, set->ground, set->set.count, dimensions, values, set->norms);
    return &query->chunks;
}

ChunkQuery *set_summary_oriented_query(const OrientedQuery *set)
{
    SummaryQuery *query = host_alloc(sizeof(SummaryQuery));
    const VectorSet *folded = &set->folded.set;
    size_t length = (size_t) folded->count * COVER_DIMENSIONS;

    query->chunks = (ChunkQuery){.bound = oriented_chunk_bound, .scan = scan_chunk};
    set_statistics(&set->plain.set, COVER_DIMENSIONS, query->statistics);
    for (int permutation = 0; permutation < PERMUTATIONS; permutation++) {
        double *values = host_alloc(sizeof(double) * length);

        for (size_t i = 0; i < length; i++)
            values[i] = folded->values[i - i % 3 + axis_orders[permutation][i % 3]];
        tile_query_init(&query->tiles[permutation], GROUND_L2, folded->count, COVER_DIMENSIONS,
                        values, set->folded.norms);
    }
    query->tiles->variants = PERMUTATIONS;
    return &query->chunks;
}
