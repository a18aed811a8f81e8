#include "search/ranking.h"

#include "miscadmin.h"

typedef struct Entry {
    pairingheap_node node;
    Ranked row;
} Entry;

int compare_ranked(const void *a, const void *b)
{
    const Ranked *x = a;
    const Ranked *y = b;

    if (x->distance != y->distance)
        return THREE_WAY(x->distance, y->distance);
    if (x->tie.missing != y->tie.missing)
        return THREE_WAY(x->tie.missing, y->tie.missing);
    if (x->tie.sum != y->tie.sum)
        return THREE_WAY(x->tie.sum, y->tie.sum);
    if (x->place.table != y->place.table)
        return THREE_WAY(x->place.table, y->place.table);
    return THREE_WAY(x->place.row, y->place.row);
}

static int compare_entries(const pairingheap_node *a, const pairingheap_node *b, void *unused)
{
    return compare_ranked(&((const Entry *) a)->row, &((const Entry *) b)->row);
}

void ranking_init(Ranking *ranking, int64 k, double limit)
{
    *ranking =
        (Ranking){k, 0, limit, pairingheap_allocate(compare_entries, NULL), CurrentMemoryContext};
}

const Ranked *ranking_worst(const Ranking *ranking)
{
    return ranking->count < ranking->k ? NULL : &((Entry *) ranking->worst_first->ph_root)->row;
}

bool ranking_admits(const Ranking *ranking, const Ranked *row)
{
    return row->distance <= ranking->limit &&
           (ranking->count < ranking->k || compare_ranked(row, ranking_worst(ranking)) < 0);
}

void ranking_add(Ranking *ranking, const Ranked *row)
{
    Entry *entry;

    if (ranking->count == ranking->k) {
        entry = (Entry *) pairingheap_remove_first(ranking->worst_first);
    } else {
        entry = MemoryContextAlloc(ranking->memory, sizeof(Entry));
        ranking->count++;
    }
    entry->row = *row;
    pairingheap_add(ranking->worst_first, &entry->node);
    if (ranking->count == ranking->k)
        ranking->limit = ranking_worst(ranking)->distance;
}

Ranked *ranking_drain(Ranking *ranking, Ranked *rows)
{
    Ranked *end = rows + ranking->count;

    while (ranking->count > 0) {
        rows[--ranking->count] = ((Entry *) pairingheap_remove_first(ranking->worst_first))->row;
        CHECK_FOR_INTERRUPTS();
    }
    return end;
}
