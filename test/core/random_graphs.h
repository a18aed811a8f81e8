/* Random graphs, which also keep their attributes in plain terms, and their costs by definition. */
#ifndef SIMILARITY_TEST_RANDOM_GRAPHS_H
#define SIMILARITY_TEST_RANDOM_GRAPHS_H

#include "harness.h"

#include "core/graphs/graph_draft.h"
#include "core/graphs/graph_pair.h"

#define NAMES 4
#define MAX_WIDTH 3
#define MAX_LARGE 600

extern Weight weight_list[NAMES];
extern const int only_numbers[NAMES];

/* An element in plain terms: for each name a word, some numbers, or neither. */
typedef struct Plain {
    const char *word[NAMES];
    double numbers[NAMES][MAX_WIDTH];
    DraftAttribute attributes[NAMES];
} Plain;

typedef struct TestGraph {
    GraphDraft draft;
    DraftElement elements[DOMAINS][MAX_LARGE];
    Plain plain[DOMAINS][MAX_LARGE];
    BuiltGraph built;
    Graph graph;
} TestGraph;

typedef struct TestPair {
    const TestGraph *a;
    const TestGraph *b;
    Domain matched;
    const Weights *weights;
    double penalty;
} TestPair;

/* Makes `kinds` for make_graph(). */
void choose_kinds(int *kinds);

/* `kinds` has an AttributeKind for each name, or -1. */
void make_graph(TestGraph *test, int vertices, int edges, bool directed, const int *kinds,
                int style);

/* Makes the stored form from the draft. */
void build_graph(TestGraph *test);

/* The numbers then differ only in digits that a float lacks. */
void shift_numbers(TestGraph *test);

/* An index out of range stands for a blank. The first leaves out the ends of an edge. */
double own_cost(const TestPair *pair, Domain domain, int i, int j);
double reference_cost(const TestPair *pair, int i, int j);

/* The distance that the core computes. */
double measure_of(CappedMeasure capped, const Graph *query, const Graph *graph, double cutoff);

#endif
