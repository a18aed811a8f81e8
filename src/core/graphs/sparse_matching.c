#include "core/graphs/sparse_matching.h"

#include "core/base/host.h"
#include "core/base/simd.h"

/* If over 1 / SPARSE_SHARE of the pairs cost less than the cap, the dense solver is quicker. */
#define SPARSE_SHARE 8

/* The other graph's edges are taken so many at a time, which bounds the working memory. */
#define BATCH_EDGES 16

ALWAYS_INLINE double class_cost(const EdgeLayout *layout, Domain domain, const EdgeVectors *a,
                                int of_a, const EdgeVectors *b, int of_b)
{
    const double *x = a->classes[domain].values + of_a * a->classes[domain].stride;
    const double *y = b->classes[domain].values + of_b * b->classes[domain].stride;
    double cost = 0;

    for (int k = 0; k < layout->numbers[domain]; k++)
        cost += fabs(x[k] - y[k]);
    return cost;
}

static double edge_cost(const EdgeLayout *layout, const EdgeVectors *a, int i, const EdgeVectors *b,
                        int j)
{
    EdgeGroup x = a->edges[i];
    EdgeGroup y = b->edges[j];
    double ends = class_cost(layout, VERTICES, a, x.source, b, y.source) +
                  class_cost(layout, VERTICES, a, x.target, b, y.target);

    if (!a->graph->header->directed)
        ends = min_double(ends, class_cost(layout, VERTICES, a, x.source, b, y.target) +
                                    class_cost(layout, VERTICES, a, x.target, b, y.source));
    return class_cost(layout, EDGES, a, x.own, b, y.own) + ends;
}

typedef struct Finder {
    const EdgeVectorQuery *query;
    const EdgeVectors *vectors;
    bool query_is_rows;
    ClosePair *close;
    uint64_t *marks; /* a bit for each of the query's edges; all are clear between uses */
    SparsePair *pairs;
    size_t count;
    size_t capacity;
    Scratch *scratch;
} Finder;

/* Lists the pairs of the query with these edges whose codes do not prove that they reach the cap.
 */
static int find_candidates(Finder *finder, int first, int edges)
{
    const CodedEdges *coded = &finder->query->coded;
    size_t size = (size_t) CODE_WORD * coded->words;
    uint8_t codes[BATCH_EDGES * MOST_EDGE_DIMENSIONS];
    float error = 0;

    memset(codes, 0, size * edges);
    for (int j = 0; j < edges; j++)
        error = (float) max_double(
            error, quantise_edge(&coded->quantiser, set_vector(&finder->vectors->set, first + j),
                                 codes + size * j));
    return kernels.close_pairs(
        coded, codes, edges,
        differences_within(coded, finder->query->blocks.capped.cap, error + finder->vectors->error),
        finder->close, edges * coded->count);
}

static void add_pair(Finder *finder, int own, int other)
{
    const EdgeVectorQuery *query = finder->query;
    double cost = edge_cost(&query->layout, &query->vectors, own, finder->vectors, other);

    if (!(cost < query->blocks.capped.cap))
        return;
    if (finder->count == finder->capacity) {
        finder->capacity *= 2;
        finder->pairs = memcpy(SCRATCH_ARRAY(finder->scratch, SparsePair, finder->capacity),
                               finder->pairs, sizeof(SparsePair) * finder->count);
    }
    finder->pairs[finder->count++] = (SparsePair){.row = finder->query_is_rows ? own : other,
                                                  .column = finder->query_is_rows ? other : own,
                                                  .cost = cost};
}

/* The pairs are put in the order of the edges, so the result is the same whichever is the query. */
static void add_candidates(Finder *finder, int first, int count)
{
    const CodedEdges *coded = &finder->query->coded;

    for (int i = 0; i < count; i++) {
        int own = coded->numbers[finder->close[i].position];
        int other = finder->close[i].edge;

        finder->marks[own / 64] |= 1ULL << own % 64;
        if (i + 1 < count && finder->close[i + 1].edge == other)
            continue;
        for (int word = 0; word * 64 < coded->count; word++)
            for (uint64_t *bits = &finder->marks[word]; *bits; *bits &= *bits - 1)
                add_pair(finder, word * 64 + __builtin_ctzll(*bits), first + other);
    }
}

bool find_sparse_pairs(const EdgeVectorQuery *query, const EdgeVectors *vectors,
                       SparseAssignment *problem, Scratch *scratch)
{
    int own_count = query->vectors.set.count;
    int count = vectors->set.count;
    Finder finder = {.query = query,
                     .vectors = vectors,
                     .query_is_rows =
                         own_count != count
                             ? own_count < count
                             : graph_compare_content(query->vectors.graph, vectors->graph) < 0,
                     .close = SCRATCH_ARRAY(scratch, ClosePair, (size_t) own_count * BATCH_EDGES),
                     .marks = SCRATCH_ZEROS(scratch, uint64_t, own_count / 64 + 1),
                     .pairs = SCRATCH_ARRAY(scratch, SparsePair, count),
                     .capacity = count,
                     .scratch = scratch};

    assert(query->coded.codes);
    for (int first = 0; first < count; first += BATCH_EDGES) {
        add_candidates(&finder, first,
                       find_candidates(&finder, first, min_int(count - first, BATCH_EDGES)));
        if (finder.count > (size_t) own_count * count / SPARSE_SHARE)
            return false;
        host_check_interrupts();
    }
    *problem = (SparseAssignment){.rows = min_int(own_count, count),
                                  .columns = max_int(own_count, count),
                                  .cap = query->blocks.capped.cap,
                                  .pairs = finder.pairs,
                                  .count = finder.count};
    return true;
}
