/*
 * The stored form of an attributed graph.
 *
 * Vertices with the same attributes form a class, and so do edges; classes are kept in the order
 * of their content. All that a distance reads (the "content") thus comes first and is the same
 * bytes however the graph was numbered, and two graphs' common parts are found by a merge.
 */
#ifndef SIMILARITY_CORE_GRAPHS_GRAPH_H
#define SIMILARITY_CORE_GRAPHS_GRAPH_H

#include "core/base/common.h"

typedef enum Domain {
    VERTICES,
    EDGES
} Domain;

#define DOMAINS 2

typedef enum AttributeKind {
    KIND_NUMBER,
    KIND_ARRAY,
    KIND_CATEGORY
} AttributeKind;

/* A name, which spans one column for each position of its longest array. Sorted by name. */
typedef struct Attribute {
    uint32_t name; /* offset in `strings` */
    uint16_t kind;
    uint16_t width;
} Attribute;

/* Edges alike in their own attributes and in their ends'. If undirected, source <= target. */
typedef struct EdgeGroup {
    uint16_t source; /* vertex classes */
    uint16_t target;
    uint16_t own; /* class of edge attributes */
    uint16_t count;
} EdgeGroup;

typedef struct Edge {
    uint16_t source; /* vertices */
    uint16_t target;
    uint16_t group;
} Edge;

typedef struct TableCounts {
    uint32_t cells;
    uint16_t attributes;
    uint16_t classes;
} TableCounts;

/* Bits of GraphHeader.extras: what there is to print beside the attributes. */
#define HAS_MULTIGRAPH 0x01
#define IS_MULTIGRAPH 0x02
#define HAS_GRAPH_OBJECT 0x04
#define HAS_IDS 0x08
#define HAS_KEYS 0x10

typedef struct GraphHeader {
    uint32_t length_word; /* the host's */
    uint8_t version;
    uint8_t extras;
    /* The content starts here. */
    uint16_t directed;
    uint16_t vertices;
    uint16_t edges;
    uint16_t groups;
    uint16_t unused;
    uint32_t words;
    uint32_t string_bytes; /* even */
    TableCounts tables[DOMAINS];
} GraphHeader;

/* Each class is a sparse row of cells. A category's value is its word's number, from 1. */
typedef struct AttributeTable {
    int attribute_count;
    int classes;
    Attribute *attributes;
    uint32_t *first_cell; /* classes + 1 */
    uint16_t *cell_column;
    double *cell_value;
} AttributeTable;

typedef struct Graph {
    const GraphHeader *header;
    AttributeTable tables[DOMAINS];
    uint32_t *words; /* offsets in `strings` of the categories as JSON, sorted */
    EdgeGroup *groups;
    uint16_t *class_size; /* vertices in each class */
    char *strings;
    /* The content ends here. */
    uint16_t *vertex_class;
    Edge *edges;
    /* JSON texts, each ended by a zero byte: the graph object, the ids, the keys ("" for none) */
    char *extra_text;
} Graph;

/* The bytes of a graph up to its extra text. */
size_t graph_fixed_size(const GraphHeader *header);

/* Points `graph` at the arrays that follow the header, which is aligned for a double. */
void graph_open(Graph *graph, const GraphHeader *header);

/* A total order of contents; 0 for graphs that no distance can tell apart by their bytes. */
int graph_compare_content(const Graph *a, const Graph *b);

/* How often each class occurs among the edges: as their attributes, or as their ends. */
void graph_class_uses(const Graph *graph, Domain domain, int *uses);

static inline const char *attribute_name(const Graph *graph, const Attribute *attribute)
{
    return graph->strings + attribute->name;
}

static inline const char *graph_word(const Graph *graph, int number)
{
    return graph->strings + graph->words[number - 1];
}

#endif
