#include "harness.h"

#include "core/base/host.h"
#include "core/graphs/summary/edge_codes.h"
#include "core/graphs/edit_distance.h"
#include "core/graphs/graph_draft.h"
#include "core/graphs/graph_elements.h"
#include "core/graphs/graph_pair.h"
#include "core/graphs/graph_summary.h"
#include "core/graphs/sparse_matching.h"

#define NAMES 4
#define MAX_WIDTH 3
#define MAX_LARGE 600

static Weight weight_list[NAMES] = {{.name = "a"}, {.name = "b"}, {.name = "c"}, {.name = "d"}};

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

static void make_element(DraftElement *element, Plain *plain, const int *kinds, int style)
{
    static const char *const words[] = {"\"C\"", "\"N\"", "true", "\"true\""};

    *plain = (Plain){};
    *element = (DraftElement){.attributes = plain->attributes};
    for (int name = NAMES - 1; name >= 0; name--) {
        if (kinds[name] < 0 || !random_below(5))
            continue;

        int length = kinds[name] == KIND_ARRAY ? 1 + random_below(MAX_WIDTH) : 1;

        if (kinds[name] == KIND_CATEGORY)
            plain->word[name] = words[random_below(1 + random_below(4))];
        for (int i = 0; i < length && kinds[name] != KIND_CATEGORY; i++)
            plain->numbers[name][i] = random_number(style);
        plain->attributes[element->attribute_count++] =
            (DraftAttribute){.name = weight_list[name].name,
                             .kind = kinds[name],
                             .length = length,
                             .numbers = plain->numbers[name],
                             .word = plain->word[name]};
    }
}

static void build(TestGraph *test)
{
    host_free(test->built.header);
    test->built = graph_build(&test->draft);
    graph_open(&test->graph, test->built.header);
}

/* `kinds` has an AttributeKind for each name, or -1. */
static void make_graph(TestGraph *test, int vertices, int edges, bool directed, const int *kinds,
                       int style)
{
    test->draft = (GraphDraft){.directed = directed,
                               .count = {vertices, vertices ? edges : 0},
                               .elements = {test->elements[VERTICES], test->elements[EDGES]}};
    for (int domain = 0; domain < DOMAINS; domain++) {
        int used[NAMES];

        for (int name = 0; name < NAMES; name++)
            used[name] = domain == EDGES && name % 2 ? -1 : kinds[name];
        for (int i = 0; i < test->draft.count[domain]; i++) {
            make_element(&test->elements[domain][i], &test->plain[domain][i], used, style);
            test->elements[domain][i].source = random_below(vertices);
            test->elements[domain][i].target = random_below(vertices);
        }
    }
    build(test);
}

static const Plain *plain_at(const TestGraph *test, Domain domain, int index)
{
    static const Plain blank;

    return index >= 0 && index < test->draft.count[domain] ? &test->plain[domain][index] : &blank;
}

static double own_cost(const TestPair *pair, Domain domain, int i, int j)
{
    const Plain *a = plain_at(pair->a, domain, i);
    const Plain *b = plain_at(pair->b, domain, j);
    double cost = 0;

    for (int name = 0; name < NAMES; name++) {
        double gap = a->word[name] != b->word[name];

        for (int k = 0; k < MAX_WIDTH; k++)
            gap += fabs(a->numbers[name][k] - b->numbers[name][k]);
        cost += gap * (pair->weights ? weight_list[name].factor : 1);
    }
    return cost;
}

static double reference_cost(const TestPair *pair, int i, int j)
{
    static const DraftElement blank = {.source = -1, .target = -1};
    bool in_a = i >= 0 && i < pair->a->draft.count[pair->matched];
    bool in_b = j >= 0 && j < pair->b->draft.count[pair->matched];
    double cost = own_cost(pair, pair->matched, i, j) + !(in_a && in_b);

    if (pair->penalty >= 0 && !(in_a && in_b))
        return pair->penalty;
    if (pair->matched == VERTICES)
        return cost;

    const DraftElement *a = in_a ? &pair->a->elements[EDGES][i] : &blank;
    const DraftElement *b = in_b ? &pair->b->elements[EDGES][j] : &blank;
    double straight = own_cost(pair, VERTICES, a->source, b->source) +
                      own_cost(pair, VERTICES, a->target, b->target);
    double crossed = own_cost(pair, VERTICES, a->source, b->target) +
                     own_cost(pair, VERTICES, a->target, b->source);

    return cost + (pair->a->draft.directed ? straight : fmin(straight, crossed));
}

