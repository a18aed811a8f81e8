#include "core/graphs/graph.h"

/* Defines the stored order of the arrays: widest first, so that each is aligned. */
#define FOR_EACH_ARRAY(DO)                                                                         \
    DO(tables[VERTICES].cell_value, header->tables[VERTICES].cells)                                \
    DO(tables[EDGES].cell_value, header->tables[EDGES].cells)                                      \
    DO(tables[VERTICES].attributes, header->tables[VERTICES].attributes)                           \
    DO(tables[EDGES].attributes, header->tables[EDGES].attributes)                                 \
    DO(tables[VERTICES].first_cell, header->tables[VERTICES].classes + 1)                          \
    DO(tables[EDGES].first_cell, header->tables[EDGES].classes + 1)                                \
    DO(words, header->words)                                                                       \
    DO(tables[VERTICES].cell_column, header->tables[VERTICES].cells)                               \
    DO(tables[EDGES].cell_column, header->tables[EDGES].cells)                                     \
    DO(groups, header->groups)                                                                     \
    DO(class_size, header->tables[VERTICES].classes)                                               \
    DO(strings, header->string_bytes)                                                              \
    DO(vertex_class, header->vertices)                                                             \
    DO(edges, header->edges)

size_t graph_fixed_size(const GraphHeader *header)
{
    size_t size = sizeof(GraphHeader);

#define ADD_SIZE(array, count) size += sizeof(((Graph *) NULL)->array[0]) * (count);
    FOR_EACH_ARRAY(ADD_SIZE)
    return size;
}

void graph_open(Graph *graph, const GraphHeader *header)
{
    char *next = (char *) (header + 1);

    assert((uintptr_t) header % alignof(double) == 0);
#define POINT_AT(array, count)                                                                     \
    graph->array = (void *) next;                                                                  \
    next += sizeof(graph->array[0]) * (count);
    FOR_EACH_ARRAY(POINT_AT)
    graph->extra_text = next;
    graph->header = header;
    for (int domain = 0; domain < DOMAINS; domain++) {
        graph->tables[domain].attribute_count = header->tables[domain].attributes;
        graph->tables[domain].classes = header->tables[domain].classes;
    }
}

int graph_compare_content(const Graph *a, const Graph *b)
{
    const char *a_start = (const char *) &a->header->directed;
    const char *b_start = (const char *) &b->header->directed;
    size_t a_size = (const char *) a->vertex_class - a_start;
    size_t b_size = (const char *) b->vertex_class - b_start;

    return a_size != b_size ? THREE_WAY(a_size, b_size) : memcmp(a_start, b_start, a_size);
}

void graph_class_uses(const Graph *graph, Domain domain, int *uses)
{
    memset(uses, 0, sizeof(int) * graph->tables[domain].classes);
    for (int i = 0; i < graph->header->groups; i++) {
        const EdgeGroup *group = &graph->groups[i];

        if (domain == EDGES) {
            uses[group->own] += group->count;
        } else {
            uses[group->source] += group->count;
            uses[group->target] += group->count;
        }
    }
}
