/* The matching distances of graphs, their filters and their stored form. */
#include "random_graphs.h"

#include "core/base/host.h"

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
    build_graph(&copy);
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
    build_graph(&copy);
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
