#include "index/round.h"

#include "utils/memutils.h"

int compare_row_ids(const void *a, const void *b)
{
    return THREE_WAY(*(const uint64 *) a, *(const uint64 *) b);
}

/* Steady inserts could replace these during every attempt. The newest go first, being the first to
 * go. */
static void copy_small_segments(Round *round)
{
    for (int i = round->layout.count - 1; i >= 0; i--) {
        const Segment *segment = &round->layout.segments[i];

        if (segment_is_small(segment)) {
            round_open_segment(round, i);
            round->copies[i] = palloc(segment->extent.size);
            reader_copy(&round->layout.reader, 0, segment->extent.size, round->copies[i]);
        }
    }
}

void round_run(Round *round, Relation index, void (*pass)(Round *round, void *context),
               void *context)
{
    ValueKind kind = index_cache(index)->kind;
    volatile int attempts = 0;
    jmp_buf on_reuse;

    /* The jump passes only frames of this extension, which hold nothing but memory. */
    setjmp(on_reuse);
    attempts = attempts + 1;
    MemoryContextReset(CurrentMemoryContext);

    layout_read(&round->layout, index, kind, &on_reuse);
    round->tail = (Bytes){0};
    layout_read_tail(&round->layout, &round->tail);
    round->copies = palloc0(sizeof(char *) * round->layout.count);
    if (attempts > 1)
        copy_small_segments(round);
    pass(round, context);
    reader_pause(&round->layout.reader);
}
