#include "core/graphs/graph_summary.h"

#include "core/base/host.h"
#include "core/base/radix.h"

#define CHUNK_ROWS 128

/* Features are hashed to this many positions, called places. A collision only lowers the bound. */
#define SIGNATURE_SIZE 1024

/*
 * This precedes each chunk of tiles, and is followed by `count` uint16: the places that any graph
 * of the chunk uses. Only those are stored, as the dimensions of its tiles.
 */
typedef struct ChunkPlaces {
    uint16_t count;
    uint16_t is_whole; /* no graph has a numeric attribute, so distances are integers */
} ChunkPlaces;

_Static_assert(sizeof(ChunkPlaces) == 4, "ChunkPlaces is stored");

/* FNV-1a. Indexes store the resulting places, so this function must never change. */
static uint32_t hash_text(uint32_t hash, const char *text)
{
    do
        hash = (hash ^ (uint8_t) *text) * 16777619U;
    while (*text++);
    return hash;
}

/* Never returns place 0, which holds the number of edges. */
static int place_of(uint32_t hash, uint32_t variant)
{
    hash = (hash ^ variant) * 2654435761U;
    return 1 + (int) ((hash ^ hash >> 15) * 2246822519U >> 8) % (SIGNATURE_SIZE - 1);
}

/*
 * Adds one domain's attributes to the signature, and returns whether all are categorical.
 *
 * A number adds its absolute value to one place if it is positive, and to another if negative. For
 * a category the filter wants the larger of the total surplus and the total deficit of its words.
 * That equals half the L1 distance of the word counts plus half the difference of their totals, so
 * each use adds a half to the word's place and a half to the total's.
 */
static bool add_features(const Graph *graph, Domain domain, double *signature)
{
    const AttributeTable *table = &graph->tables[domain];
    struct {
        uint32_t hash;
        bool is_category;
    } columns[MAX_DIMENSIONS];
    int uses[MAX_ELEMENTS];
    bool is_whole = true;

    for (int i = 0, column = 0; i < table->attribute_count; i++) {
        const Attribute *attribute = &table->attributes[i];
        uint32_t hash = hash_text(2166136261U + domain, attribute_name(graph, attribute));

        is_whole &= attribute->kind == KIND_CATEGORY;
        for (int position = 0; position < attribute->width; position++, column++) {
            columns[column].hash = hash + 4 * position;
            columns[column].is_category = attribute->kind == KIND_CATEGORY;
        }
    }
    graph_class_uses(graph, domain, uses);
    for (int i = 0; i < table->classes; i++) {
        for (uint32_t cell = table->first_cell[i]; cell < table->first_cell[i + 1]; cell++) {
            uint32_t hash = columns[table->cell_column[cell]].hash;
            double value = table->cell_value[cell];

            if (columns[table->cell_column[cell]].is_category) {
                signature[place_of(hash_text(hash, graph_word(graph, (int) value)), 0)] +=
                    0.5 * uses[i];
                signature[place_of(hash, 2)] += 0.5 * uses[i];
            } else {
                signature[place_of(hash, value < 0)] += fabs(value) * uses[i];
            }
        }
    }
    return is_whole;
}

/* Returns whether the graph has only categorical attributes. */
static bool make_signature(const Graph *graph, double *signature)
{
    memset(signature, 0, sizeof(double) * SIGNATURE_SIZE);
    signature[0] = graph->header->edges;

    bool vertices_whole = add_features(graph, VERTICES, signature);

    return add_features(graph, EDGES, signature) && vertices_whole;
}

static void encode_chunk(Bytes *out, const Record *records, int rows, double *signatures)
{
    ChunkPlaces header = {.count = 0, .is_whole = true};
    uint16_t places[SIGNATURE_SIZE];
    double largest[SIGNATURE_SIZE] = {0};
    int sizes[CHUNK_ROWS];

    for (int i = 0; i < rows; i++) {
        double *signature = signatures + i * SIGNATURE_SIZE;
        Graph graph;

        graph_open(&graph, records[i].data);
        header.is_whole &= make_signature(&graph, signature);
        sizes[i] = 1;
        for (int place = 0; place < SIGNATURE_SIZE; place++)
            largest[place] = max_double(signature[place], largest[place]);
    }
    for (int place = 0; place < SIGNATURE_SIZE; place++)
        if (largest[place] > 0)
            places[header.count++] = place;
    for (int i = 0; i < rows; i++)
        for (int k = 0; k < header.count; k++)
            signatures[i * header.count + k] = signatures[i * SIGNATURE_SIZE + places[k]];

    bytes_append(out, &header, sizeof(header));
    bytes_append(out, places, sizeof(uint16_t) * header.count);
    bytes_align(out, sizeof(double));
    tile_chunk_encode(out, signatures, sizes, rows, header.count);
}

