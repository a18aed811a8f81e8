#include "core/base/ranking.h"

#include "core/base/host.h"

#define FIRST_CAPACITY 16

void ranking_init(Ranking *ranking, int64_t k, double threshold, TieRule rule)
{
    *ranking = (Ranking){k, rule,           threshold,
                         0, FIRST_CAPACITY, host_alloc(sizeof(Ranked) * FIRST_CAPACITY)};
}

static void append(Ranking *ranking, const Ranked *row)
{
    if (ranking->count == ranking->capacity) {
        int64_t doubled = 2 * ranking->capacity;

        ranking->capacity =
            ranking->count < ranking->k && ranking->k < doubled ? ranking->k : doubled;
        ranking->rows = host_realloc(ranking->rows, sizeof(Ranked) * ranking->capacity);
    }
    ranking->rows[ranking->count++] = *row;
}

static void sift_down(Ranked *heap, int64_t count, int64_t hole, Ranked row)
{
    for (int64_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && compare_ranked(&heap[child], &heap[child + 1]) < 0;
        if (compare_ranked(&row, &heap[child]) >= 0)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = row;
}

void ranking_add(Ranking *ranking, const Ranked *row)
{
    int64_t k = ranking->k;

    if (ranking->count < k) {
        append(ranking, row);
        if (ranking->count < k)
            return;
        for (int64_t i = k / 2; i-- > 0;)
            sift_down(ranking->rows, k, i, ranking->rows[i]);
    } else {
        Ranked pushed_out = *row;

        if (compare_ranked(row, &ranking->rows[0]) < 0) {
            pushed_out = ranking->rows[0];
            sift_down(ranking->rows, k, 0, *row);
        }
        if (ranking->rule == TIES_KEPT && compare_ranked(&pushed_out, &ranking->rows[0]) == 0)
            append(ranking, &pushed_out);
        else
            ranking->count = k;
    }

    double worst = ranking->rows[0].distance;

    ranking->threshold = ranking->rule == TIES_DROPPED ? next_below(worst) : worst;
}

void ranking_sort(Ranking *ranking)
{
    host_sort(ranking->rows, ranking->count, sizeof(Ranked), compare_ranked);
}
