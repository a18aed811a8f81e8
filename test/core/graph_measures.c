/* The measures on graphs against their definitions. */
#include "random_graphs.h"

#include "core/graphs/sparse_matching.h"

typedef struct MeasuredPair {
    CappedMeasure capped;
    const Graph *query;
    const Graph *graph;
} MeasuredPair;

static double measure_with_cutoff(const void *context, double cutoff)
{
    const MeasuredPair *pair = context;

    return measure_of(pair->capped, pair->query, pair->graph, cutoff);
}

/* Returns whether the bound is of any use. */
static bool check_vector_bound(const MeasuredPair *pair, double distance)
{
    EdgeVectorQuery *query = edge_vector_query_create(pair->query, pair->capped);

    if (!query)
        return false;

    double bound = 0;

    if (has_same_attributes(pair->query, pair->graph)) {
        EdgeVectors vectors = edge_vectors(&query->layout, pair->graph, &query->scratch);

        bound = edge_vector_bound(query, &vectors, INFINITY);
    }
    CHECK(bound <= distance);
    edge_vector_query_free(query);
    return bound > distance / 2;
}

/* The cap, if any, is about the cost of the cheapest among `tries` random pairs. */
static MeasuredPair check_measure(const TestGraph *graphs, int tries, double *distance)
{
    static double cost[MAX_REFERENCE][MAX_REFERENCE];
    TestPair costs = {.a = &graphs[0], .b = &graphs[1], .matched = EDGES, .penalty = NO_PENALTY};
    int rows = graphs[0].draft.count[EDGES];
    int columns = graphs[1].draft.count[EDGES];
    double cheapest = INFINITY;

    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            cost[i][j] = reference_cost(&costs, i, j);
    while (tries-- > 0) {
        /* Compilers differ in the order in which they evaluate arguments. */
        int row = random_below(rows + !rows);
        int column = random_below(columns + !columns);

        cheapest = fmin(reference_cost(&costs, row, column), cheapest);
    }

    CappedMeasure capped = random_measure(cheapest, false);
    MeasuredPair pair = {.capped = capped, .query = &graphs[0].graph, .graph = &graphs[1].graph};
    double expected = reference_measure(capped, rows, columns, cost);

    *distance = same_everywhere(measure_with_cutoff(&pair, INFINITY));
    CHECK(isnan(expected) || *distance == expected || close_to(*distance, expected) ||
          (capped.cap < INFINITY && fabs(*distance - expected) <= 1e-13));
    CHECK(!capped.measure->is_symmetric ||
          *distance == measure_of(capped, pair.graph, pair.query, INFINITY));
    check_abandoning(measure_with_cutoff, &pair, *distance);
    return pair;
}

void test_graph_measures(void)
{
    static TestGraph graphs[2];
    int kinds[NAMES];
    int useful_bounds = 0;

    for (int round = 0; round < 6000; round++) {
        bool directed = random_below(2);

        choose_kinds(kinds);
        for (int i = 0; i < 2; i++) {
            int vertices = random_below(9);

            make_graph(&graphs[i], vertices, random_below(round % 50 ? 10 : 60), directed, kinds,
                       round % NUMBER_STYLES);
            if (round % 3 == 0)
                shift_numbers(&graphs[i]);
        }

        double distance;
        MeasuredPair pair = check_measure(graphs, 1, &distance);

        useful_bounds += check_vector_bound(&pair, distance);
    }
    CHECK(useful_bounds > 300);
}

static bool is_matched_sparsely(const MeasuredPair *pair)
{
    EdgeVectorQuery *query = edge_vector_query_create(pair->query, pair->capped);
    bool is_sparse = pair->capped.cap < INFINITY && has_same_attributes(pair->query, pair->graph);
    SparseAssignment problem;

    if (is_sparse) {
        EdgeVectors vectors = edge_vectors(&query->layout, pair->graph, &query->scratch);

        is_sparse = find_sparse_pairs(query, &vectors, &problem, &query->scratch);
    }
    edge_vector_query_free(query);
    return is_sparse;
}

void test_sparse_matching(void)
{
    static TestGraph graphs[2];
    int sparse = 0;

    for (int round = 0; round < 1500; round++) {
        bool directed = random_below(2);
        double distance;

        for (int i = 0; i < 2; i++) {
            int vertices = 10 + random_below(30);

            make_graph(&graphs[i], vertices, 10 + random_below(50), directed, only_numbers,
                       round % NUMBER_STYLES);
            if (round % 7 == 0)
                shift_numbers(&graphs[i]);
        }

        MeasuredPair pair = check_measure(graphs, 15, &distance);

        sparse += is_matched_sparsely(&pair) && distance < 1;
    }
    CHECK(sparse > 80);
}
