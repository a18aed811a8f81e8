#include "core/graphs/edge_vectors.h"

#include "core/base/host.h"
#include "core/base/simd.h"

static bool place_columns(EdgeLayout *layout, const AttributeTable *table, Domain domain)
{
    int columns = 0;

    for (int i = 0; i < table->attribute_count; i++) {
        if (table->attributes[i].kind != KIND_CATEGORY)
            layout->numbers[domain] += table->attributes[i].width;
        else
            layout->has_categories = true;
    }
    for (int i = 0, next = 0; i < table->attribute_count; i++) {
        const Attribute *attribute = &table->attributes[i];

        if (columns + attribute->width > MOST_COLUMNS)
            return false;
        for (int k = 0; k < attribute->width; k++)
            layout->places[domain][columns++] =
                (uint8_t) (attribute->kind == KIND_CATEGORY ? layout->numbers[domain] : next++);
    }
    return true;
}

bool edge_layout_init(EdgeLayout *layout, const Graph *graph)
{
    *layout = (EdgeLayout){};
    for (Domain domain = VERTICES; domain <= EDGES; domain++)
        if (!place_columns(layout, &graph->tables[domain], domain))
            return false;
    layout->dimensions = layout->numbers[EDGES] + 2 * layout->numbers[VERTICES];
    return graph->header->edges > 0 && layout->dimensions > 0;
}

bool has_same_attributes(const Graph *a, const Graph *b)
{
    for (Domain domain = VERTICES; domain <= EDGES; domain++) {
        if (a->tables[domain].attribute_count != b->tables[domain].attribute_count)
            return false;
        for (int i = 0; i < a->tables[domain].attribute_count; i++) {
            const Attribute *of_a = &a->tables[domain].attributes[i];
            const Attribute *of_b = &b->tables[domain].attributes[i];

            if (of_a->kind != of_b->kind || of_a->width != of_b->width ||
                strcmp(attribute_name(a, of_a), attribute_name(b, of_b)) != 0)
                return false;
        }
    }
    return true;
}

void describe_attributes(const Graph *graph, Bytes *out)
{
    for (Domain domain = VERTICES; domain <= EDGES; domain++) {
        const AttributeTable *table = &graph->tables[domain];

        bytes_append(out, &table->attribute_count, sizeof(table->attribute_count));
        for (int i = 0; i < table->attribute_count; i++) {
            const Attribute *attribute = &table->attributes[i];
            const char *name = attribute_name(graph, attribute);

            bytes_append(out, (uint16_t[]){attribute->kind, attribute->width},
                         2 * sizeof(uint16_t));
            bytes_append(out, name, strlen(name) + 1);
        }
    }
}

static ClassNumbers class_numbers(const EdgeLayout *layout, const Graph *graph, Domain domain,
                                  Scratch *scratch)
{
    const AttributeTable *table = &graph->tables[domain];
    size_t numbers = layout->numbers[domain];

    /* If no class lacks a value, the table's cells already form a dense matrix. */
    if (!layout->has_categories && table->first_cell[table->classes] == numbers * table->classes)
        return (ClassNumbers){.values = table->cell_value, .stride = numbers};

    double *values = SCRATCH_ZEROS(scratch, double, (numbers + 1) * table->classes);

    for (int i = 0; i < table->classes; i++)
        for (uint32_t cell = table->first_cell[i]; cell < table->first_cell[i + 1]; cell++)
            values[i * (numbers + 1) + layout->places[domain][table->cell_column[cell]]] =
                table->cell_value[cell];
    return (ClassNumbers){.values = values, .stride = numbers + 1};
}

/*
 * For an undirected edge, the values of the two ends are sorted in each dimension. The distance of
 * two such vectors is then at most the cost of either orientation.
 */
static void fill_vector(const EdgeLayout *layout, const EdgeVectors *vectors, EdgeGroup edge,
                        float *restrict values)
{
    const ClassNumbers *ends = &vectors->classes[VERTICES];
    const double *own = vectors->classes[EDGES].values + edge.own * vectors->classes[EDGES].stride;
    const double *source = ends->values + edge.source * ends->stride;
    const double *target = ends->values + edge.target * ends->stride;
    bool is_directed = vectors->graph->header->directed;

    for (int k = 0; k < layout->numbers[EDGES]; k++)
        *values++ = (float) own[k];
    for (int k = 0; k < layout->numbers[VERTICES]; k++) {
        *values++ = (float) (is_directed ? source[k] : min_double(source[k], target[k]));
        *values++ = (float) (is_directed ? target[k] : max_double(source[k], target[k]));
    }
}

