#include "core/graphs/sparse_matching.h"

#include "core/base/host.h"
#include "core/base/simd.h"

/* With more than one pair in so many below the cap, the solver for full matrices is quicker. */
#define SPARSE_SHARE 8

ALWAYS_INLINE double class_cost(const EdgeShape *shape, Domain domain, const EdgeVectors *a,
                                int of_a, const EdgeVectors *b, int of_b)
{
    const double *x = a->classes[domain].values + of_a * a->classes[domain].stride;
    const double *y = b->classes[domain].values + of_b * b->classes[domain].stride;
    double cost = 0;

    for (int k = 0; k < shape->numbers[domain]; k++)
        cost += fabs(x[k] - y[k]);
    return cost;
}

static double edge_cost(const EdgeShape *shape, const EdgeVectors *a, int i, const EdgeVectors *b,
                        int j)
{
    EdgeGroup x = a->edges[i];
    EdgeGroup y = b->edges[j];
    double ends = class_cost(shape, VERTICES, a, x.source, b, y.source) +
                  class_cost(shape, VERTICES, a, x.target, b, y.target);

    if (!a->graph->header->directed)
        ends = min_double(ends, class_cost(shape, VERTICES, a, x.source, b, y.target) +
                                    class_cost(shape, VERTICES, a, x.target, b, y.source));
    return class_cost(shape, EDGES, a, x.own, b, y.own) + ends;
}

/* Returns a word for each block of the query and each vector: the lanes that floats leave in doubt.
 */
static uint32_t *find_doubts(const EdgeVectorQuery *query, const EdgeVectors *vectors,
                             size_t *doubted, Scratch *scratch)
{
    int count = vectors->set.count;
    int blocks = query_blocks(query->vectors.set.count);
    uint32_t *doubts = SCRATCH_ARRAY(scratch, uint32_t, (size_t) blocks * count);
    CostBlock block = {.ground = GROUND_L1, .costs = cost_block_space(scratch, count)};
    float limits[BLOCK_LANES];

    for (int number = 0; number < blocks; number++) {
        cost_block_begin(&block, lanes_in_block(query->vectors.set.count, number));
        add_edge_costs(query, number, vectors, &block);
        for (int lane = 0; lane < BLOCK_LANES; lane++)
            limits[lane] = (float) ((query->blocks.capped.cap + block.errors[lane]) /
                                    (BLOCK_SLACK * BLOCK_SLACK));
        *doubted += kernels.find_doubts(&block, limits, doubts + (size_t) number * count);
    }
    return doubts;
}

bool find_sparse_pairs(const EdgeVectorQuery *query, const EdgeVectors *vectors,
                       SparseAssignment *problem, Scratch *scratch)
{
    const EdgeVectors *own = &query->vectors;
    int count = vectors->set.count;
    int blocks = query_blocks(own->set.count);
    size_t doubted = 0;
    const uint32_t *doubts = find_doubts(query, vectors, &doubted, scratch);

    assert(!query->shape.has_categories);
    if (doubted > (size_t) own->set.count * count / SPARSE_SHARE)
        return false;

    bool is_rows = own->set.count != count ? own->set.count < count
                                           : graph_compare_content(own->graph, vectors->graph) < 0;
    SparsePair *pairs = SCRATCH_ARRAY(scratch, SparsePair, doubted);
    size_t found = 0;

    *problem = (SparseAssignment){.rows = min_int(own->set.count, count),
                                  .columns = max_int(own->set.count, count),
                                  .cap = query->blocks.capped.cap,
                                  .pairs = pairs};

    for (int number = 0; number < blocks; number++) {
        for (int j = 0; j < count; j++) {
            for (uint32_t lanes = *doubts++; lanes; lanes &= lanes - 1) {
                int i = number * BLOCK_LANES + __builtin_ctz(lanes);

                pairs[found] = (SparsePair){.row = is_rows ? i : j,
                                            .column = is_rows ? j : i,
                                            .cost = edge_cost(&query->shape, own, i, vectors, j)};
                found += pairs[found].cost < problem->cap;
            }
        }
        host_check_interrupts();
    }
    problem->count = found;
    return true;
}
