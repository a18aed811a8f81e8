/*
 * Scanning a summary of graphs. Every measure is bounded by one sum for each row: the part of the
 * query's features that the row can meet, which is the sum of weight * min(query's, scale * row's).
 *
 *   edge matching     All features count, with scale 1. That gives their L1 distance.
 *   one partner       A use of a word that the row cannot meet costs 1, with scale 1. A pair can
 *                     lose no more than the cap, so attributes count only up to that.
 *   shared mass       The same for all words and numbers, with the row scaled to the query's size.
 *   nearest partner   One use of a word in the row meets all of the query's, so the scale is huge.
 */
#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/graphs/graph_summary.h"
#include "core/graphs/summary/edge_codes.h"
#include "core/graphs/summary/features.h"

#define ROWS_BETWEEN_PAUSES 512

/* This covers all values that are too small for a float. */
#define UNDERFLOW_MARGIN 1e-30

typedef struct Term {
    uint32_t hash;
    /* For the chunk at hand: first the number of its fence, then the offset and size of its list */
    uint32_t at;
    uint32_t size;
    float value;
    float weight;
} Term;

typedef struct SummaryQuery {
    ChunkQuery chunks;
    CappedMeasure capped;
    EdgeCodeScan *codes; /* NULL for the edge matching distance, or without numbers */
    int edges;
    bool is_whole; /* its distances from graphs without numbers are integers */
    Term *terms;   /* by ascending hash */
    size_t term_count;
    double total;        /* of the terms' weighted values */
    double rounding;     /* the share of the sums that covers their error as floats */
    double counted_cost; /* with a cap: the most that the weighted attributes cost one pair */
    GraphTotals rows[MAX_GRAPH_CHUNK_ROWS];
    float scales[MAX_GRAPH_CHUNK_ROWS];
    float met[MAX_GRAPH_CHUNK_ROWS];
    double bounds[MAX_GRAPH_CHUNK_ROWS];
} SummaryQuery;

/* The size filter of Kriegel et al. A chunk's only statistic is the number of edges. */
static double chunk_bound(const ChunkQuery *chunks, const Span *spans, int statistics)
{
    const SummaryQuery *query = (const SummaryQuery *) chunks;
    SideCosts sides = {.query_count = query->edges,
                       .value_count =
                           (int) max_double(min_double(query->edges, spans->most), spans->least)};

    return query->capped.measure ? element_bound(query->capped.measure, &sides)
                                 : span_gap(spans, query->edges);
}

/* Returns the last position whose hash is at most the given one, or else 0. */
static uint32_t last_at_most(const uint32_t *hashes, size_t stride, uint32_t count, uint32_t hash)
{
    uint32_t first = 0;

    for (uint32_t half; (half = count / 2) > 0; count -= half)
        first += hashes[(first + half) * stride] <= hash ? half : 0;
    return first;
}

/* Each step is done for all terms before the next, so that their cache misses overlap. */
static void find_lists(SummaryQuery *query, Stream *stream, size_t start, const FeatureChunk *chunk)
{
    size_t entries_at = start + entries_offset(chunk);
    const uint32_t *fences =
        stream->view(stream, start + fences_offset(chunk), sizeof(uint32_t) * fence_count(chunk));
    Term *end = query->terms + query->term_count;

    for (Term *term = query->terms; term < end; term++) {
        term->at = FENCE_INTERVAL * last_at_most(fences, 1, fence_count(chunk), term->hash);
        stream->prefetch(stream, entries_at + sizeof(ListEntry) * term->at,
                         sizeof(ListEntry) * (FENCE_INTERVAL + 1));
    }
    for (Term *term = query->terms; term < end; term++) {
        uint32_t count = min_int((int) (chunk->features - term->at), FENCE_INTERVAL);
        const ListEntry *entry = stream->view(stream, entries_at + sizeof(ListEntry) * term->at,
                                              sizeof(ListEntry) * (count + 1));

        entry += last_at_most(&entry->hash, 2, count, term->hash);
        term->at = entry->list_at;
        term->size = count > 0 && entry->hash == term->hash ? entry[1].list_at - entry->list_at : 0;
        stream->prefetch(stream, term->at, min_int((int) term->size, 4 * CACHE_LINE));
    }
}

