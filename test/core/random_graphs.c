#include "random_graphs.h"

#include "core/base/host.h"
#include "core/graphs/graph_elements.h"

Weight weight_list[NAMES] = {{.name = "a"}, {.name = "b"}, {.name = "c"}, {.name = "d"}};

const int only_numbers[NAMES] = {KIND_ARRAY, KIND_NUMBER, KIND_ARRAY, KIND_ARRAY};

/* Half of the time no attribute is a number, since only then do the words decide. */
void choose_kinds(int *kinds)
{
    bool has_numbers = random_below(2);

    for (int name = 0; name < NAMES; name++)
        kinds[name] = has_numbers ? random_below(5) - 2 : random_below(5) ? KIND_CATEGORY : -1;
}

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

void build_graph(TestGraph *test)
{
    host_free(test->built.header);
    test->built = graph_build(&test->draft);
    graph_open(&test->graph, test->built.header);
}

void make_graph(TestGraph *test, int vertices, int edges, bool directed, const int *kinds,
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
    build_graph(test);
}

void shift_numbers(TestGraph *test)
{
    for (int domain = 0; domain < DOMAINS; domain++)
        for (int i = 0; i < test->draft.count[domain]; i++)
            for (int name = 0; name < NAMES; name++)
                if (test->plain[domain][i].numbers[name][0] != 0)
                    test->plain[domain][i].numbers[name][0] += 1e7;
    build_graph(test);
}

static const Plain *plain_at(const TestGraph *test, Domain domain, int index)
{
    static const Plain blank;

    return index >= 0 && index < test->draft.count[domain] ? &test->plain[domain][index] : &blank;
}

double own_cost(const TestPair *pair, Domain domain, int i, int j)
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

double reference_cost(const TestPair *pair, int i, int j)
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

double measure_of(CappedMeasure capped, const Graph *query, const Graph *graph, double cutoff)
{
    GraphQuery prepared = graph_query(query, capped);
    double distance = graph_element_distance(&prepared, graph, cutoff);

    if (prepared.edges)
        edge_vector_query_free(prepared.edges);
    return distance;
}
