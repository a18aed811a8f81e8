/*
 * A draft is a graph as plain lists of vertices and edges, which are its elements. Input builds the
 * stored form (graph.h) from a draft, and output turns it back into one.
 */
#ifndef SIMILARITY_CORE_GRAPHS_GRAPH_DRAFT_H
#define SIMILARITY_CORE_GRAPHS_GRAPH_DRAFT_H

#include "core/base/scratch.h"
#include "core/graphs/graph.h"

typedef struct DraftAttribute {
    const char *name;
    AttributeKind kind;
    int length; /* 1 unless an array, and never 0 */
    const double *numbers;
    const char *word; /* a category, as JSON */
} DraftAttribute;

typedef struct DraftElement {
    int attribute_count;
    DraftAttribute *attributes; /* no name twice */
    /* As JSON: an edge's key, or a vertex's id unless that is its position. Otherwise NULL. */
    const char *label;
    int source;
    int target;
} DraftElement;

typedef struct GraphDraft {
    bool directed;
    uint8_t multigraph;       /* HAS_MULTIGRAPH and IS_MULTIGRAPH */
    const char *graph_object; /* as JSON, or NULL */
    int count[DOMAINS];
    DraftElement *elements[DOMAINS];
} GraphDraft;

typedef struct BuiltGraph {
    GraphHeader *header; /* in the host's memory; NULL if the draft is refused */
    size_t size;
    /*
     * Why it was refused: `ambiguous_name` is used with two `kinds`, or, if that is NULL, the
     * domain `crowded` has more than MAX_DIMENSIONS attributes.
     */
    const char *ambiguous_name;
    AttributeKind kinds[2];
    Domain crowded;
} BuiltGraph;

BuiltGraph graph_build(const GraphDraft *draft);

/*
 * The elements of one class share their attributes, which are sorted by name and point into the
 * graph.
 */
void graph_to_draft(const Graph *graph, GraphDraft *draft, Scratch *scratch);

#endif
