/* Scanning the chunks of core/sets/set_codes.h. */
#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/sets/coded_set_query.h"
#include "core/sets/vector_cache.h"

/* Chunks of different segments come in turn, so the query is kept coded for several axes. */
#define MOST_CODED_QUERIES 64
#define CODED_QUERY_BYTES (1 << 20)

/* The threshold is looked at again after this many rows. */
#define ROWS_BETWEEN_PAUSES 32

struct CodeScan {
    const BlockQuery *query;
    int slots;
    CodedSetQuery coded[MOST_CODED_QUERIES];
    VectorCache *cache; /* NULL until a chunk has needed it */
    Bytes sets;
    Bytes words;
    Bytes decoded;
};

CodeScan *code_scan_create(const BlockQuery *query)
{
    if (query->capped.measure)
        query = block_query_without_repeats(query);

    CodeScan *scan = host_alloc(sizeof(CodeScan));
    int size = (query_blocks(query->set.count) + 1) * BLOCK_LANES * (query->set.dimensions + 32);

    *scan = (CodeScan){.query = query,
                       .slots = min_int(1 + CODED_QUERY_BYTES / size, MOST_CODED_QUERIES)};
    return scan;
}

typedef struct CodeSource {
    BlockSource source;
    CodeScan *scan;
    const CodedSetQuery *coded;
    Stream *stream;
    size_t first_at;
    size_t first_vector; /* of the set, within its chunk */
    const CodedSet *set;
    const uint16_t *words; /* of the chunk's vectors, or NULL if the cache is not used */
} CodeSource;

/* Manhattan costs are not inner products, so they are computed from the decoded floats. */
static void add_decoded_costs(const CodeSource *self, int number, const char *items, int count,
                              CostBlock *block)
{
    const Axis *axis = &self->coded->axis;
    Bytes *decoded = &self->scan->decoded;

    bytes_reserve(decoded, sizeof(float) * count * axis->dimensions);
    for (int i = 0; i < count; i++, items += coded_vector_size(axis->dimensions)) {
        const CodedVector *vector = (const CodedVector *) items;
        float *restrict values = (float *) decoded->data + (size_t) i * axis->dimensions;

        for (int k = 0; k < axis->dimensions; k++)
            values[k] = vector->along * (float) axis->direction[k] +
                        vector->step * (float) (vector->codes[k] - CODE_ZERO);
    }
    add_float_costs(self->scan->query, number,
                    &(VectorSet){.count = count,
                                 .dimensions = axis->dimensions,
                                 .values = (const float *) decoded->data},
                    block);
}

static void set_errors(const CodeSource *self, const QueryBlock *query, CostBlock *block)
{
    const CodedSet set = *self->set;
    float *restrict errors = block->errors;

    if (block->ground == GROUND_DOT)
        for (int lane = 0; lane < BLOCK_LANES; lane++)
            errors[lane] = (query->coded_norms[lane] * set.excess_error +
                            query->errors[lane] * set.excess_rest_norm +
                            query->norms[lane] * (set.largest_norm * 0x1p-20F + 0x1p-100F) +
                            (float) UNDERFLOW_ERROR * set.largest_norm) *
                           (1 / BLOCK_SLACK);
    else if (block->ground == GROUND_L2)
        for (int lane = 0; lane < BLOCK_LANES; lane++)
            errors[lane] = (query->errors[lane] + set.error) * (1 / BLOCK_SLACK);
    else
        for (int lane = 0; lane < BLOCK_LANES; lane++)
            errors[lane] = sqrtf((float) self->coded->axis.dimensions) * set.error / BLOCK_SLACK;
}

static size_t vector_at(const CodeSource *self, size_t number)
{
    return coded_vector_at(self->first_at, coded_vector_size(self->coded->axis.dimensions),
                           self->first_vector + number);
}

