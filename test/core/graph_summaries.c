/* A summary of graphs bounds every measure. */
#include "random_graphs.h"

#include "core/base/host.h"
#include "core/graphs/summary/edge_codes.h"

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

static Record take_record(TestGraph *made)
{
    Record record = {.data = made->built.header, .size = graph_fixed_size(made->built.header)};

    made->built.header = NULL;
    return record;
}

static void free_records(const Record *records, int rows, MemoryStream *summary)
{
    for (int row = 0; row < rows; row++)
        host_free((void *) records[row].data);
    bytes_free(&summary->bytes);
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
            if (row < rows)
                records[row] = take_record(&made);
        }
        CHECK(graph_summary_encode(&summary.bytes, records, rows, SIZE_MAX) == (uint32_t) rows);
        check_graph_summary(&summary, records, rows, &made.graph, (CappedMeasure){.cap = INFINITY});
        for (int i = 0; i < 3; i++)
            check_graph_summary(&summary, records, rows, &made.graph, random_measure(4, false));
        with_codes += edge_codes_encode(&summary.bytes, records, rows) > 0;
        free_records(records, rows, &summary);
    }
    CHECK(with_codes > 40);
}

/* With few numbers and a small cap, most blocks are skipped, and a box that is too small shows. */
void test_edge_boxes(void)
{
    static const int kinds[NAMES] = {KIND_NUMBER, KIND_NUMBER, -1, -1};
    static TestGraph made;
    static Record records[MAX_SUMMARIZED];

    for (int round = 0; round < 60; round++) {
        int rows = 1 + random_below(40);
        bool directed = random_below(2);
        MemoryStream summary = ragged_stream();

        for (int row = 0; row <= rows; row++) {
            int edges = 1 + random_below(150);

            make_graph(&made, 20 + edges, edges, directed, kinds,
                       round % 2 ? 0 : round % NUMBER_STYLES);
            if (row < rows)
                records[row] = take_record(&made);
        }
        CHECK(graph_summary_encode(&summary.bytes, records, rows, SIZE_MAX) == (uint32_t) rows);
        for (int i = 0; i < 4; i++)
            check_graph_summary(
                &summary, records, rows, &made.graph,
                (CappedMeasure){.measure = i % 2 ? &jaccard_measure : &containment_measure,
                                .cap = ldexp(1, -i)});
        CHECK(edge_codes_encode(&summary.bytes, records, rows) > 0 || round % 2 == 0);
        free_records(records, rows, &summary);
    }
}
