#include "core/graphs/edge_vectors.h"

#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/sets/set_blocks.h"

/* Graphs with more columns than this in a table are often sparse, and vectors would waste time. */
#define MOST_COLUMNS 64

struct EdgeVectorQuery {
    const Graph *graph;
    /* By column of a table: its place among the numeric ones. Categories go to a spare place. */
    uint8_t places[DOMAINS][MOST_COLUMNS];
    int numbers[DOMAINS];
    float largest;
    float *values;
    BlockQuery blocks;
};

static int dimensions_of(const EdgeVectorQuery *query)
{
    return query->numbers[EDGES] + 2 * query->numbers[VERTICES];
}

static bool place_columns(EdgeVectorQuery *query, Domain domain)
{
    const AttributeTable *table = &query->graph->tables[domain];
    int columns = 0;

    for (int i = 0; i < table->attribute_count; i++)
        if (table->attributes[i].kind != KIND_CATEGORY)
            query->numbers[domain] += table->attributes[i].width;
    for (int i = 0, next = 0; i < table->attribute_count; i++) {
        const Attribute *attribute = &table->attributes[i];

        if (columns + attribute->width > MOST_COLUMNS)
            return false;
        for (int k = 0; k < attribute->width; k++)
            query->places[domain][columns++] =
                (uint8_t) (attribute->kind == KIND_CATEGORY ? query->numbers[domain] : next++);
    }
    return true;
}

static bool has_same_attributes(const Graph *a, const Graph *b, Domain domain)
{
    if (a->tables[domain].attribute_count != b->tables[domain].attribute_count)
        return false;
    for (int i = 0; i < a->tables[domain].attribute_count; i++) {
        const Attribute *of_a = &a->tables[domain].attributes[i];
        const Attribute *of_b = &b->tables[domain].attributes[i];

        if (of_a->kind != of_b->kind || of_a->width != of_b->width ||
            strcmp(attribute_name(a, of_a), attribute_name(b, of_b)) != 0)
            return false;
    }
    return true;
}

/* Each class has its numbers, and then the spare place. */
static float *class_vectors(const EdgeVectorQuery *query, const Graph *graph, Domain domain,
                            Scratch *scratch)
{
    const AttributeTable *table = &graph->tables[domain];
    size_t stride = query->numbers[domain] + 1;
    float *vectors = SCRATCH_ZEROS(scratch, float, stride * table->classes);

    for (int i = 0; i < table->classes; i++)
        for (uint32_t cell = table->first_cell[i]; cell < table->first_cell[i + 1]; cell++)
            vectors[i * stride + query->places[domain][table->cell_column[cell]]] =
                (float) table->cell_value[cell];
    return vectors;
}

/* The ends of an undirected edge are sorted number by number, which beats both orientations. */
static VectorSet edge_vectors(const EdgeVectorQuery *query, const Graph *graph, float *values,
                              Scratch *scratch)
{
    const float *own = class_vectors(query, graph, EDGES, scratch);
    const float *ends = class_vectors(query, graph, VERTICES, scratch);
    size_t of_edge = query->numbers[EDGES];
    size_t of_end = query->numbers[VERTICES];
    int dimensions = dimensions_of(query);
    float *next = values;

    /* An index stores the groups of a graph, but not its edges. */
    for (const EdgeGroup *group = graph->groups; group < graph->groups + graph->header->groups;
         group++) {
        memcpy(next, own + group->own * (of_edge + 1), sizeof(float) * of_edge);
        next += of_edge;
        for (size_t k = 0; k < of_end; k++) {
            float source = ends[group->source * (of_end + 1) + k];
            float target = ends[group->target * (of_end + 1) + k];
            bool swaps = !graph->header->directed && source > target;

            *next++ = swaps ? target : source;
            *next++ = swaps ? source : target;
        }
        for (int copy = 1; copy < group->count; copy++, next += dimensions)
            memcpy(next, next - dimensions, sizeof(float) * dimensions);
    }
    return (VectorSet){.count = graph->header->edges, .dimensions = dimensions, .values = values};
}

static float largest_in(const VectorSet *set)
{
    return kernels.largest_magnitude(set->values, (size_t) set->count * set->dimensions);
}

EdgeVectorQuery *edge_vector_query_create(const Graph *graph, CappedMeasure capped)
{
    EdgeVectorQuery own = {.graph = graph};
    Scratch scratch;

    if (graph->header->edges == 0 || !place_columns(&own, VERTICES) ||
        !place_columns(&own, EDGES) || dimensions_of(&own) == 0)
        return NULL;
    own.values = host_alloc(sizeof(float) * graph->header->edges * dimensions_of(&own));
    scratch_init(&scratch);

    VectorSet set = edge_vectors(&own, graph, own.values, &scratch);

    scratch_release(&scratch);
    own.largest = largest_in(&set);
    block_query_init(&own.blocks, &set, GROUND_L1, capped);
    return memcpy(host_alloc(sizeof(own)), &own, sizeof(own));
}

void edge_vector_query_free(EdgeVectorQuery *query)
{
    block_query_free(&query->blocks);
    host_free(query->values);
    host_free(query);
}

typedef struct EdgeSource {
    BlockSource source;
    const BlockQuery *query;
    VectorSet set;
    float error; /* of a cost, from rounding the doubles of both graphs to floats */
} EdgeSource;

static void fill_from_edges(const BlockSource *source, int number, CostBlock *block)
{
    const EdgeSource *self = (const EdgeSource *) source;

    add_float_costs(self->query, number, &self->set, block);
    for (int lane = 0; lane < BLOCK_LANES; lane++)
        block->errors[lane] += self->error;
}

double edge_vector_bound(const EdgeVectorQuery *query, const Graph *graph, double cutoff)
{
    if (graph->header->edges == 0 || !has_same_attributes(query->graph, graph, VERTICES) ||
        !has_same_attributes(query->graph, graph, EDGES))
        return 0;

    EdgeSource edges = {.source = {.count = graph->header->edges, .fill = fill_from_edges},
                        .query = &query->blocks};
    Scratch scratch;

    scratch_init(&scratch);
    edges.set = edge_vectors(
        query, graph,
        SCRATCH_ARRAY(&scratch, float, (size_t) edges.source.count *dimensions_of(query)),
        &scratch);
    edges.error = ((query->largest + largest_in(&edges.set)) * FLT_EPSILON + FLT_MIN) *
                  (float) edges.set.dimensions;

    double bound = bound_by_blocks(&query->blocks, &edges.source, cutoff);

    scratch_release(&scratch);
    return bound;
}