static void open_pair(GraphPair *opened, const TestPair *pair)
{
    graph_pair_open(opened, &pair->a->graph, &pair->b->graph, pair->matched, pair->weights);
}

static double distance_with_cutoff(const void *context, double cutoff)
{
    const TestPair *pair = context;
    GraphPair opened;

    open_pair(&opened, pair);

    double distance = graph_pair_distance(&opened, pair->penalty, cutoff);

    graph_pair_close(&opened);
    return distance;
}

static double distance_between(TestPair pair, const TestGraph *a, const TestGraph *b)
{
    pair.a = a;
    pair.b = b;
    return distance_with_cutoff(&pair, INFINITY);
}

static void check_matching_and_bounds(const TestPair *pair, int size, double distance)
{
    MatchedPair lines[MAX_LARGE];
    int uses[2][MAX_LARGE + 1] = {};
    double total = 0;
    GraphPair opened;

    open_pair(&opened, pair);
    graph_pair_matching(&opened, NO_PENALTY, lines);
    for (int i = 0; i < size; i++) {
        CHECK(close_to(lines[i].cost, reference_cost(pair, lines[i].a, lines[i].b)));
        total += lines[i].cost;
        uses[0][lines[i].a + 1]++;
        uses[1][lines[i].b + 1]++;
    }
    for (int i = 0; i < size; i++)
        CHECK(uses[0][i + 1] == (i < pair->a->draft.count[EDGES]) &&
              uses[1][i + 1] == (i < pair->b->draft.count[EDGES]));
    CHECK(close_to(total, distance));

    double paper = same_everywhere(opened.leftovers + graph_pair_attribute_bound(&opened));
    double tight = same_everywhere(graph_pair_matching_bound(&opened));

    CHECK(paper <= tight && tight <= distance);
    graph_pair_close(&opened);
}

/* Reading a graph back gives the same bytes, and renumbering it the same content. */
static void check_storage(const TestGraph *test)
{
    static TestGraph copy;
    int vertices = test->draft.count[VERTICES];
    Scratch scratch;

    scratch_init(&scratch);
    graph_to_draft(&test->graph, &copy.draft, &scratch);
    build(&copy);
    CHECK(copy.built.size == test->built.size &&
          memcmp(copy.built.header, test->built.header, copy.built.size) == 0);
    scratch_release(&scratch);

    for (int domain = 0; domain < DOMAINS; domain++) {
        int count = test->draft.count[domain];

        copy.draft.elements[domain] = copy.elements[domain];
        for (int i = 0; i < count; i++) {
            copy.elements[domain][i] = test->elements[domain][count - 1 - i];
            copy.elements[domain][i].source = vertices - 1 - copy.elements[domain][i].source;
            copy.elements[domain][i].target = vertices - 1 - copy.elements[domain][i].target;
        }
    }
    build(&copy);
    CHECK(graph_compare_content(&copy.graph, &test->graph) == 0);
}

/* Large graphs take their costs from the sparse rows, which must give the dense kernel's bits. */
static void check_sparse_costs(const TestPair *pair)
{
    double costs[MAX_LARGE + MAX_LANES];
    GraphPair opened;

    open_pair(&opened, pair);

    AttributeSpace *space = &opened.spaces[pair->matched];

    attribute_space_densify(space, &opened.scratch);
    for (int row = 0; row <= space->row_classes; row++) {
        attribute_space_costs(space, row, costs);
        for (int column = 0; column < space->column_classes; column++)
            CHECK(costs[column] == attribute_space_cost(space, row, column));
    }
    graph_pair_close(&opened);
}

