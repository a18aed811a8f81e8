#include "core/graphs/sparse_matching.h"

#include "core/base/host.h"
#include "core/base/simd.h"

/* If over 1 / SPARSE_SHARE of the pairs cost less than the cap, the dense solver is quicker. */
#define SPARSE_SHARE 8

/* There are always two partial sums, so the result does not depend on the instruction set. */
typedef double TwoSums __attribute__((vector_size(16), aligned(sizeof(double)), may_alias));
typedef int64_t TwoSumBits __attribute__((vector_size(16)));

/* One table's numbers, in the query and in the other graph. */
typedef struct TablePair {
    ClassNumbers own;
    ClassNumbers other;
    size_t numbers;
} TablePair;

static TablePair table_pair(const EdgeVectorQuery *query, const EdgeVectors *other, Domain domain)
{
    return (TablePair){.own = query->vectors.classes[domain],
                       .other = other->classes[domain],
                       .numbers = query->layout.numbers[domain]};
}

ALWAYS_INLINE TwoSums class_cost(TablePair table, int own, int other)
{
    const double *x = table.own.values + own * table.own.stride;
    const double *y = table.other.values + other * table.other.stride;
    TwoSums cost = {};
    size_t k = 0;

    for (; k + 2 <= table.numbers; k += 2)
        cost += (TwoSums) ((TwoSumBits) (*(const TwoSums *) (x + k) - *(const TwoSums *) (y + k)) &
                           INT64_MAX);
    if (k < table.numbers)
        cost[0] += fabs(x[k] - y[k]);
    return cost;
}

ALWAYS_INLINE double edge_cost(TablePair vertices, TablePair edges, bool is_directed, EdgeGroup x,
                               EdgeGroup y)
{
    TwoSums own = class_cost(edges, x.own, y.own);
    TwoSums straight =
        own + (class_cost(vertices, x.source, y.source) + class_cost(vertices, x.target, y.target));

    if (is_directed)
        return straight[0] + straight[1];

    TwoSums crossed =
        own + (class_cost(vertices, x.source, y.target) + class_cost(vertices, x.target, y.source));

    return min_double(straight[0] + straight[1], crossed[0] + crossed[1]);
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

/*
 * Lists the pairs that a kernel has found between a batch of edges and a block of the query's.
 * Until they have their costs, `row` is the query's edge.
 */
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
    TablePair vertices = table_pair(query, finder->vectors, VERTICES);
    TablePair edges = table_pair(query, finder->vectors, EDGES);
    const EdgeGroup *own_edges = query->vectors.edges;
    const EdgeGroup *other_edges = finder->vectors->edges;
    bool is_directed = query->vectors.graph->header->directed;
    bool query_is_rows = finder->query_is_rows;
    double cap = query->blocks.capped.cap;
    SparsePair *kept = finder->pairs + first;

    for (const SparsePair *pair = kept, *end = finder->pairs + finder->count; pair < end; pair++) {
        int own = pair->row;
        int other = pair->column;
        double cost = edge_cost(vertices, edges, is_directed, own_edges[own], other_edges[other]);

        kept->row = query_is_rows ? own : other;
        kept->column = query_is_rows ? other : own;
        kept->cost = cost;
        kept += cost < cap;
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
