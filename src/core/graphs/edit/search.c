/*
 * Branch and bound over the mappings of the smaller graph's vertices to the larger one's.
 * Substituting a vertex never costs more than deleting it and inserting another, so every vertex of
 * the smaller graph gets a partner.
 *
 * A vertex is placed once it has a partner, and open until then. The lower bound is an assignment
 * problem over the open vertices, in which each is charged for its edges to placed vertices and for
 * half of its other edges.
 */
#include "core/graphs/edit/costs.h"

#include "core/base/host.h"
#include "core/base/simd.h"

#define SIDE MAX_EDIT_VERTICES

/* An improvement by less than this share may be mere rounding, and is not pursued. */
#define ROUNDING 1e-13

/* A node of the search tree. The rows are indexed in the order of placing, with the blank last. */
typedef struct Node {
    double spent; /* the cost among the placed vertices */
    int open_count;
    int open[SIDE]; /* the columns without a partner */
    /* By row and position in `open`: the cost of that pair and of its edges to placed vertices. */
    double known_cost[SIDE + 1][SIDE];
    int choices[SIDE]; /* positions in `open`, the most promising first */
    int tried;
} Node;

typedef struct Search {
    EditCosts costs;
    int order[SIDE + 1];
    double best;
    Node nodes[SIDE + 1];
} Search;

/*
 * Orders the vertices so that each has the most neighbours among those before it, which makes its
 * cost known early.
 */
static void choose_order(Search *search)
{
    const Bundles *rows = &search->costs.rows;
    int score[SIDE] = {};

    for (int u = 0; u < rows->vertices; u++)
        for (int w = 0; w < rows->vertices; w++)
            score[u] += rows->between[u][w] || rows->between[w][u];
    for (int depth = 0; depth < rows->vertices; depth++) {
        int next = 0;

        for (int u = 0; u < rows->vertices; u++)
            next = score[u] > score[next] ? u : next;
        search->order[depth] = next;
        score[next] = INT32_MIN;
        for (int u = 0; u < rows->vertices; u++)
            score[u] += rows->between[u][next] || rows->between[next][u] ? 2 * SIDE : 0;
    }
    search->order[rows->vertices] = rows->vertices;
}

typedef struct Degree {
    int out;
    int in;
} Degree;

static Degree degree_among(const Bundles *bundles, int vertex, const int *others, int count)
{
    Degree degree = {.out = 0, .in = 0};

    for (int i = 0; i < count; i++) {
        if (others[i] != vertex) {
            degree.out += bundle_size(bundles, vertex, others[i]);
            degree.in += bundle_size(bundles, others[i], vertex);
        }
    }
    return degree;
}

static void build_bound_problem(const Search *search, int depth, Assignment *problem,
                                Scratch *scratch)
{
    const EditCosts *costs = &search->costs;
    const Node *node = &search->nodes[depth];
    int blank = costs->rows.vertices;
    /* An undirected edge counts both as out and as in. */
    double share = costs->directed ? 0.5 : 0.25;
    Degree degrees[SIDE];

    assignment_init(problem, blank - depth, node->open_count, scratch);
    memset(problem->cost, 0, sizeof(double) * (blank - depth + 1) * padded(node->open_count));
    for (int j = 0; j < node->open_count; j++)
        degrees[j] = degree_among(&costs->columns, node->open[j], node->open, node->open_count);
    for (int row = depth; row < blank; row++) {
        Degree own =
            degree_among(&costs->rows, search->order[row], search->order + depth, blank - depth);
        double *cost = assignment_add_row(problem, 1);

        for (int j = 0; j < node->open_count; j++)
            cost[j] = node->known_cost[row][j] + share * (fabs((double) own.out - degrees[j].out) +
                                                          fabs((double) own.in - degrees[j].in));
    }
    if (costs->columns.vertices == blank)
        return;

    /* An inserted vertex brings all its edges, so this row is exact. */
    double *cost = assignment_add_blank(problem, costs->columns.vertices - blank);

    for (int j = 0; j < node->open_count; j++) {
        cost[j] = node->known_cost[blank][j];
        for (int other = 0; other < node->open_count; other++)
            cost[j] += other == j
                           ? 0
                           : link_cost(costs, blank, blank, node->open[j], node->open[other]) / 2;
    }
}