static void check_triple(int most, int style)
{
    static TestGraph graphs[3];
    static double cost[MAX_REFERENCE][MAX_REFERENCE];
    Weights weights = {.count = NAMES, .by_name = weight_list};
    TestPair pair = {.a = &graphs[0], .b = &graphs[1]};
    bool directed = random_below(2);
    int kinds[NAMES];

    pair.matched = random_below(4) ? EDGES : VERTICES;
    pair.weights = random_below(3) ? NULL : &weights;
    pair.penalty = random_below(6) ? NO_PENALTY : 4 * random_unit();
    for (int name = 0; name < NAMES; name++) {
        weight_list[name].factor = random_below(4) ? 3 * random_unit() : 0;
        kinds[name] = random_below(5) - 2;
    }
    for (int i = 0; i < 3; i++) {
        /* Now and then a name changes its kind between graphs. */
        int changed = random_below(4 * NAMES);

        if (changed < NAMES)
            kinds[changed] = random_below(4) - 1;
        int vertices = random_below(most + 1);

        make_graph(&graphs[i], vertices, random_below(most + 1), directed, kinds, style);
    }

    int size = max_int(graphs[0].draft.count[pair.matched], graphs[1].draft.count[pair.matched]);
    double ab = same_everywhere(distance_with_cutoff(&pair, INFINITY));

    for (int i = 0; i < size && size <= MAX_REFERENCE; i++)
        for (int j = 0; j < size; j++)
            cost[i][j] = reference_cost(&pair, i, j);
    CHECK(size > MAX_REFERENCE || close_to(ab, reference_assignment(size, cost)));
    CHECK(ab == distance_between(pair, &graphs[1], &graphs[0]));
    CHECK(distance_between(pair, &graphs[0], &graphs[0]) == 0);
    check_abandoning(distance_with_cutoff, &pair, ab);
    check_storage(&graphs[0]);
    check_sparse_costs(&pair);
    if (pair.penalty != NO_PENALTY)
        return;
    CHECK(distance_between(pair, &graphs[0], &graphs[2]) <=
          (ab + distance_between(pair, &graphs[1], &graphs[2])) * (1 + 1e-13));
    if (pair.matched == EDGES)
        check_matching_and_bounds(&pair, size, ab);
}

void test_graphs(void)
{
    for (int round = 0; round < 20000; round++)
        check_triple(9, round % NUMBER_STYLES);
}

void test_large_graphs(void)
{
    /* The largest graphs overflow the cache of vertex costs. */
    for (int round = 0; round < 120; round++)
        check_triple(round % 10 < 2 ? MAX_LARGE : 90, round % 2);
}

typedef struct MeasuredPair {
    CappedMeasure capped;
    const Graph *query;
    const Graph *graph;
} MeasuredPair;

static double measure_of(CappedMeasure capped, const Graph *query, const Graph *graph,
                         double cutoff)
{
    GraphQuery prepared = graph_query(query, capped);
    double distance = graph_element_distance(&prepared, graph, cutoff);

    if (prepared.edges)
        edge_vector_query_free(prepared.edges);
    return distance;
}

static double measure_with_cutoff(const void *context, double cutoff)
{
    const MeasuredPair *pair = context;

    return measure_of(pair->capped, pair->query, pair->graph, cutoff);
}

/* Half of the time no attribute is a number, since only then do the words decide. */
static void choose_kinds(int *kinds)
{
    bool has_numbers = random_below(2);

    for (int name = 0; name < NAMES; name++)
        kinds[name] = has_numbers ? random_below(5) - 2 : random_below(5) ? KIND_CATEGORY : -1;
}

