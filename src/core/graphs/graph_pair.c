#include "core/graphs/graph_pair.h"

#include "core/base/host.h"
#include "core/base/simd.h"

/* The cached costs of classes stay within this, however large the graphs. */
#define CACHE_BYTES ((size_t) 1 << 20)

static int matched_count(const Graph *graph, Domain matched)
{
    return matched == EDGES ? graph->header->edges : graph->header->vertices;
}

void graph_pair_open(GraphPair *pair, const Graph *a, const Graph *b, Domain matched,
                     const Weights *weights)
{
    int surplus = matched_count(a, matched) - matched_count(b, matched);

    assert(a->header->directed == b->header->directed);
    pair->matched = matched;
    pair->a_is_columns = surplus ? surplus > 0 : graph_compare_content(a, b) > 0;
    pair->rows = pair->a_is_columns ? b : a;
    pair->columns = pair->a_is_columns ? a : b;
    pair->leftovers = max_int(surplus, -surplus);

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
    Groups groups = {0};

    groups.count = pair->matched == EDGES ? graph->header->groups : graph->tables[VERTICES].classes;
    groups.group = SCRATCH_ARRAY(&pair->scratch, EdgeGroup, groups.count);
    if (pair->matched == EDGES)
        memcpy(groups.group, graph->groups, sizeof(EdgeGroup) * groups.count);
    else
        for (int i = 0; i < groups.count; i++)
            groups.group[i] = (EdgeGroup){.own = i, .count = graph->class_size[i]};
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

/*
 * Caches the costs of a class of the rows against every column of the matrix, since many edges
 * share a class. It is direct-mapped by class. For the ends of edges, each column has two classes.
 */
typedef struct CostCache {
    const AttributeSpace *space;
    int length;
    const uint16_t *column_class;
    int slots; /* there is one more, for an edge whose two ends map to the same slot */
    int *held; /* by slot: its class, or -1 */
    double *costs;
    double *by_class;
} CostCache;

static CostCache cost_cache(const AttributeSpace *space, const uint16_t *column_class, int length,
                            Scratch *scratch)
{
    CostCache cache = {.space = space,
                       .length = length,
                       .column_class = column_class,
                       .slots = space->row_classes + 1};

    if (sizeof(double) * length * cache.slots > CACHE_BYTES)
        cache.slots = (int) (CACHE_BYTES / (sizeof(double) * length));
    cache.held = SCRATCH_ARRAY(scratch, int, cache.slots + 1);
    cache.costs = SCRATCH_ARRAY(scratch, double, (size_t) (cache.slots + 1) * length);
    cache.by_class = SCRATCH_ARRAY(scratch, double, padded(space->column_classes) + GATHER_SPARE);
    memset(cache.held, -1, sizeof(int) * (cache.slots + 1));
    return cache;
}

/* The next call may overwrite the result, unless it is passed to that call as `keep`. */
static const double *cached_costs(CostCache *cache, int row_class, const double *keep)
{
    int slot = row_class < cache->slots ? row_class : row_class % cache->slots;

    if (cache->held[slot] != row_class && cache->costs + (size_t) slot * cache->length == keep)
        slot = cache->slots;

    double *costs = cache->costs + (size_t) slot * cache->length;

    if (cache->held[slot] != row_class) {
        cache->held[slot] = row_class;
        attribute_space_costs(cache->space, row_class, cache->by_class);
        kernels.gather(cache->by_class, cache->space->column_classes, cache->column_class,
                       cache->length, costs);
        host_check_interrupts();
    }
    return costs;
}

typedef struct RowFiller {
    const GraphPair *pair;
    int columns;
    CostCache own;
    CostCache ends;
} RowFiller;

static void fill_row(RowFiller *filler, EdgeGroup group, double *cost)
{
    const double *own = cached_costs(&filler->own, group.own, NULL);

    if (filler->pair->matched == VERTICES) {
        memcpy(cost, own, sizeof(double) * padded(filler->columns));
        return;
    }

    const double *source = cached_costs(&filler->ends, group.source, NULL);
    const double *target = cached_costs(&filler->ends, group.target, source);

    kernels.edge_costs(own, source, target, filler->columns, filler->pair->rows->header->directed,
                       cost);
}

/* Gives a column to each element of the larger graph that was not paired with an identical one. */
static void lay_out_columns(GraphPair *pair, Problem *problem, RowFiller *filler)
{
    const Groups *groups = &problem->columns;
    int columns = 0;

    for (int i = 0; i < groups->count; i++)
        columns += groups->group[i].count;

    int stride = padded(columns);
    uint16_t *own = SCRATCH_ZEROS(&pair->scratch, uint16_t, (size_t) 3 * stride);
    uint16_t *ends = own + stride;

    problem->column_group = SCRATCH_ARRAY(&pair->scratch, int, columns);
    for (int i = 0, j = 0; i < groups->count; i++) {
        for (int end = j + groups->group[i].count; j < end; j++) {
            problem->column_group[j] = i;
            own[j] = groups->group[i].own;
            ends[j] = groups->group[i].source;
            ends[stride + j] = groups->group[i].target;
        }
    }
    filler->pair = pair;
    filler->columns = columns;
    filler->own = cost_cache(&pair->spaces[pair->matched], own, stride, &pair->scratch);
    filler->ends = cost_cache(&pair->spaces[VERTICES], ends, 2 * stride, &pair->scratch);
}

static void build_problem(GraphPair *pair, Problem *problem, double penalty)
{
    Assignment *assignment = &problem->assignment;
    RowFiller filler;
    int rows = 0;

    problem->rows = groups_of(pair, pair->rows);
    problem->columns = groups_of(pair, pair->columns);
    problem->twin = SCRATCH_ARRAY(&pair->scratch, int, problem->rows.count);
    problem->row_group = SCRATCH_ARRAY(&pair->scratch, int, problem->rows.count + 1);
    cancel_identical(pair, problem);
    for (Domain domain = VERTICES; domain <= pair->matched; domain++)
        attribute_space_densify(&pair->spaces[domain], &pair->scratch);
    lay_out_columns(pair, problem, &filler);
    for (int i = 0; i < problem->rows.count; i++) {
        problem->row_group[rows] = i;
        rows += problem->rows.group[i].count > 0;
    }

    assignment_init(assignment, rows, filler.columns, &pair->scratch);
    for (int row = 0; row < rows; row++) {
        EdgeGroup group = problem->rows.group[problem->row_group[row]];

        fill_row(&filler, group, assignment_add_row(assignment, group.count));
    }
    problem->row_group[rows] = UNMATCHED;

    if (pair->leftovers > 0 && penalty != NO_PENALTY) {
        assignment_add_free_blank(assignment, pair->leftovers);
    } else if (pair->leftovers > 0) {
        int blank_end = pair->spaces[VERTICES].row_classes;
        EdgeGroup blank = {.source = blank_end,
                           .target = blank_end,
                           .own = pair->spaces[pair->matched].row_classes,
                           .count = 0};

        fill_row(&filler, blank, assignment_add_blank(assignment, pair->leftovers));
    }
}

/*
 * Returns the part of the leftovers' cost that is the same for every matching. It is kept out of
 * the matrix, where it would cost precision.
 */
static double fixed_cost(const GraphPair *pair, double penalty)
{
    return pair->leftovers * (penalty == NO_PENALTY ? 1 : penalty);
}

double graph_pair_distance(GraphPair *pair, double penalty, double cutoff)
{
    Problem problem;
    double fixed = fixed_cost(pair, penalty);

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

void graph_pair_matching(GraphPair *pair, MatchedPair *pairs)
{
    Problem problem;
    Members rows = members_of(pair->rows, &pair->scratch);
    Members columns = members_of(pair->columns, &pair->scratch);

    assert(pair->matched == EDGES);
    build_problem(pair, &problem, NO_PENALTY);
    kernels.solve_assignment(&problem.assignment, INFINITY, &pair->scratch);

    for (int i = 0; i < problem.rows.count; i++)
        for (int left = pair->rows->groups[i].count; left > problem.rows.group[i].count; left--)
            *pairs++ = matched_pair(take_member(&rows, i), take_member(&columns, problem.twin[i]),
                                    0, pair->a_is_columns);
    for (int j = 0; j < problem.assignment.columns; j++) {
        int row = problem.assignment.owner[j];
        int group = problem.row_group[row];
        double cost = assignment_row(&problem.assignment, row)[j] + (group == UNMATCHED);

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