/* Computes the costs of the set's next vectors, up to `end`. */
static void add_vectors(const CodeSource *self, int number, int end, CostBlock *block)
{
    size_t size = coded_vector_size(self->coded->axis.dimensions);
    bool reads_ahead = number == 0 && block->first_lane == 0 && !self->words;

    while (block->vectors < end) {
        int count = end - block->vectors;
        const void *items =
            self->stream->view_items(self->stream, vector_at(self, block->vectors), size, &count);

        if (block->ground == GROUND_L1)
            add_decoded_costs(self, number, items, count, block);
        else
            kernels.code_costs(&self->coded->blocks[number].codes, items, count,
                               reads_ahead ? self->stream->ahead : NULL, block);
    }
}

/* Computes the costs in the lanes from `first` to `end`. */
static void fill_lanes(const CodeSource *self, int number, int first, int end, CostBlock *block)
{
    int lanes = block->lanes;

    block->first_lane = first;
    block->lanes = end;
    block->vectors = 0;
    add_vectors(self, number, self->source.count, block);
    block->lanes = lanes;
}

static void fill_with_cache(const CodeSource *self, int number, CostBlock *block)
{
    VectorCache *cache = self->scan->cache;

    for (bool are_known = false; block->vectors < self->source.count; are_known = !are_known) {
        const uint16_t *words = self->words + self->first_vector + block->vectors;
        int count =
            vector_cache_run(cache, number, words, self->source.count - block->vectors, are_known);

        if (are_known) {
            vector_cache_get(cache, number, words, count, block);
        } else {
            add_vectors(self, number, block->vectors + count, block);
            vector_cache_put(cache, number, words, count, block);
        }
    }
}

/* Counts each lane as often as its vector occurs in the query. */
static float sum_of_lanes(const float *values, const int *copies, int first, int end)
{
    float sum = 0;

    for (int lane = first; lane < end; lane++)
        sum += copies ? (float) copies[lane] * values[lane] : values[lane];
    return sum;
}

/*
 * Drops a row once its remaining query vectors cannot save it, since no inner product is above the
 * product of the norms. It takes two registers of lanes, and then just one more if the costs so far
 * suggest that this will be enough.
 */
static void fill_inner_products(const CodeSource *self, int number, double cutoff, CostBlock *block)
{
    const float *norms = self->coded->blocks[number].norms;
    const int *copies = self->scan->query->copies
                            ? self->scan->query->copies + (size_t) number * BLOCK_LANES
                            : NULL;
    float largest = self->set->largest_norm;
    int step = kernels.float_lanes;
    int lanes = block->lanes;
    int done = 0;

    set_errors(self, &self->coded->blocks[number], block);
    for (int end = min_int(2 * step, lanes); done < lanes;) {
        fill_lanes(self, number, done, end, block);
        done = end;

        double so_far = sum_of_lanes(block->least, copies, 0, done) -
                        sum_of_lanes(block->errors, copies, 0, done);

        if (so_far - largest * sum_of_lanes(norms, copies, done, lanes) -
                sum_of_lanes(block->errors, copies, done, lanes) >
            cutoff)
            break;
        end = min_int(done + step, lanes);
        if (!(so_far * end / done - largest * sum_of_lanes(norms, copies, end, lanes) > cutoff))
            end = lanes;
    }
    for (int lane = done; lane < lanes; lane++)
        block->least[lane] = -largest * norms[lane];
}

static void fill_from_codes(const BlockSource *source, int number, double cutoff, CostBlock *block)
{
    const CodeSource *self = (const CodeSource *) source;

    /* Dropping a row early would leave gaps in the cache. */
    if (block->ground == GROUND_DOT && !self->words) {
        fill_inner_products(self, number, cutoff, block);
        return;
    }
    if (self->words)
        fill_with_cache(self, number, block);
    else
        add_vectors(self, number, source->count, block);
    set_errors(self, &self->coded->blocks[number], block);
}

/*
 * Fills in a bound of each row from its sums, and returns the least. All sums are read before any
 * vectors, which lie on other pages.
 */
