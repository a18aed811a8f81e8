/*
 * A graph's features are sums over its edges and their ends: of the positive values of a number, of
 * its negative ones, of the uses of a word, and of the uses of any word of an attribute. They are
 * the attribute filter of Kriegel et al. as a sparse vector. The L1 distance of two such vectors,
 * plus the difference of the edge counts, is a lower bound of the edge matching distance.
 *
 * For a category that filter wants the larger of the total surplus and the total deficit of its
 * words. That is half the L1 distance of the word counts plus half the difference of their totals,
 * so each use adds a half to the word's feature and a half to the attribute's.
 */
#ifndef SIMILARITY_CORE_GRAPHS_SUMMARY_FEATURES_H
#define SIMILARITY_CORE_GRAPHS_SUMMARY_FEATURES_H

#include "core/base/bytes.h"
#include "core/graphs/graph.h"

#define WORD_USE 0.5

/* A larger sum is clamped to this, so that it fits a float. That only lowers the differences. */
#define LARGEST_FEATURE 1e30

typedef enum FeatureKind {
    FEATURE_NUMBER,
    FEATURE_WORD,
    FEATURE_ANY_WORD
} FeatureKind;

typedef struct Feature {
    uint32_t hash; /* which names it in a summary; a collision only lowers a bound */
    uint16_t kind;
    uint16_t attribute; /* those of the edges are numbered after those of the vertices */
    double value;       /* positive */
} Feature;

/* Replaces the content of `features` by those of the graph, each once, and returns their number. */
size_t graph_features(const Graph *graph, Bytes *features);

#endif
