#include "core/graphs/graph_pair.h"

#include "core/base/simd.h"
#include "core/graphs/cost_rows.h"

static int matched_count(const Graph *graph, Domain matched)
{
    return matched == EDGES ? graph->header->edges : graph->header->vertices;
}

void graph_pair_open(GraphPair *pair, const Graph *a, const Graph *b, Domain matched,
                     const Weights *weights)
{
    int surplus = matched_count(a, matched) - matched_count(b, matched);
    bool a_is_columns = surplus ? surplus > 0 : graph_compare_content(a, b) > 0;

    graph_pair_open_as(pair, a_is_columns ? b : a, a_is_columns ? a : b, matched, weights);
    pair->a_is_columns = a_is_columns;
}

void graph_pair_open_as(GraphPair *pair, const Graph *rows, const Graph *columns, Domain matched,
                        const Weights *weights)
{
    assert(rows->header->directed == columns->header->directed);
    pair->matched = matched;
    pair->a_is_columns = false;
    pair->rows = rows;
    pair->columns = columns;
    pair->leftovers = matched_count(columns, matched) - matched_count(rows, matched);
    pair->cap = INFINITY;

    scratch_init(&pair->scratch);
    vocabulary_init(&pair->vocabulary, pair->rows, pair->columns, &pair->scratch);
    for (Domain domain = VERTICES; domain <= matched; domain++)
        attribute_space_init(&pair->spaces[domain], pair->rows, pair->columns, domain,
                             &pair->vocabulary, weights, &pair->scratch);
}

/* One graph's elements in groups. A group of vertices has only `own` and `count`. */
typedef struct Groups {
    int count;
    EdgeGroup *group; /* with the counts that are still unmatched */
    int *rank[DOMAINS];
} Groups;

static Groups groups_of(GraphPair *pair, const Graph *graph)
{
    Groups groups = {};

    groups.count = pair->matched == EDGES ? graph->header->groups : graph->tables[VERTICES].classes;
    groups.group = SCRATCH_ARRAY(&pair->scratch, EdgeGroup, groups.count);
    if (pair->matched == EDGES)
        memcpy(groups.group, graph->groups, sizeof(EdgeGroup) * groups.count);
    else
        for (int i = 0; i < groups.count; i++)
            groups.group[i] = (EdgeGroup){.own = i, .count = graph->class_size[i]};
    assert(pair->matched < DOMAINS);
    for (Domain domain = VERTICES; domain <= pair->matched; domain++)
        groups.rank[domain] = SCRATCH_ARRAY(&pair->scratch, int, graph->tables[domain].classes);
    return groups;
}

static uint64_t group_key(const Groups *groups, int index, Domain matched)
{
    const EdgeGroup *group = &groups->group[index];
    uint64_t key = groups->rank[matched][group->own];

    if (matched == EDGES)
        key |= (uint64_t) groups->rank[VERTICES][group->source] << 32 |
               (uint64_t) groups->rank[VERTICES][group->target] << 16;
    return key;
}

typedef struct Problem {
    Assignment assignment;
    Groups rows;
    Groups columns;
    int *row_group; /* by row and column of the assignment */
    int *column_group;
    int *twin; /* by group of the rows: the identical group of the columns, if any */
} Problem;

/* Pairs off identical elements: by the triangle inequality some best matching does so too. */
static void cancel_identical(GraphPair *pair, Problem *problem)
{
    Groups *rows = &problem->rows;
    Groups *columns = &problem->columns;

    for (Domain domain = VERTICES; domain <= pair->matched; domain++)
        attribute_space_rank(&pair->spaces[domain], rows->rank[domain], columns->rank[domain]);
    for (int i = 0, j = 0; i < rows->count && j < columns->count;) {
        uint64_t row_key = group_key(rows, i, pair->matched);
        uint64_t column_key = group_key(columns, j, pair->matched);

        if (row_key == column_key) {
            int common = min_int(rows->group[i].count, columns->group[j].count);

            rows->group[i].count -= common;
            columns->group[j].count -= common;
            problem->twin[i] = j;
        }
        i += row_key <= column_key;
        j += row_key >= column_key;
    }
}

