/*
 * The stored form of an attributed graph.
 *
 * A class is all vertices, or all edges, that have the same attributes. A group is all edges of one
 * class whose ends are also of the same classes. A word is a value of a categorical attribute.
 *
 * Classes, groups and words are stored sorted, so a merge finds what two graphs have in common.
 * They come first, and make up the "content": all that the matching distances read. It has the same
 * bytes however the graph's vertices and edges were numbered.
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

/*
 * A named attribute. It takes `width` columns, one for each position of its longest array. A
 * table's attributes are sorted by name.
 */
typedef struct Attribute {
    uint32_t name; /* offset in `strings` */
    uint16_t kind;
    uint16_t width;
} Attribute;

static_assert(sizeof(Attribute) == 8, "Attribute is stored");

/* A group of `count` edges. In an undirected graph, source <= target. */
typedef struct EdgeGroup {
    uint16_t source; /* vertex classes */
    uint16_t target;
    uint16_t own; /* class of edge attributes */
    uint16_t count;
} EdgeGroup;

static_assert(sizeof(EdgeGroup) == 8, "EdgeGroup is stored");

typedef struct Edge {
    uint16_t source; /* vertices */
    uint16_t target;
    uint16_t group;
} Edge;

static_assert(sizeof(Edge) == 6, "Edge is stored");

typedef struct TableCounts {
    uint32_t cells;
    uint16_t attributes;
    uint16_t classes;
} TableCounts;

static_assert(sizeof(TableCounts) == 8, "TableCounts is stored");

/* The bits of GraphHeader.extras, which say what the text form has besides the attributes. */
#define HAS_MULTIGRAPH 0x01
#define IS_MULTIGRAPH 0x02
#define HAS_GRAPH_OBJECT 0x04
#define HAS_IDS 0x08
#define HAS_KEYS 0x10

typedef struct GraphHeader {
    uint32_t length_word; /* the varlena header, which the host sets */
    uint8_t version;
    uint8_t extras;
    /* The content starts here. */
    uint16_t directed;
    uint16_t vertices;
    uint16_t edges;
    uint16_t groups;
    uint16_t unused;
    uint32_t words;
    uint32_t string_bytes; /* padded to an even number */
    TableCounts tables[DOMAINS];
} GraphHeader;

static_assert(sizeof(GraphHeader) == 40, "GraphHeader is stored");

/*
 * The classes of the vertices or of the edges, as a compressed sparse row matrix. A cell is one
 * stored entry of it. The value of a categorical cell is the number of its word, from 1.
 */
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

/* Returns the size of a stored graph without its extra text. */
size_t graph_fixed_size(const GraphHeader *header);

/* Points `graph` at the arrays that follow the header, which must be aligned for a double. */
void graph_open(Graph *graph, const GraphHeader *header);

/* Orders graphs by the bytes of their content, and returns 0 if those are identical. */
int graph_compare_content(const Graph *a, const Graph *b);

/* Counts for each class how often the edges use it: as their own class, or as that of an end. */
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
