#include "core/nmatch/memory_lists.h"

#include "core/base/host.h"

#define MAX_RUN 65536

typedef struct Cursor {
    uint32_t next;
    uint32_t end;
} Cursor;

typedef struct MemoryLists {
    SortedLists lists;
    const double *differences;
    uint32_t *sorted_rows; /* dimensions x rows */
    Cursor cursors[];
} MemoryLists;

typedef struct Entry {
    double difference;
    uint32_t row;
} Entry;

static const uint32_t *list_rows(const MemoryLists *self, int list)
{
    return self->sorted_rows + (size_t) list * self->lists.rows;
}

static double difference_of(const MemoryLists *self, int list, uint32_t row)
{
    return self->differences[(size_t) row * padded(self->lists.count) + list];
}

static double peek(SortedLists *lists, int list, int ahead)
{
    const MemoryLists *self = (MemoryLists *) lists;
    Cursor cursor = self->cursors[list];

    if (cursor.next == cursor.end)
        return INFINITY;

    uint32_t at =
        cursor.end - cursor.next > (uint32_t) ahead ? cursor.next + ahead : cursor.end - 1;
    return difference_of(self, list, list_rows(self, list)[at]);
}

static int take(SortedLists *lists, int list, double radius, const uint32_t **rows)
{
    MemoryLists *self = (MemoryLists *) lists;
    Cursor *cursor = &self->cursors[list];
    int count = 0;

    *rows = list_rows(self, list) + cursor->next;
    while (count < MAX_RUN && cursor->next + count < cursor->end &&
           difference_of(self, list, (*rows)[count]) <= radius)
        count++;
    cursor->next += count;
    return count;
}

static int compare_entries(const void *a, const void *b)
{
    return THREE_WAY(((const Entry *) a)->difference, ((const Entry *) b)->difference);
}

SortedLists *memory_lists_create(const double *differences, uint32_t rows, int dimensions)
{
    MemoryLists *self = host_alloc(sizeof(MemoryLists) + sizeof(Cursor) * dimensions);
    Entry *entries = host_alloc(sizeof(Entry) * rows);

    self->lists = (SortedLists){.count = dimensions, .rows = rows, .peek = peek, .take = take};
    self->differences = differences;
    self->sorted_rows = host_alloc(sizeof(uint32_t) * rows * dimensions);
    for (int list = 0; list < dimensions; list++) {
        uint32_t present = 0;

        for (uint32_t row = 0; row < rows; row++) {
            entries[present] = (Entry){.difference = difference_of(self, list, row), .row = row};
            present += entries[present].difference < INFINITY;
        }
        host_sort(entries, present, sizeof(Entry), compare_entries);
        for (uint32_t i = 0; i < present; i++)
            self->sorted_rows[(size_t) list * rows + i] = entries[i].row;
        self->cursors[list] = (Cursor){.next = 0, .end = present};
    }
    host_free(entries);
    return &self->lists;
}

void memory_lists_free(SortedLists *lists)
{
    host_free(((MemoryLists *) lists)->sorted_rows);
    host_free(lists);
}
