/* The graph edit distance against all edit paths. */
#include "random_graphs.h"

#include "core/graphs/edit_distance.h"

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
