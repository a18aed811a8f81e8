#include "core/graphs/edit/costs.h"

#include "core/base/host.h"
#include "core/base/simd.h"

static void gather_bundles(Bundles *bundles, const Graph *graph, Scratch *scratch)
{
    int edges = graph->header->edges;

    *bundles = (Bundles){.vertices = graph->header->vertices, .count = 1};
    bundles->first = SCRATCH_ZEROS(scratch, int, edges + 3);
    bundles->classes = SCRATCH_ARRAY(scratch, int, edges);
    for (const Edge *edge = graph->edges; edge < graph->edges + edges; edge++) {
        uint16_t *bundle = &bundles->between[edge->source][edge->target];

        *bundle = *bundle ? *bundle : bundles->count++;
        if (!graph->header->directed)
            bundles->between[edge->target][edge->source] = *bundle;
        bundles->first[*bundle + 2]++;
    }
    for (int i = 2; i <= bundles->count + 1; i++)
        bundles->first[i] += bundles->first[i - 1];
    for (const Edge *edge = graph->edges; edge < graph->edges + edges; edge++)
        bundles->classes[bundles->first[bundles->between[edge->source][edge->target] + 1]++] =
            graph->groups[edge->group].own;
}

/*
 * Returns the cost of edge i of bundle a against edge j of bundle b. An index past the end of its
 * bundle stands for the blank.
 */
static double edge_cost(const AttributeSpace *edges, const int *a, int a_size, int i, const int *b,
                        int b_size, int j)
{
    return (i >= a_size || j >= b_size) +
           attribute_space_cost(edges, i < a_size ? a[i] : edges->row_classes,
                                j < b_size ? b[j] : edges->column_classes);
}

/* Returns the cost of the best matching between the parallel edges of two bundles. */
static double match_bundles(const EditCosts *costs, const AttributeSpace *edges, int row_bundle,
                            int column_bundle)
{
    const int *a = costs->rows.classes + costs->rows.first[row_bundle];
    const int *b = costs->columns.classes + costs->columns.first[column_bundle];
    int a_size = costs->rows.first[row_bundle + 1] - costs->rows.first[row_bundle];
    int b_size = costs->columns.first[column_bundle + 1] - costs->columns.first[column_bundle];
    int fewer = min_int(a_size, b_size);
    int more = max_int(a_size, b_size);
    Assignment problem;
    Scratch scratch;

    if (more <= 1)
        return more ? edge_cost(edges, a, a_size, 0, b, b_size, 0) : 0;
    scratch_init(&scratch);
    assignment_init(&problem, fewer, more, &scratch);
    for (int i = 0; i < fewer + (more > fewer); i++) {
        double *cost = i < fewer ? assignment_add_row(&problem, 1)
                                 : assignment_add_blank(&problem, more - fewer);

        for (int j = 0; j < padded(more); j++)
            cost[j] = j >= more          ? 0
                      : a_size <= b_size ? edge_cost(edges, a, a_size, i, b, b_size, j)
                                         : edge_cost(edges, a, a_size, j, b, b_size, i);
        host_check_interrupts();
    }

    double total = kernels.solve_assignment(&problem, INFINITY, &scratch);

    scratch_release(&scratch);
    return total;
}

void edit_costs_init(EditCosts *costs, const Graph *rows, const Graph *columns,
                     const Weights *weights, Scratch *scratch)
{
    Vocabulary vocabulary;
    AttributeSpace spaces[DOMAINS];

    assert(rows->header->directed == columns->header->directed);
    assert(rows->header->vertices <= columns->header->vertices);
    assert(columns->header->vertices <= MAX_EDIT_VERTICES);
    costs->directed = rows->header->directed;
    costs->are_whole = true;
    gather_bundles(&costs->rows, rows, scratch);
    gather_bundles(&costs->columns, columns, scratch);
    vocabulary_init(&vocabulary, rows, columns, scratch);
    for (Domain domain = VERTICES; domain <= EDGES; domain++)
        attribute_space_init(&spaces[domain], rows, columns, domain, &vocabulary, weights, scratch);

    costs->bundle =
        SCRATCH_ARRAY(scratch, double, (size_t) costs->rows.count * costs->columns.count);
    for (int i = 0; i < costs->rows.count; i++) {
        for (int j = 0; j < costs->columns.count; j++) {
            double cost = match_bundles(costs, &spaces[EDGES], i, j);

            costs->bundle[i * costs->columns.count + j] = cost;
            costs->are_whole &= cost == floor(cost);
        }
        host_check_interrupts();
    }
    for (int u = 0; u <= costs->rows.vertices; u++) {
        bool is_blank = u == costs->rows.vertices;
        int row_class = is_blank ? spaces[VERTICES].row_classes : rows->vertex_class[u];

        for (int v = 0; v < costs->columns.vertices; v++) {
            double own =
                attribute_space_cost(&spaces[VERTICES], row_class, columns->vertex_class[v]);

            costs->vertex[u][v] = is_blank + own + bundle_cost(costs, u, u, v, v);
            costs->are_whole &= own == floor(own);
        }
    }
}