/*
 * Sorts graphs by the magnitude of their largest number, in factors of 64, then by their number of
 * edges. An outlier would otherwise coarsen the quantisation of a whole chunk.
 */
static uint64_t sort_key(const Record *record)
{
    double largest = 1;
    Graph graph;

    graph_open(&graph, record->data);
    for (int domain = 0; domain < DOMAINS; domain++)
        for (uint32_t cell = 0; cell < graph.header->tables[domain].cells; cell++)
            largest = max_double(fabs(graph.tables[domain].cell_value[cell]), largest);
    return (uint64_t) (ilogb(largest) / 6) << 16 | graph.header->edges;
}

uint32_t graph_summary_encode(Bytes *out, Record *records, uint32_t count, size_t most_bytes)
{
    uint32_t first = 0;
    uint64_t *keys = host_alloc(sizeof(uint64_t) * count);
    double *signatures =
        host_alloc(sizeof(double) * SIGNATURE_SIZE * min_int((int) count, CHUNK_ROWS));

    for (uint32_t i = 0; i < count; i++)
        keys[i] = sort_key(&records[i]);
    sort_records(records, keys, count);
    chunk_list_begin(out, (count + CHUNK_ROWS - 1) / CHUNK_ROWS, 1);
    for (; first < count && (first == 0 || out->size < most_bytes); first += CHUNK_ROWS) {
        int rows = min_int((int) (count - first), CHUNK_ROWS);
        Span *edges = chunk_list_enter(out, first / CHUNK_ROWS, first);

        for (int i = 0; i < rows; i++)
            span_include(edges, (uint16_t) keys[first + i]);
        encode_chunk(out, records + first, rows, signatures);
    }
    chunk_list_end(out, first / CHUNK_ROWS);
    host_free(signatures);
    host_free(keys);
    return first < count ? first : count;
}

typedef struct SummaryQuery {
    ChunkQuery chunks;
    double signature[SIGNATURE_SIZE];
    double total;
    bool is_whole; /* it has no numeric attribute */
    double in_chunk[SIGNATURE_SIZE];
    TileQuery tiles;
} SummaryQuery;

/* The size filter of Kriegel et al. A chunk's only statistic is the number of edges. */
static double chunk_bound(const ChunkQuery *chunks, const Span *spans, int statistics)
{
    return span_gap(spans, ((const SummaryQuery *) chunks)->signature[0]);
}

static void scan_chunk(ChunkQuery *chunks, Stream *stream, size_t offset, uint32_t first_row,
                       BoundSink *sink)
{
    SummaryQuery *query = (SummaryQuery *) chunks;
    ChunkPlaces header = *(const ChunkPlaces *) stream->view(stream, offset, sizeof(header));
    size_t size = sizeof(uint16_t) * header.count;
    const uint16_t *places = stream->view(stream, offset + sizeof(header), size);
    double inside = 0;

    for (int k = 0; k < header.count; k++) {
        query->in_chunk[k] = query->signature[places[k]];
        inside += query->in_chunk[k];
    }
    /*
     * The chunk's graphs are zero in all other places, so the query's values there add to every
     * distance. safely_below() covers the rounding of the sums.
     */
    query->tiles.addend = safely_below(query->total) - inside;
    query->tiles.is_whole = query->is_whole && header.is_whole;
    offset = align_up(offset + sizeof(header) + size, sizeof(double));
    tile_chunk_scan(&query->tiles, stream, offset, first_row, sink);
}

ChunkQuery *graph_summary_query(const Graph *graph)
{
    SummaryQuery *query = host_alloc(sizeof(SummaryQuery));

    query->chunks = (ChunkQuery){.bound = chunk_bound, .scan = scan_chunk};
    query->is_whole = make_signature(graph, query->signature);
    query->total = 0;
    for (int place = 0; place < SIGNATURE_SIZE; place++)
        query->total += query->signature[place];
    tile_query_init(&query->tiles, GROUND_L1, 1, SIGNATURE_SIZE, query->in_chunk, NULL);
    return &query->chunks;
}