static double bound_by_sums(const CodeSource *self, size_t offset, const CodeChunk *header,
                            double *bounds)
{
    Stream *stream = self->stream;
    size_t size = sum_codes_size(header->summed);
    size_t end = offset + size * header->rows;
    float steps[MAX_GROUP_ROWS];
    double least = INFINITY;

    for (int row = 0; row < header->rows; row++)
        bounds[row] = -INFINITY;
    if (size == 0 || !self->coded->has_sums)
        return -INFINITY;
    for (int first = 0, count; offset < end; first += count, offset += size * count) {
        count = header->rows - first;

        const void *codes = stream->view_items(stream, offset, size, &count);

        kernels.sum_distances(self->coded->sums, header->summed, codes, count,
                              self->scan->query->ground,
                              offset + USUAL_PAGE_BYTES < end ? stream->ahead : NULL, steps);
        for (int i = 0; i < count; i++) {
            bounds[first + i] = steps[i] * self->coded->sum_step;
            least = min_double(bounds[first + i], least);
        }
    }
    return least;
}

/*
 * Returns the words of the chunk if the cache is to be used. For the matching distance it is not,
 * because the chunks of different segments come in turn.
 */
static const uint16_t *read_words(CodeScan *scan, Stream *stream, uint32_t segment,
                                  const CodeChunk *header)
{
    size_t size = 0;

    if (header->words_at == 0 || !scan->query->capped.measure || scan->query->set.count == 0)
        return NULL;
    if (!scan->cache)
        scan->cache = vector_cache_create(&scan->query->set);
    vector_cache_open(scan->cache, segment);
    for (int i = 0; i < header->rows; i++)
        size += sizeof(uint16_t) * ((const CodedSet *) scan->sets.data)[i].count;
    scan->words.size = 0;
    bytes_append(&scan->words, stream->view(stream, header->words_at, size), size);
    return (const uint16_t *) scan->words.data;
}

/* The cache lets a scan skip most of a set, so only the next one's new words are prefetched. */
static void prefetch_next_set(const CodeSource *self)
{
    int first = self->source.count;
    int count = vector_cache_run(self->scan->cache, 0, self->words + self->first_vector + first,
                                 (int) self->set[1].count, false);

    self->stream->prefetch(self->stream, vector_at(self, first),
                           vector_at(self, first + count) - vector_at(self, first));
}

void code_chunk_scan(CodeScan *scan, Stream *stream, const BoundedChunk *chunk, BoundSink *sink)
{
    CodeChunk header = *(const CodeChunk *) stream->view(stream, chunk->offset, sizeof(header));
    CodedSetQuery *coded = &scan->coded[chunk->segment % scan->slots];
    size_t sets_size = sizeof(CodedSet) * header.rows;
    CodeSource row = {.source.fill = fill_from_codes,
                      .scan = scan,
                      .coded = coded,
                      .stream = stream,
                      .first_at = chunk->offset + code_chunk_vectors_at(&header)};
    double by_sums[MAX_GROUP_ROWS];

    code_set_query(coded, scan->query, stream, chunk->segment, &header);
    if (bound_by_sums(&row, chunk->offset + sizeof(header), &header, by_sums) > sink->threshold) {
        sink->pause(sink, header.rows);
        return;
    }
    scan->sets.size = 0;
    bytes_append(&scan->sets,
                 stream->view(stream, chunk->offset + code_chunk_sets_at(&header), sets_size),
                 sets_size);
    row.set = (const CodedSet *) scan->sets.data;
    row.words = read_words(scan, stream, chunk->segment, &header);
    for (uint32_t i = 0; i < header.rows; i++, row.first_vector += row.set++->count) {
        row.source.count = (int) row.set->count;
        row.source.least_norm = row.set->least_norm;
        if (row.words && i + 1 < header.rows && sink_wants(sink, i + 1))
            prefetch_next_set(&row);
        if (sink_wants(sink, i) && by_sums[i] <= sink->threshold)
            sink_offer(sink, chunk->first_row + i,
                       bound_by_blocks(scan->query, &row.source, sink->threshold));
        if ((i + 1) % ROWS_BETWEEN_PAUSES == 0 || i + 1 == header.rows)
            sink->pause(sink, i % ROWS_BETWEEN_PAUSES + 1);
    }
}
