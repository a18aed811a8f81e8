#include "core/edit_costs.h"

#include "core/host.h"
#include "core/simd.h"

static void gather_bundles(Bundles *bundles, const Graph *graph, Scratch *scratch)
{
    int edges = graph->header->edges;

    *bundles = (Bundles){graph->header->vertices, 1};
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

/* The costs of all classes of a domain against each other, with a last row for the blank. */
typedef struct ClassCosts {
    size_t stride;
    int blank;
    double *cost;
    double *row_to_blank;
} ClassCosts;

static ClassCosts class_costs(const AttributeSpace *space, bool *are_whole, Scratch *scratch)
{
    ClassCosts costs = {padded(space->column_classes), space->row_classes};

    costs.cost = SCRATCH_ARRAY(scratch, double, costs.stride *(costs.blank + 1));
    costs.row_to_blank = SCRATCH_ZEROS(scratch, double, costs.blank + 1);
    for (int row = 0; row <= costs.blank; row++) {
        double *cost = costs.cost + row * costs.stride;

        kernels.attribute_costs(space, row, cost);
        for (int k = 0; k < space->axes; k++)
            costs.row_to_blank[row] +=
                min_double(fabs(space->rows[(size_t) row * space->axes + k]), space->cap[k]) *
                space->weight[k];
        for (int j = 0; j < space->column_classes; j++)
            *are_whole &= cost[j] == floor(cost[j]);
        *are_whole &= costs.row_to_blank[row] == floor(costs.row_to_blank[row]);
        host_check_interrupts();
    }
    return costs;
}

static double edge_cost(const ClassCosts *classes, const int *a, int a_size, int i, const int *b,
                        int b_size, int j)
{
    if (j >= b_size)
        return 1 + classes->row_to_blank[a[i]];
    return (i >= a_size) +
           classes->cost[(i < a_size ? a[i] : classes->blank) * classes->stride + b[j]];
}

/* Parallel edges are matched among themselves. */
static double match_bundles(const EditCosts *costs, const ClassCosts *classes, int row_bundle,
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
        return more ? edge_cost(classes, a, a_size, 0, b, b_size, 0) : 0;
    scratch_init(&scratch);
    assignment_init(&problem, fewer, more, &scratch);
    for (int i = 0; i < fewer + (more > fewer); i++) {
        double *cost = i < fewer ? assignment_add_row(&problem, 1)
                                 : assignment_add_blank(&problem, more - fewer);

        for (int j = 0; j < padded(more); j++)
            cost[j] = j >= more          ? 0
                      : a_size <= b_size ? edge_cost(classes, a, a_size, i, b, b_size, j)
                                         : edge_cost(classes, a, a_size, j, b, b_size, i);
    }

    double total = kernels.solve_assignment(&problem, INFINITY, &scratch);

    scratch_release(&scratch);
    return total;
}

void edit_costs_init(EditCosts *costs, const Graph *rows, const Graph *columns,
                     const Weights *weights, Scratch *scratch)
{
    Vocabulary vocabulary;
    ClassCosts classes[DOMAINS];

    costs->directed = rows->header->directed;
    costs->are_whole = true;
    gather_bundles(&costs->rows, rows, scratch);
    gather_bundles(&costs->columns, columns, scratch);
    vocabulary_init(&vocabulary, rows, columns, scratch);
    for (Domain domain = VERTICES; domain <= EDGES; domain++) {
        AttributeSpace space;

        attribute_space_init(&space, rows, columns, domain, &vocabulary, weights, scratch);
        classes[domain] = class_costs(&space, &costs->are_whole, scratch);
    }

    costs->bundle =
        SCRATCH_ARRAY(scratch, double, (size_t) costs->rows.count * costs->columns.count);
    for (int i = 0; i < costs->rows.count; i++) {
        for (int j = 0; j < costs->columns.count; j++)
            costs->bundle[i * costs->columns.count + j] =
                match_bundles(costs, &classes[EDGES], i, j);
        host_check_interrupts();
    }
    for (int u = 0; u <= costs->rows.vertices; u++) {
        bool is_blank = u == costs->rows.vertices;
        const double *cost =
            classes[VERTICES].cost +
            (is_blank ? classes[VERTICES].blank : rows->vertex_class[u]) * classes[VERTICES].stride;

        for (int v = 0; v < costs->columns.vertices; v++)
            costs->vertex[u][v] =
                is_blank + cost[columns->vertex_class[v]] + bundle_cost(costs, u, u, v, v);
    }
}