static void add_list(SummaryQuery *query, Stream *stream, const Term *term, int rows)
{
    if (term->size == sizeof(float) * rows) {
        for (int done = 0, count; done < rows; done += count) {
            count = rows - done;

            const float *values =
                stream->view_items(stream, term->at + sizeof(float) * done, sizeof(float), &count);

            kernels.add_minima(values, query->scales + done, count, term->value, term->weight,
                               query->met + done);
        }
        return;
    }

    const Posting *first = stream->view(stream, term->at, term->size);
    size_t count = term->size / sizeof(Posting);

    for (const Posting *posting = first; posting < first + count; posting++)
        query->met[posting->row] +=
            term->weight *
            (float) min_double(query->scales[posting->row] * posting->value, term->value);
}

static double query_side(const SummaryQuery *query, int edges, double met)
{
    const ElementMeasure *measure = query->capped.measure;
    double cap = query->capped.cap;
    double unmet = max_double(query->total - met * (1 + query->rounding) - UNDERFLOW_MARGIN, 0);

    if (measure->partners == ONE_PARTNER)
        return capped_side(query->edges,
                           query->edges - unmet / cap -
                               max_int(query->edges - edges, 0) * (1 - query->counted_cost / cap));
    unmet = safely_below(unmet);
    return measure->takes_maximum ? ceil(unmet / max_int(query->edges, 1)) : unmet;
}

static void bound_by_sides(SummaryQuery *query, int rows)
{
    for (int row = 0; row < rows; row++) {
        int edges = (int) query->rows[row].edges;
        SideCosts sides = {.query_count = query->edges,
                           .value_count = edges,
                           .of_query = query_side(query, edges, query->met[row])};

        query->bounds[row] = element_bound(query->capped.measure, &sides);
    }
}

static void offer_rows(const double *bounds, const BoundedChunk *chunk, bool is_whole,
                       BoundSink *sink)
{
    int rows = (int) (chunk->end_row - chunk->first_row);

    for (int first = 0; first < rows; first += ROWS_BETWEEN_PAUSES) {
        int end = min_int(first + ROWS_BETWEEN_PAUSES, rows);
        double threshold = is_whole ? floor(sink->threshold) : sink->threshold;

        for (int row = first; row < end; row++)
            if (bounds[row] <= threshold && sink_wants(sink, row))
                sink_offer(sink, chunk->first_row + row,
                           is_whole ? ceil(bounds[row]) : bounds[row]);
        sink->pause(sink, end - first);
    }
}

static void begin_sums(SummaryQuery *query, int rows)
{
    const ElementMeasure *measure = query->capped.measure;

    memset(query->met, 0, sizeof(float) * rows);
    for (int row = 0; measure && measure->partners == SHARED_MASS && row < rows; row++)
        query->scales[row] =
            (float) query->edges / (float) max_int((int) query->rows[row].edges, 1);
}

static void scan_chunk(ChunkQuery *chunks, Stream *stream, const BoundedChunk *chunk,
                       BoundSink *sink)
{
    SummaryQuery *query = (SummaryQuery *) chunks;
    FeatureChunk header =
        *(const FeatureChunk *) stream->view(stream, chunk->offset, sizeof(header));
    size_t totals_size = sizeof(GraphTotals) * header.rows;

    memcpy(query->rows, stream->view(stream, chunk->offset + sizeof(header), totals_size),
           totals_size);
    begin_sums(query, header.rows);
    find_lists(query, stream, chunk->offset, &header);
    for (const Term *term = query->terms; term < query->terms + query->term_count; term++)
        if (term->size > 0)
            add_list(query, stream, term, header.rows);
    if (query->capped.measure)
        bound_by_sides(query, header.rows);
    else
        kernels.matching_bounds(query->rows, query->met, header.rows, query->edges,
                                query->total - UNDERFLOW_MARGIN, query->rounding, query->bounds);
    if (query->codes && header.codes_at != 0)
        edge_codes_raise_bounds(
            query->codes, stream, header.codes_at,
            (BoundedRows){.count = header.rows, .totals = query->rows, .bounds = query->bounds},
            sink);
    offer_rows(query->bounds, chunk, query->is_whole && header.is_whole, sink);
}

