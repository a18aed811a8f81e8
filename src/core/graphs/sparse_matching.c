#include "core/graphs/sparse_matching.h"

#include "core/base/host.h"
#include "core/base/simd.h"

/* If over 1 / SPARSE_SHARE of the pairs are candidates, the dense solver is quicker. */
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

/*
 * Returns a mask of lanes for each block of the query and each of the vectors. It marks the
 * candidates: the pairs whose cost in single precision does not prove that they reach the cap.
 */
static uint32_t *find_candidates(const EdgeVectorQuery *query, const EdgeVectors *vectors,
                                 size_t *candidate_count, Scratch *scratch)
{
    int count = vectors->set.count;
    int blocks = query_blocks(query->vectors.set.count);
    uint32_t *candidates = SCRATCH_ARRAY(scratch, uint32_t, (size_t) blocks *count);
    CostBlock block = {.ground = GROUND_L1, .costs = cost_block_space(scratch, count)};
    float limits[BLOCK_LANES];

    for (int number = 0; number < blocks; number++) {
        cost_block_begin(&block, lanes_in_block(query->vectors.set.count, number));
        add_edge_costs(query, number, vectors, &block);
        for (int lane = 0; lane < BLOCK_LANES; lane++)
            limits[lane] = (float) ((query->blocks.capped.cap + block.errors[lane]) /
                                    (BLOCK_SLACK * BLOCK_SLACK));
        *candidate_count +=
            kernels.find_candidates(&block, limits, candidates + (size_t) number * count);
    }
    return candidates;
}

bool find_sparse_pairs(const EdgeVectorQuery *query, const EdgeVectors *vectors,
                       SparseAssignment *problem, Scratch *scratch)
{
    const EdgeVectors *own = &query->vectors;
    int count = vectors->set.count;
    int blocks = query_blocks(own->set.count);
    size_t candidate_count = 0;
    const uint32_t *candidates = find_candidates(query, vectors, &candidate_count, scratch);

    assert(!query->layout.has_categories);
    if (candidate_count > (size_t) own->set.count * count / SPARSE_SHARE)
        return false;

    bool is_rows = own->set.count != count ? own->set.count < count
                                           : graph_compare_content(own->graph, vectors->graph) < 0;
    SparsePair *pairs = SCRATCH_ARRAY(scratch, SparsePair, candidate_count);
    size_t found = 0;

    *problem = (SparseAssignment){.rows = min_int(own->set.count, count),
                                  .columns = max_int(own->set.count, count),
                                  .cap = query->blocks.capped.cap,
                                  .pairs = pairs};

    for (int number = 0; number < blocks; number++) {
        for (int j = 0; j < count; j++) {
            for (uint32_t lanes = *candidates++; lanes; lanes &= lanes - 1) {
                int i = number * BLOCK_LANES + __builtin_ctz(lanes);

                pairs[found] = (SparsePair){.row = is_rows ? i : j,
                                            .column = is_rows ? j : i,
                                            .cost = edge_cost(&query->layout, own, i, vectors, j)};
                found += pairs[found].cost < problem->cap;
            }
        }
        host_check_interrupts();
    }
    problem->count = found;
    return true;
}