static void build_problem(GraphPair *pair, Problem *problem, double penalty)
{
    Assignment *assignment = &problem->assignment;
    CostRows costs;
    int rows = 0;

    problem->rows = groups_of(pair, pair->rows);
    problem->columns = groups_of(pair, pair->columns);
    problem->twin = SCRATCH_ARRAY(&pair->scratch, int, problem->rows.count);
    problem->row_group = SCRATCH_ARRAY(&pair->scratch, int, problem->rows.count + 1);
    cancel_identical(pair, problem);
    cost_rows_init(&costs, pair, problem->columns.group, problem->columns.count);
    problem->column_group = costs.column_group;
    for (int i = 0; i < problem->rows.count; i++) {
        problem->row_group[rows] = i;
        rows += problem->rows.group[i].count > 0;
    }

    assignment_init(assignment, rows, costs.columns, &pair->scratch);
    for (int row = 0; row < rows; row++) {
        EdgeGroup group = problem->rows.group[problem->row_group[row]];

        cost_rows_fill(&costs, group, assignment_add_row(assignment, group.count));
    }
    problem->row_group[rows] = UNMATCHED;
    assignment_cap_costs(assignment, pair->cap);

    if (pair->leftovers > 0 && penalty != NO_PENALTY) {
        assignment_add_free_blank(assignment, pair->leftovers);
    } else if (pair->leftovers > 0) {
        int blank_end = pair->spaces[VERTICES].row_classes;
        EdgeGroup blank = {.source = blank_end,
                           .target = blank_end,
                           .own = pair->spaces[pair->matched].row_classes,
                           .count = 0};

        cost_rows_fill(&costs, blank, assignment_add_blank(assignment, pair->leftovers));
    }
}

/*
 * Returns the part of a leftover's cost that is the same for every matching. It is kept out of the
 * matrix, where it would cost precision.
 */
static double leftover_cost(double penalty)
{
    return penalty == NO_PENALTY ? 1 : penalty;
}

double graph_pair_distance(GraphPair *pair, double penalty, double cutoff)
{
    Problem problem;
    double fixed = pair->leftovers * leftover_cost(penalty);

    build_problem(pair, &problem, penalty);
    /* With this margin, a bound above `rest` still exceeds the cutoff once `fixed` is added. */
    double rest = cutoff < INFINITY ? cutoff * (1 + 4 * DBL_EPSILON) - fixed : cutoff;
    return fixed + kernels.solve_assignment(&problem.assignment, rest, &pair->scratch);
}

/* Linked lists of the edges of each group, in their input order. */
typedef struct Members {
    int *first; /* by group */
    int *next;  /* by edge */
} Members;

static Members members_of(const Graph *graph, Scratch *scratch)
{
    Members members = {.first = SCRATCH_ZEROS(scratch, int, graph->header->groups),
                       .next = SCRATCH_ARRAY(scratch, int, graph->header->edges)};

    for (int edge = graph->header->edges - 1; edge >= 0; edge--) {
        members.next[edge] = members.first[graph->edges[edge].group];
        members.first[graph->edges[edge].group] = edge;
    }
    return members;
}

static int take_member(Members *members, int group)
{
    if (group == UNMATCHED)
        return UNMATCHED;

    int edge = members->first[group];

    members->first[group] = members->next[edge];
    return edge;
}

void graph_pair_matching(GraphPair *pair, double penalty, MatchedPair *pairs)
{
    Problem problem;
    Members rows = members_of(pair->rows, &pair->scratch);
    Members columns = members_of(pair->columns, &pair->scratch);

    assert(pair->matched == EDGES);
    build_problem(pair, &problem, penalty);
    kernels.solve_assignment(&problem.assignment, INFINITY, &pair->scratch);

    for (int i = 0; i < problem.rows.count; i++)
        for (int left = pair->rows->groups[i].count; left > problem.rows.group[i].count; left--)
            *pairs++ = matched_pair(take_member(&rows, i), take_member(&columns, problem.twin[i]),
                                    0, pair->a_is_columns);
    for (int j = 0; j < problem.assignment.columns; j++) {
        int row = problem.assignment.owner[j];
        int group = problem.row_group[row];
        double cost = assignment_row(&problem.assignment, row)[j] +
                      (group == UNMATCHED ? leftover_cost(penalty) : 0);

        *pairs++ =
            matched_pair(take_member(&rows, group), take_member(&columns, problem.column_group[j]),
                         cost, pair->a_is_columns);
    }
}

double graph_pair_matching_bound(GraphPair *pair)
{
    Problem problem;

    build_problem(pair, &problem, NO_PENALTY);
    return pair->leftovers +
           max_double(kernels.assignment_bound(&problem.assignment, &pair->scratch),
                      graph_pair_attribute_bound(pair));
}