/* The numbers then differ only in digits that a float lacks. */
static void shift_numbers(TestGraph *test)
{
    for (int domain = 0; domain < DOMAINS; domain++)
        for (int i = 0; i < test->draft.count[domain]; i++)
            for (int name = 0; name < NAMES; name++)
                if (test->plain[domain][i].numbers[name][0] != 0)
                    test->plain[domain][i].numbers[name][0] += 1e7;
    build(test);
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

static const int only_numbers[NAMES] = {KIND_ARRAY, KIND_NUMBER, KIND_ARRAY, KIND_ARRAY};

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

#define MAX_SUMMARIZED 2500

static void check_graph_summary(MemoryStream *summary, const Record *records, int rows,
                                const Graph *query, CappedMeasure capped)
{
    static double distances[MAX_SUMMARIZED];

    for (int row = 0; row < rows; row++) {
        Graph graph;
        GraphPair pair;

        graph_open(&graph, records[row].data);
        graph_pair_open(&pair, &graph, query, EDGES, NULL);
        distances[row] = capped.measure ? measure_of(capped, query, &graph, INFINITY)
                                        : graph_pair_distance(&pair, NO_PENALTY, INFINITY);
        graph_pair_close(&pair);
    }

    GraphQuery prepared = graph_query(query, capped);

    check_summary(summary, graph_summary_query(&prepared), distances, rows);
}

void test_graph_summaries(void)
{
    static TestGraph made;
    static Record records[MAX_SUMMARIZED];
    int kinds[NAMES];
    int with_codes = 0;

    for (int round = 0; round < 250; round++) {
        bool is_numeric = round % 4 == 2;
        int rows = round % 100 == 1 ? MAX_SUMMARIZED : 1 + random_below(100);
        bool directed = random_below(2);
        MemoryStream summary = ragged_stream();

        choose_kinds(kinds);
        for (int row = 0; row <= rows; row++) {
            int vertices = is_numeric ? 15 + random_below(25) : random_below(5);

            make_graph(&made, vertices, random_below(is_numeric ? 30 : 7), directed,
                       is_numeric ? only_numbers : kinds, round / 4 % NUMBER_STYLES);
            if (round % 7 == 0)
                shift_numbers(&made);
            if (row < rows) {
                records[row] = (Record){.data = made.built.header,
                                        .size = graph_fixed_size(made.built.header)};
                made.built.header = NULL;
            }
        }
        CHECK(graph_summary_encode(&summary.bytes, records, rows, SIZE_MAX) == (uint32_t) rows);
        check_graph_summary(&summary, records, rows, &made.graph, (CappedMeasure){.cap = INFINITY});
        for (int i = 0; i < 3; i++)
            check_graph_summary(&summary, records, rows, &made.graph, random_measure(4, false));
        with_codes += edge_codes_encode(&summary.bytes, records, rows) > 0;
        for (int row = 0; row < rows; row++)
            host_free((void *) records[row].data);
        bytes_free(&summary.bytes);
    }
    CHECK(with_codes > 40);
}

#define MAX_EDITED 4

/*
 * Returns the cost of the edit path that maps each vertex u of a to partner[u] of b, or deletes it
 * if that is -1. Two edges can be matched only if their ends are.
 */
static double path_cost(const TestPair *pair, const int *partner)
{
    static double cost[MAX_REFERENCE][MAX_REFERENCE];
    const GraphDraft *a = &pair->a->draft;
    const GraphDraft *b = &pair->b->draft;
    int size = max_int(a->count[EDGES], b->count[EDGES]);
    unsigned taken = 0;
    double total = 0;

    for (int u = 0; u < a->count[VERTICES]; u++) {
        if (partner[u] >= 0 && taken >> partner[u] & 1)
            return INFINITY;
        taken |= partner[u] >= 0 ? 1U << partner[u] : 0;
        total += (partner[u] < 0) + own_cost(pair, VERTICES, u, partner[u]);
    }
    for (int v = 0; v < b->count[VERTICES]; v++)
        total += taken >> v & 1 ? 0 : 1 + own_cost(pair, VERTICES, -1, v);
    for (int i = 0; i < size; i++) {
        for (int j = 0; j < size; j++) {
            const DraftElement *e = i < a->count[EDGES] ? &a->elements[EDGES][i] : NULL;
            const DraftElement *f = j < b->count[EDGES] ? &b->elements[EDGES][j] : NULL;
            bool fits = e && f &&
                        ((partner[e->source] == f->source && partner[e->target] == f->target) ||
                         (!a->directed && partner[e->source] == f->target &&
                          partner[e->target] == f->source));

            cost[i][j] = fits ? own_cost(pair, EDGES, i, j)
                              : (e ? 1 + own_cost(pair, EDGES, i, -1) : 0) +
                                    (f ? 1 + own_cost(pair, EDGES, -1, j) : 0);
        }
    }
    return total + reference_assignment(size, cost);
}

void test_edit_distance(void)
{
    static TestGraph graphs[2];
    Weights weights = {.count = NAMES, .by_name = weight_list};

    for (int round = 0; round < 1500; round++) {
        TestPair pair = {.a = &graphs[0], .b = &graphs[1], .weights = round % 3 ? NULL : &weights};
        int kinds[NAMES];
        int paths = 1;
        double least = INFINITY;

        for (int name = 0; name < NAMES; name++) {
            weight_list[name].factor = 3 * random_unit();
            kinds[name] = random_below(6) - 3;
        }
        for (int i = 0; i < 2; i++) {
            int vertices = random_below(MAX_EDITED + 1);

            make_graph(&graphs[i], vertices, random_below(7), round % 2, kinds,
                       round % NUMBER_STYLES);
        }
        for (int u = 0; u < graphs[0].draft.count[VERTICES]; u++)
            paths *= graphs[1].draft.count[VERTICES] + 1;
        for (int path = 0; path < paths; path++) {
            int partner[MAX_EDITED];

            for (int u = 0, rest = path; u < MAX_EDITED;
                 u++, rest /= graphs[1].draft.count[VERTICES] + 1)
                partner[u] = rest % (graphs[1].draft.count[VERTICES] + 1) - 1;
            least = fmin(least, path_cost(&pair, partner));
        }

        double distance =
            same_everywhere(graph_edit_distance(&graphs[0].graph, &graphs[1].graph, pair.weights));

        CHECK(fabs(distance - least) <= 1e-12 * least);
        CHECK(distance == graph_edit_distance(&graphs[1].graph, &graphs[0].graph, pair.weights));
    }
}