static void order_choices(Node *node, const Assignment *problem)
{
    double keys[SIDE];

    for (int j = 0; j < node->open_count; j++) {
        double key = problem->owner[j] == 0 ? -1 : problem->cost[j];
        int at = j;

        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
            node->choices[at] = node->choices[at - 1];
        }
        keys[at] = key;
        node->choices[at] = j;
    }
    node->tried = 0;
}

/* Bounds the node, and returns whether it is worth branching from. */
static bool evaluate(Search *search, int depth)
{
    Node *node = &search->nodes[depth];
    double cutoff = search->costs.are_whole && search->best < 1 / ROUNDING
                        ? search->best - 1
                        : search->best * (1 - ROUNDING);
    Assignment problem;
    Scratch scratch;

    if (node->spent > cutoff || search->best == 0)
        return false;
    scratch_init(&scratch);
    build_bound_problem(search, depth, &problem, &scratch);

    double rest = kernels.solve_assignment(&problem, cutoff - node->spent, &scratch);
    bool may_improve = rest <= cutoff - node->spent;
    bool is_complete = depth == search->costs.rows.vertices;

    if (may_improve && is_complete)
        search->best = node->spent + rest;
    else if (may_improve)
        order_choices(node, &problem);
    scratch_release(&scratch);
    return may_improve && !is_complete;
}

static void place(Search *search, int depth, int choice)
{
    const Node *node = &search->nodes[depth];
    Node *next = &search->nodes[depth + 1];

    next->spent = node->spent + node->known_cost[depth][choice];
    next->open_count = node->open_count - 1;
    for (int j = 0; j < next->open_count; j++)
        next->open[j] = node->open[j + (j >= choice)];
    for (int row = depth + 1; row <= search->costs.rows.vertices; row++)
        for (int j = 0; j < next->open_count; j++)
            next->known_cost[row][j] =
                node->known_cost[row][j + (j >= choice)] +
                link_cost(&search->costs, search->order[row], search->order[depth], next->open[j],
                          node->open[choice]);
}

/*
 * Returns whether `a` gets the columns, such that d(a, b) and d(b, a) are the same computation. The
 * edit distance depends on more than the content, so the vertices and edges break a tie.
 */
static bool takes_columns(const Graph *a, const Graph *b)
{
    int order = a->header->vertices - b->header->vertices;

    order = order ? order : graph_compare_content(a, b);
    return (order ? order
                  : memcmp(a->vertex_class, b->vertex_class,
                           a->extra_text - (const char *) a->vertex_class)) > 0;
}

double graph_edit_distance(const Graph *a, const Graph *b, const Weights *weights)
{
    bool a_is_columns = takes_columns(a, b);
    Scratch scratch;

    scratch_init(&scratch);

    Search *search = SCRATCH_ARRAY(&scratch, Search, 1);
    Node *root = &search->nodes[0];

    edit_costs_init(&search->costs, a_is_columns ? b : a, a_is_columns ? a : b, weights, &scratch);
    choose_order(search);
    search->best = INFINITY;
    root->spent = 0;
    root->open_count = search->costs.columns.vertices;
    for (int v = 0; v < root->open_count; v++) {
        root->open[v] = v;
        for (int row = 0; row <= search->costs.rows.vertices; row++)
            root->known_cost[row][v] = search->costs.vertex[search->order[row]][v];
    }
    for (int depth = evaluate(search, 0) ? 0 : -1; depth >= 0;) {
        Node *node = &search->nodes[depth];

        if (node->tried == node->open_count) {
            depth--;
            continue;
        }
        place(search, depth, node->choices[node->tried++]);
        depth += evaluate(search, depth + 1);
        host_check_interrupts();
    }

    double distance = search->best;

    scratch_release(&scratch);
    return distance;
}