EdgeVectors edge_vectors(const EdgeLayout *layout, const Graph *graph, Scratch *scratch)
{
    size_t count = graph->header->edges;
    float *values = SCRATCH_ARRAY(scratch, float, count * layout->dimensions);
    EdgeVectors vectors = {
        .graph = graph,
        .set = {.count = (int) count, .dimensions = layout->dimensions, .values = values},
        .edges = SCRATCH_ARRAY(scratch, EdgeGroup, count),
        .classes = {[VERTICES] = class_numbers(layout, graph, VERTICES, scratch),
                    [EDGES] = class_numbers(layout, graph, EDGES, scratch)}};

    /* An index stores the groups of a graph, but not its edges. */
    for (size_t group = 0, i = 0; group < graph->header->groups; group++)
        for (size_t end = i + graph->groups[group].count; i < end; i++)
            vectors.edges[i] = graph->groups[group];
    for (size_t i = 0; i < count; i++)
        fill_vector(layout, &vectors, vectors.edges[i], values + i * layout->dimensions);
    vectors.error =
        (kernels.largest_magnitude(values, count * layout->dimensions) * FLT_EPSILON + FLT_MIN) *
        (float) layout->dimensions;
    return vectors;
}

static void code_query(EdgeVectorQuery *query, double cap)
{
    const VectorSet *set = &query->vectors.set;
    double least[MOST_EDGE_DIMENSIONS];
    double most[MOST_EDGE_DIMENSIONS];

    for (int k = 0; k < set->dimensions; k++) {
        least[k] = most[k] = set_vector(set, 0)[k];
        for (int i = 1; i < set->count; i++) {
            least[k] = min_double(set_vector(set, i)[k], least[k]);
            most[k] = max_double(set_vector(set, i)[k], most[k]);
        }
    }

    EdgeQuantiser quantiser = edge_quantiser(least, most, set, cap);

    coded_edges_init(&query->coded, set);
    coded_edges_fill(&query->coded, &quantiser, set, query->vectors.error);
}

EdgeVectorQuery *edge_vector_query_create(const Graph *graph, CappedMeasure capped)
{
    EdgeLayout layout;

    if (!edge_layout_init(&layout, graph))
        return NULL;

    EdgeVectorQuery *query = host_alloc(sizeof(EdgeVectorQuery));

    query->layout = layout;
    scratch_init(&query->scratch);
    query->vectors = edge_vectors(&layout, graph, &query->scratch);
    block_query_init(&query->blocks, &query->vectors.set, GROUND_L1, capped);
    query->coded.codes = NULL;
    if (capped.cap < INFINITY && !layout.has_categories)
        code_query(query, capped.cap);
    return query;
}

void edge_vector_query_free(EdgeVectorQuery *query)
{
    if (query->coded.codes)
        coded_edges_free(&query->coded);
    block_query_free(&query->blocks);
    scratch_release(&query->scratch);
    host_free(query);
}

typedef struct EdgeSource {
    BlockSource source;
    const EdgeVectorQuery *query;
    const EdgeVectors *vectors;
} EdgeSource;

static void fill_from_edges(const BlockSource *source, int number, double cutoff, CostBlock *block)
{
    const EdgeSource *self = (const EdgeSource *) source;

    add_float_costs(&self->query->blocks, number, &self->vectors->set, block);
    for (int lane = 0; lane < BLOCK_LANES; lane++)
        block->errors[lane] += self->query->vectors.error + self->vectors->error;
}

double edge_vector_bound(const EdgeVectorQuery *query, const EdgeVectors *vectors, double cutoff)
{
    EdgeSource edges = {.source = {.count = vectors->set.count, .fill = fill_from_edges},
                        .query = query,
                        .vectors = vectors};

    return bound_by_blocks(&query->blocks, &edges.source, cutoff);
}