typedef struct AttributeWords {
    int attribute;
    int words;
} AttributeWords;

static int compare_words(const void *a, const void *b)
{
    return ((const AttributeWords *) b)->words - ((const AttributeWords *) a)->words;
}

/*
 * Shares the cap among the attributes. Those with the most different words in the query come first,
 * since other graphs are least likely to have them. A vertex's attribute costs at both ends.
 */
static void share_cap(SummaryQuery *query, const Graph *graph, const Feature *features,
                      size_t count, double *shares)
{
    int of_vertices = graph->tables[VERTICES].attribute_count;
    int attributes = of_vertices + graph->tables[EDGES].attribute_count;
    AttributeWords *order = host_alloc(sizeof(AttributeWords) * attributes);

    for (int i = 0; i < attributes; i++)
        order[i] = (AttributeWords){.attribute = i};
    for (size_t i = 0; i < count; i++)
        order[features[i].attribute].words += features[i].kind == FEATURE_WORD;
    host_sort(order, attributes, sizeof(AttributeWords), compare_words);
    for (int i = 0; i < attributes; i++) {
        double cost = order[i].attribute < of_vertices ? 2 : 1;
        double counted =
            order[i].words > 0
                ? min_double(cost, max_double(query->capped.cap - query->counted_cost, 0))
                : 0;

        shares[order[i].attribute] = counted / cost;
        query->counted_cost += counted;
    }
    host_free(order);
}

static double weight_of_feature(const ElementMeasure *measure, const Feature *feature, double share)
{
    if (!measure)
        return 1;
    if (feature->kind == FEATURE_WORD)
        return share / WORD_USE;
    return feature->kind == FEATURE_NUMBER && measure->partners == SHARED_MASS;
}

ChunkQuery *graph_summary_query(const GraphQuery *prepared)
{
    const Graph *graph = prepared->graph;
    CappedMeasure capped = prepared->capped;
    SummaryQuery *query = host_alloc(sizeof(SummaryQuery));
    double *shares = host_alloc(sizeof(double) * (graph->tables[VERTICES].attribute_count +
                                                  graph->tables[EDGES].attribute_count));
    Bytes list = {};
    size_t count = graph_features(graph, &list);
    const Feature *features = (const Feature *) list.data;
    bool is_nearest = capped.measure && capped.measure->partners == NEAREST_PARTNER;

    memset(query, 0, offsetof(SummaryQuery, rows));
    query->chunks = (ChunkQuery){.bound = chunk_bound, .scan = scan_chunk};
    /* A smaller cap counts the same for words, but dividing by it would lose precision. */
    query->capped = (CappedMeasure){.measure = capped.measure, .cap = max_double(capped.cap, 1)};
    query->codes = prepared->edges ? edge_code_scan_create(prepared->edges) : NULL;
    query->edges = graph->header->edges;
    query->is_whole = !capped.measure;
    query->terms = host_alloc(sizeof(Term) * count);
    share_cap(query, graph, features, count, shares);
    for (const Feature *feature = features; feature < features + count; feature++) {
        double weight = weight_of_feature(capped.measure, feature, shares[feature->attribute]);
        /* A row's feature that was clamped must still cover the query's, however it is scaled. */
        double value = capped.measure ? min_double(feature->value, LARGEST_FEATURE / MAX_ELEMENTS)
                                      : feature->value;

        query->is_whole &= feature->kind != FEATURE_NUMBER;
        query->total += weight * value;
        if (weight > 0)
            query->terms[query->term_count++] =
                (Term){.hash = feature->hash, .value = (float) value, .weight = (float) weight};
    }
    query->rounding = (double) (query->term_count + 8) * FLT_EPSILON;
    for (int row = 0; row < MAX_GRAPH_CHUNK_ROWS; row++)
        query->scales[row] = is_nearest ? 2 * MAX_ELEMENTS : 1;
    host_free(shares);
    bytes_free(&list);
    return &query->chunks;
}
