/* Writing a summary of graphs. */
#include "core/graphs/graph_summary.h"

#include "core/base/host.h"
#include "core/base/radix.h"
#include "core/graphs/summary/edge_codes.h"
#include "core/graphs/summary/features.h"

/* From this share of the rows on, a list has a value for every row, which is quicker to read. */
#define DENSE_SHARE 0.25

/* Sorting a chunk may take this share of the memory that the summary is allowed. */
#define SORT_SHARE 0.75

/* Sorting takes about this much memory for each posting, and clustering for each edge. */
#define POSTING_BYTES (2 * sizeof(KeyedRow) + sizeof(Posting))
#define EDGE_BYTES ((size_t) 96)

typedef struct ChunkWriter {
    FeatureChunk header;
    GraphTotals totals[MAX_GRAPH_CHUNK_ROWS];
    Bytes features;
    /* The key is a feature's hash, and `row` is the position of its posting. */
    Bytes keys;
    Bytes postings;
} ChunkWriter;

static void add_row(ChunkWriter *writer, const Record *record)
{
    double total = 0;
    Graph graph;

    graph_open(&graph, record->data);

    size_t count = graph_features(&graph, &writer->features);
    const Feature *features = (const Feature *) writer->features.data;

    for (size_t i = 0; i < count;) {
        KeyedRow key = {.key = features[i].hash, .row = writer->postings.size / sizeof(Posting)};
        double value = 0;

        for (; i < count && features[i].hash == key.key; i++) {
            value += features[i].value;
            writer->header.is_whole &= features[i].kind != FEATURE_NUMBER;
        }
        total += value;
        bytes_append(&writer->keys, &key, sizeof(key));
        bytes_append(&writer->postings,
                     &(Posting){.row = writer->header.rows, .value = (float) value},
                     sizeof(Posting));
    }
    writer->totals[writer->header.rows++] =
        (GraphTotals){.edges = graph.header->edges, .features = (float) total};
}

static void write_list(Bytes *out, const ChunkWriter *writer, const KeyedRow *keys, size_t count)
{
    const Posting *postings = (const Posting *) writer->postings.data;
    bool is_dense = (double) count >= DENSE_SHARE * writer->header.rows;
    void *list =
        bytes_extend(out, is_dense ? sizeof(float) * writer->header.rows : sizeof(Posting) * count);

    for (size_t i = 0; i < count; i++) {
        if (is_dense)
            ((float *) list)[postings[keys[i].row].row] = postings[keys[i].row].value;
        else
            ((Posting *) list)[i] = postings[keys[i].row];
    }
}

static void write_chunk(Bytes *out, ChunkWriter *writer, const Record *records)
{
    FeatureChunk *header = &writer->header;
    size_t count = writer->keys.size / sizeof(KeyedRow);
    size_t start = out->size;

    bytes_reserve(&writer->keys, 2 * writer->keys.size);

    const KeyedRow *keys =
        radix_sort((KeyedRow *) writer->keys.data, (KeyedRow *) writer->keys.data + count, count);

    for (size_t i = 0; i < count; i++)
        header->features += i == 0 || keys[i].key != keys[i - 1].key;
    bytes_append(out, header, sizeof(*header));
    bytes_append(out, writer->totals, sizeof(GraphTotals) * header->rows);
    bytes_extend(out, entries_offset(header) - fences_offset(header) +
                          sizeof(ListEntry) * (header->features + 1));
    for (size_t feature = 0, first = 0, end = 0; feature <= header->features;
         feature++, first = end) {
        ListEntry entry = {.hash = first < count ? keys[first].key : 0, .list_at = out->size};

        ((ListEntry *) (out->data + start + entries_offset(header)))[feature] = entry;
        if (first == count)
            break;
        if (feature % FENCE_INTERVAL == 0)
            ((uint32_t *) (out->data + start + fences_offset(header)))[feature / FENCE_INTERVAL] =
                entry.hash;
        while (end < count && keys[end].key == entry.hash)
            end++;
        write_list(out, writer, keys + first, end - first);
    }

    size_t codes_at = edge_codes_encode(out, records, header->rows);

    ((FeatureChunk *) (out->data + start))->codes_at = codes_at;
    bytes_align(out, sizeof(uint64_t));
}

static void sort_by_edges(Record *records, uint32_t count)
{
    uint64_t *keys = host_alloc(sizeof(uint64_t) * count);

    for (uint32_t i = 0; i < count; i++)
        keys[i] = ((const GraphHeader *) records[i].data)->edges;
    sort_records(records, keys, count);
    host_free(keys);
}

/* The most memory that sorting takes for a row: for its features, and for its edges' codes. */
static size_t sorting_bytes(const Record *record)
{
    size_t features = 0;
    bool has_numbers = false;
    Graph graph;

    graph_open(&graph, record->data);
    for (Domain domain = VERTICES; domain <= EDGES; domain++) {
        const AttributeTable *table = &graph.tables[domain];
        int most = 0;

        for (int i = 0; i < table->attribute_count; i++) {
            bool is_number = table->attributes[i].kind != KIND_CATEGORY;

            most += is_number ? 2 * table->attributes[i].width : table->classes;
            has_numbers |= is_number;
        }
        features += min_int(most, (int) graph.header->tables[domain].cells);
    }
    return features * POSTING_BYTES + (has_numbers ? EDGE_BYTES * graph.header->edges : 0);
}

static uint32_t plan_chunks(const Record *records, uint32_t count, size_t most_bytes, Bytes *ends)
{
    double bytes = 0;

    for (uint32_t end = 1, first = 0; end <= count; end++) {
        bytes += (double) sorting_bytes(&records[end - 1]);
        if (end == count || end - first == MAX_GRAPH_CHUNK_ROWS ||
            bytes >= SORT_SHARE * (double) most_bytes) {
            bytes_append(ends, &end, sizeof(end));
            first = end;
            bytes = 0;
        }
    }
    return ends->size / sizeof(uint32_t);
}

uint32_t graph_summary_encode(Bytes *out, Record *records, uint32_t count, size_t most_bytes)
{
    ChunkWriter writer = {};
    Bytes ends = {};
    uint32_t first = 0;
    uint32_t chunk = 0;

    sort_by_edges(records, count);
    chunk_list_begin(out, plan_chunks(records, count, most_bytes, &ends), 1);
    for (; first < count && (chunk == 0 || out->size < most_bytes); chunk++) {
        Span *edges = chunk_list_enter(out, chunk, first);

        writer.header = (FeatureChunk){.is_whole = true};
        writer.keys.size = writer.postings.size = 0;
        for (; first < ((const uint32_t *) ends.data)[chunk]; first++) {
            add_row(&writer, &records[first]);
            span_include(edges, ((const GraphHeader *) records[first].data)->edges);
        }
        write_chunk(out, &writer, records + first - writer.header.rows);
    }
    chunk_list_end(out, chunk);
    bytes_free(&writer.postings);
    bytes_free(&writer.keys);
    bytes_free(&writer.features);
    bytes_free(&ends);
    return first;
}
