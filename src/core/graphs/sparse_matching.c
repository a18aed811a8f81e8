#include "core/graphs/sparse_matching.h"

#include "core/base/host.h"
#include "core/base/simd.h"

/* If over 1 / SPARSE_SHARE of the pairs cost less than the cap, the dense solver is quicker. */
#define SPARSE_SHARE 8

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
    SparsePair *pairs;
    size_t count;
    size_t capacity;
    Scratch *scratch;
} Finder;

/* Lists the pairs that a kernel has found between a batch of edges and a block of the query's. */
static void list_pairs(Finder *finder, int first, int block, uint64_t edges,
                       const CloseLanes *found)
{
    uint64_t used = leading_bits(2 * lanes_in_block(finder->query->coded.count, block));
    size_t most = finder->count + (size_t) __builtin_popcountll(edges) * BLOCK_LANES;

    if (most > finder->capacity) {
        finder->capacity = 2 * most;
        finder->pairs = memcpy(SCRATCH_ARRAY(finder->scratch, SparsePair, finder->capacity),
                               finder->pairs, sizeof(SparsePair) * finder->count);
    }

    SparsePair *next = finder->pairs + finder->count;

    for (; edges; edges &= edges - 1) {
        int edge = __builtin_ctzll(edges);

        for (uint64_t lanes = found[edge].lanes & used; lanes; lanes &= lanes - 1)
            *next++ = (SparsePair){.row = block * BLOCK_LANES + first_lane(lanes),
                                   .column = first + edge};
    }
    finder->count = next - finder->pairs;
}

/* Gives the pairs from `first` on their costs, and keeps those below the cap. */
static void keep_cheap_pairs(Finder *finder, size_t first)
{
    const EdgeVectorQuery *query = finder->query;
    SparsePair *kept = finder->pairs + first;

    for (const SparsePair *pair = kept; pair < finder->pairs + finder->count; pair++) {
        int own = pair->row;
        int other = pair->column;
        double cost = edge_cost(&query->layout, &query->vectors, own, finder->vectors, other);

        *kept = (SparsePair){.row = finder->query_is_rows ? own : other,
                             .column = finder->query_is_rows ? other : own,
                             .cost = cost};
        kept += cost < query->blocks.capped.cap;
    }
    finder->count = kept - finder->pairs;
}

/* Each edge meets its partners in their order, so the result is the same whichever is the query. */
static void add_batch(Finder *finder, int first)
{
    const CodedEdges *coded = &finder->query->coded;
    VectorSet batch = {.count = min_int(finder->vectors->set.count - first, EDGE_BATCH),
                       .dimensions = finder->vectors->set.dimensions,
                       .values = set_vector(&finder->vectors->set, first)};
    uint8_t codes[EDGE_BATCH * MOST_EDGE_DIMENSIONS];
    float error = kernels.quantise_edges(&coded->quantiser, &batch, codes, NULL);
    int limit =
        differences_within(coded, finder->query->blocks.capped.cap, error + finder->vectors->error);
    size_t earlier = finder->count;

    for (int block = 0; block < query_blocks(coded->count); block++) {
        CloseLanes found[EDGE_BATCH];
        uint64_t edges =
            kernels.close_lanes(coded->blocks + edge_block_size(coded->words) * block, codes,
                                coded->words, leading_bits(batch.count), limit, found);

        list_pairs(finder, first, block, edges, found);
    }
    keep_cheap_pairs(finder, earlier);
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
                     .pairs = SCRATCH_ARRAY(scratch, SparsePair, count),
                     .capacity = count,
                     .scratch = scratch};

    assert(query->coded.codes);
    for (int first = 0; first < count; first += EDGE_BATCH) {
        add_batch(&finder, first);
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
