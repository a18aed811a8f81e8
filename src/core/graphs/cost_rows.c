#include "core/graphs/cost_rows.h"

#include "core/base/host.h"
#include "core/base/simd.h"

/* The cached costs of classes stay within this, however large the graphs. */
#define CACHE_BYTES ((size_t) 1 << 20)

static CostCache cost_cache(const AttributeSpace *space, const uint16_t *column_class, int length,
                            Scratch *scratch)
{
    CostCache cache = {.space = space,
                       .length = length,
                       .column_class = column_class,
                       .slots = space->row_classes + 1};

    if (sizeof(double) * length * cache.slots > CACHE_BYTES)
        cache.slots = (int) (CACHE_BYTES / (sizeof(double) * length));
    cache.held = SCRATCH_ARRAY(scratch, int, cache.slots + 1);
    cache.costs = SCRATCH_ARRAY(scratch, double, (size_t) (cache.slots + 1) * length);
    cache.by_class = SCRATCH_ARRAY(scratch, double, padded(space->column_classes) + GATHER_SPARE);
    memset(cache.held, -1, sizeof(int) * (cache.slots + 1));
    return cache;
}

/* The next call may overwrite the result, unless it is passed to that call as `keep`. */
static const double *cached_costs(CostCache *cache, int row_class, const double *keep)
{
    int slot = row_class < cache->slots ? row_class : row_class % cache->slots;

    if (cache->held[slot] != row_class && cache->costs + (size_t) slot * cache->length == keep)
        slot = cache->slots;

    double *costs = cache->costs + (size_t) slot * cache->length;

    if (cache->held[slot] != row_class) {
        cache->held[slot] = row_class;
        attribute_space_costs(cache->space, row_class, cache->by_class);
        kernels.gather(cache->by_class, cache->space->column_classes, cache->column_class,
                       cache->length, costs);
        host_check_interrupts();
    }
    return costs;
}

void cost_rows_init(CostRows *rows, GraphPair *pair, const EdgeGroup *groups, int count)
{
    int columns = 0;

    for (Domain domain = VERTICES; domain <= pair->matched; domain++)
        attribute_space_densify(&pair->spaces[domain], &pair->scratch);
    for (int i = 0; i < count; i++)
        columns += groups[i].count;

    int stride = padded(columns);
    uint16_t *own = SCRATCH_ZEROS(&pair->scratch, uint16_t, (size_t) 3 * stride);
    uint16_t *ends = own + stride;

    rows->column_group = SCRATCH_ARRAY(&pair->scratch, int, columns);
    for (int i = 0, j = 0; i < count; i++) {
        for (int end = j + groups[i].count; j < end; j++) {
            rows->column_group[j] = i;
            own[j] = groups[i].own;
            ends[j] = groups[i].source;
            ends[stride + j] = groups[i].target;
        }
    }
    rows->pair = pair;
    rows->columns = columns;
    rows->own = cost_cache(&pair->spaces[pair->matched], own, stride, &pair->scratch);
    rows->ends = cost_cache(&pair->spaces[VERTICES], ends, 2 * stride, &pair->scratch);
}

void cost_rows_fill(CostRows *rows, EdgeGroup group, double *cost)
{
    const double *own = cached_costs(&rows->own, group.own, NULL);

    if (rows->pair->matched == VERTICES) {
        memcpy(cost, own, sizeof(double) * padded(rows->columns));
        return;
    }

    const double *source = cached_costs(&rows->ends, group.source, NULL);
    const double *target = cached_costs(&rows->ends, group.target, source);

    kernels.edge_costs(own, source, target, rows->columns, rows->pair->rows->header->directed,
                       cost);
}
