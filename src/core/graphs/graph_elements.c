#include "core/graphs/graph_elements.h"

#include "core/base/host.h"
#include "core/base/simd.h"
#include "core/graphs/cost_rows.h"
#include "core/graphs/sparse_matching.h"

typedef struct EdgePair {
    ElementPair elements;
    const Graph *query;
    const Graph *graph;
    SparseAssignment sparse; /* unused while it has no rows */
    Scratch *scratch;
} EdgePair;

static double matching_cost(const ElementPair *elements, double cap, double cutoff)
{
    const EdgePair *edges = (const EdgePair *) elements;
    GraphPair pair;

    if (edges->sparse.rows > 0)
        return solve_sparse_assignment(&edges->sparse, cutoff, edges->scratch);
    graph_pair_open(&pair, edges->graph, edges->query, EDGES, NULL);
    pair.cap = cap;

    double cost = graph_pair_distance(&pair, 0, cutoff);

    graph_pair_close(&pair);
    return cost;
}

/* Each group of `rows` is a row, and each edge of `columns` a column. */
static void open_costs(GraphPair *pair, CostRows *costs, const Graph *rows, const Graph *columns)
{
    graph_pair_open_as(pair, rows, columns, EDGES, NULL);
    cost_rows_init(costs, pair, columns->groups, columns->header->groups);
}

/* The solver is quickest with the larger graph as its rows. */
static double transport_cost(const ElementPair *elements, double cutoff)
{
    const EdgePair *edges = (const EdgePair *) elements;
    bool query_is_rows = elements->query_count > elements->value_count;
    const Graph *rows = query_is_rows ? edges->query : edges->graph;
    Assignment problem;
    GraphPair pair;
    CostRows costs;

    open_costs(&pair, &costs, rows, query_is_rows ? edges->graph : edges->query);
    assignment_init(&problem, rows->header->groups, costs.columns, &pair.scratch);
    for (const EdgeGroup *group = rows->groups; group < rows->groups + rows->header->groups;
         group++)
        cost_rows_fill(&costs, *group, assignment_add_row(&problem, group->count));

    double cost = kernels.solve_transport(&problem, cutoff, &pair.scratch);

    graph_pair_close(&pair);
    return cost;
}

static bool add_group(NearestCosts *nearest, const Graph *rows, int group, int partner, double cost)
{
    bool goes_on = true;

    for (int i = 0; i < rows->groups[group].count && goes_on; i++)
        goes_on = nearest_add(nearest, group, partner, cost);
    return goes_on;
}

/* The elements and their partners are numbered by their groups. */
static void nearest_groups(const Graph *rows, const Graph *columns, NearestCosts *nearest)
{
    GraphPair pair;
    CostRows costs;

    open_costs(&pair, &costs, rows, columns);

    double *row = SCRATCH_ARRAY(&pair.scratch, double, padded(costs.columns));

    for (int group = 0; group < rows->header->groups; group++) {
        int best = 0;

        cost_rows_fill(&costs, rows->groups[group], row);
        for (int j = 1; j < costs.columns; j++)
            best = row[j] < row[best] ? j : best;
        if (!add_group(nearest, rows, group, costs.column_group[best], row[best]))
            break;
        host_check_interrupts();
    }
    graph_pair_close(&pair);
}

static void find_nearest(const ElementPair *elements, bool of_query, NearestCosts *nearest)
{
    const EdgePair *edges = (const EdgePair *) elements;

    nearest_groups(of_query ? edges->query : edges->graph, of_query ? edges->graph : edges->query,
                   nearest);
}

/*
 * Returns a lower bound of the distance. If few pairs of edges cost less than the cap, it lists
 * them in pair->sparse and bounds by the sizes alone, since the exact distance is then cheap.
 */
static double try_vectors(const EdgeVectorQuery *query, EdgePair *pair, double cutoff)
{
    bool may_be_sparse = query->coded.codes != NULL;
    SideCosts sizes = {.query_count = pair->elements.query_count,
                       .value_count = pair->elements.value_count};
    double bound = element_bound(query->blocks.capped.measure, &sizes);

    if (bound > cutoff || (!may_be_sparse && cutoff == INFINITY))
        return bound;

    EdgeVectors vectors = edge_vectors(&query->layout, pair->graph, pair->scratch);

    if (may_be_sparse && find_sparse_pairs(query, &vectors, &pair->sparse, pair->scratch))
        return bound;
    return cutoff < INFINITY ? edge_vector_bound(query, &vectors, cutoff) : bound;
}

double graph_element_distance(const GraphQuery *query, const Graph *graph, double cutoff)
{
    Scratch scratch;
    EdgePair pair = {.elements = {.query_count = query->graph->header->edges,
                                  .value_count = graph->header->edges,
                                  .matching_cost = matching_cost,
                                  .transport_cost = transport_cost,
                                  .find_nearest = find_nearest},
                     .query = query->graph,
                     .graph = graph,
                     .scratch = &scratch};
    double distance = -INFINITY;

    scratch_init(&scratch);
    if (query->edges && graph->header->edges > 0 && has_same_attributes(query->graph, graph))
        distance = try_vectors(query->edges, &pair, cutoff);
    if (!(distance > cutoff))
        distance = element_distance(query->capped, &pair.elements, cutoff);
    scratch_release(&scratch);
    return distance;
}

void graph_nearest_pairs(const Graph *query, const Graph *graph, MatchedPair *pairs)
{
    MatchedPair *by_group = host_alloc(sizeof(MatchedPair) * query->header->groups);
    int first_edge[MAX_ELEMENTS];

    nearest_groups(query, graph, &(NearestCosts){.cutoff = INFINITY, .pairs = by_group});
    for (int edge = graph->header->edges - 1; edge >= 0; edge--)
        first_edge[graph->edges[edge].group] = edge;
    for (int edge = 0; edge < query->header->edges; edge++) {
        const MatchedPair *found = &by_group[query->edges[edge].group];

        pairs[edge] = (MatchedPair){.a = first_edge[found->a], .b = edge, .cost = found->cost};
    }
    host_free(by_group);
}
