#include "core/sets/set_summary.h"

#include "core/base/host.h"
#include "core/sets/set_codes.h"
#include "core/tiles/tiles_query.h"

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

typedef struct SummaryWriter {
    Bytes *out;
    const Record *records;
    uint32_t count;
    SetOfRecord *set_of;
    int dimensions;
    TypicalSet typical;
    CodeWriter codes; /* zeroed until a chunk needs it */
    Bytes values;
    VectorSet sets[MAX_GROUP_ROWS]; /* of the next chunk */
} SummaryWriter;

static void begin_codes(SummaryWriter *writer)
{
    axis_init(&writer->codes.axis, writer->dimensions);
    for (uint32_t i = 0; i < AXIS_SAMPLE; i++) {
        VectorSet set =
            writer->set_of(&writer->records[(uint64_t) i * writer->count / AXIS_SAMPLE]);

        if (set.count > 0)
            axis_add_sample(&writer->codes.axis, set_vector(&set, (int) (i * 7919 % set.count)));
    }
    writer->codes.sums = sum_quantiser(&writer->typical);
    bytes_append(writer->out, &writer->codes.sums, sizeof(SumQuantiser));
    writer->codes.axis_at = writer->out->size;
    axis_store(&writer->codes.axis, writer->out);
    bytes_align(writer->out, sizeof(double));
    writer->codes.vocabulary = vocabulary_create();
}

static void write_tiles(SummaryWriter *writer, int rows)
{
    int sizes[MAX_GROUP_ROWS];

    writer->values.size = 0;
    for (int i = 0; i < rows; i++) {
        sizes[i] = writer->sets[i].count;
        widen(&writer->sets[i],
              bytes_extend(&writer->values, sizeof(double) * sizes[i] * writer->dimensions));
    }
    tile_chunk_encode(writer->out, (const double *) writer->values.data, sizes, rows,
                      writer->dimensions);
}

static void write_chunk(SummaryWriter *writer, uint32_t chunk, uint32_t first, int rows)
{
    int largest = 0;

    for (int i = 0; i < rows; i++) {
        prefetch_later_record(writer->records, first + i, writer->count);
        writer->sets[i] = writer->set_of(&writer->records[first + i]);
        largest = max_int(largest, writer->sets[i].count);
    }

    bool is_coded = needs_code_chunk(largest, writer->dimensions);

    if (is_coded && !writer->codes.vocabulary)
        begin_codes(writer);

    Span *spans = chunk_list_enter(writer->out, chunk, first);

    for (int i = 0; i < rows; i++) {
        double statistics[MAX_STATISTICS];

        set_statistics(&writer->sets[i], writer->dimensions, statistics);
        for (int k = 0; k < statistic_count(writer->dimensions); k++)
            span_include(&spans[k], statistics[k]);
    }
    if (is_coded)
        code_chunk_encode(writer->out, &writer->codes, writer->sets, rows);
    else
        write_tiles(writer, rows);
}

uint32_t set_summary_encode(Bytes *out, Record *records, uint32_t count, SetOfRecord *set_of,
                            size_t most_bytes)
{
    SummaryWriter writer = {.out = out, .records = records, .count = count, .set_of = set_of};
    uint32_t first = 0;
    uint32_t chunk = 0;
    Bytes groups = {};

    for (uint32_t i = 0; i < count && writer.dimensions == 0; i++)
        writer.dimensions = set_of(&records[i]).dimensions;
    find_typical_set(records, count, set_of, &writer.typical);
    group_sets(records, count, set_of, writer.dimensions, &writer.typical, &groups);
    chunk_list_begin(out, groups.size / sizeof(uint32_t), statistic_count(writer.dimensions));
    for (; first < count && (chunk == 0 || out->size < most_bytes); chunk++) {
        uint32_t rows = ((const uint32_t *) groups.data)[chunk];

        write_chunk(&writer, chunk, first, (int) rows);
        first += rows;
    }
    chunk_list_end(out, chunk);
    if (writer.codes.vocabulary) {
        axis_free(&writer.codes.axis);
        host_free(writer.codes.vocabulary);
    }
    bytes_free(&writer.values);
    bytes_free(&groups);
    return first;
}

typedef struct SummaryQuery {
    ChunkQuery chunks;
    double statistics[MAX_STATISTICS];
    TileQuery tiles[PERMUTATIONS];
    const SetQuery *matching; /* from which `blocks` is made when a code chunk first needs it */
    const BlockQuery *blocks;
    CodeScan *codes;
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

static const BlockQuery *matching_blocks(const SetQuery *set, const double *norm_sums)
{
    BlockQuery *blocks = host_alloc(sizeof(BlockQuery));

    block_query_init(blocks, &set->set, set->ground, (CappedMeasure){.cap = INFINITY});
    blocks->norms = set->norms;
    blocks->norm_sums = norm_sums;
    return blocks;
}

static void scan_chunk(ChunkQuery *chunks, Stream *stream, const BoundedChunk *chunk,
                       BoundSink *sink)
{
    SummaryQuery *query = (SummaryQuery *) chunks;

    if (((const CodeChunk *) stream->view(stream, chunk->offset, sizeof(CodeChunk)))->zero != 0) {
        tile_chunk_scan(query->tiles, stream, chunk, sink);
    } else if (query->matching || query->blocks) {
        if (!query->codes)
            query->codes = code_scan_create(
                query->blocks ? query->blocks
                              : matching_blocks(query->matching, query->tiles->norm_sums));
        code_chunk_scan(query->codes, stream, chunk, sink);
    } else {
        sink_offer_chunk(sink, chunk);
    }
}

static SummaryQuery *create_query(const VectorSet *set, int dimensions, Ground ground,
                                  const double *norms)
{
    SummaryQuery *query = host_alloc(sizeof(SummaryQuery));
    double *values = host_alloc(sizeof(double) * set->count * set->dimensions);

    *query = (SummaryQuery){.chunks.scan = scan_chunk};
    widen(set, values);
    tile_query_init(query->tiles, ground, set->count, max_int(dimensions, set->dimensions), values,
                    norms);
    return query;
}

ChunkQuery *set_summary_query(const SetQuery *set, int dimensions)
{
    SummaryQuery *query = create_query(&set->set, dimensions, set->ground, set->norms);

    query->chunks.bound = chunk_bound;
    query->matching = set;
    set_statistics(&set->set, query->tiles->dimensions, query->statistics);
    return &query->chunks;
}

ChunkQuery *set_summary_element_query(const BlockQuery *set, int dimensions)
{
    SummaryQuery *query = create_query(&set->set, dimensions, set->ground, NULL);

    query->tiles->capped = set->capped;
    query->blocks = set;
    return &query->chunks;
}

ChunkQuery *set_summary_oriented_query(const OrientedQuery *set)
{
    SummaryQuery *query = host_alloc(sizeof(SummaryQuery));
    const VectorSet *folded = &set->folded.set;
    size_t length = (size_t) folded->count * COVER_DIMENSIONS;

    *query = (SummaryQuery){.chunks = {.bound = oriented_chunk_bound, .scan = scan_chunk}};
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
