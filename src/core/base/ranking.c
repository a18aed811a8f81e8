#include "core/base/ranking.h"

#include "core/base/heap.h"
#include "core/base/host.h"

#define FIRST_CAPACITY 16

void ranking_init(Ranking *ranking, int64_t k, double threshold, TieRule rule)
{
    assert(k > 0);
    *ranking = (Ranking){.k = k,
                         .rule = rule,
                         .threshold = threshold,
                         .capacity = FIRST_CAPACITY,
                         .rows = host_alloc(sizeof(Ranked) * FIRST_CAPACITY)};
    if (rule == TIES_KEPT)
        row_set_init(&ranking->ties);
}

static bool is_worse(const void *a, const void *b)
{
    return compare_ranked(a, b) > 0;
}

static void sift_down(Ranking *ranking, int64_t hole, Ranked row)
{
    heap_sift_down(ranking->rows, ranking->k, sizeof(Ranked), is_worse, hole, &row);
}

/* The rows only become a heap with the k-th, since many rankings never get that far. */
static void append(Ranking *ranking, const Ranked *row)
{
    if (ranking->count == ranking->capacity) {
        ranking->capacity = ranking->k < 2 * ranking->capacity ? ranking->k : 2 * ranking->capacity;
        ranking->rows = host_realloc(ranking->rows, sizeof(Ranked) * ranking->capacity);
    }
    ranking->rows[ranking->count++] = *row;
    for (int64_t i = ranking->k / 2; ranking->count == ranking->k && i-- > 0;)
        sift_down(ranking, i, ranking->rows[i]);
}

static void replace_worst(Ranking *ranking, const Ranked *row)
{
    Ranked pushed_out = *row;

    if (is_worse(&ranking->rows[0], row)) {
        pushed_out = ranking->rows[0];
        sift_down(ranking, 0, *row);
    }
    if (ranking->rule != TIES_KEPT)
        return;
    if (pushed_out.distance == ranking->rows[0].distance)
        row_set_add(&ranking->ties, pushed_out.id);
    else
        row_set_clear(&ranking->ties);
}

void ranking_add(Ranking *ranking, const Ranked *row)
{
    assert(ranking_admits(ranking, row));
    if (ranking->count < ranking->k)
        append(ranking, row);
    else
        replace_worst(ranking, row);

    const Ranked *worst = ranking_worst(ranking);

    if (worst)
        ranking_tighten(ranking, ranking->rule == TIES_DROPPED ? next_below(worst->distance)
                                                               : worst->distance);
}

void ranking_list_ids(const Ranking *ranking, RowSet *ids)
{
    for (int64_t i = 0; i < ranking->count; i++)
        row_set_add(ids, ranking->rows[i].id);
    for (size_t at = 0; at < ranking->ties.capacity; at++)
        if (ranking->ties.slots[at].members)
            row_set_add_word(ids, ranking->ties.slots[at]);
}

void ranking_sort(Ranking *ranking)
{
    host_sort(ranking->rows, ranking->count, sizeof(Ranked), compare_ranked);
}
