#include "index/scan/round.h"

#include "utils/memutils.h"

#include "types/nmatch/nmatch.h"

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

void round_init_levels(Round *round, int64 k)
{
    const Question *question = &round->question;
    const SearchGuide *guide = question->guide;
    NMatch nmatch = {{1}, 1};

    if (is_array_kind(round->layout.kind))
        nmatch_open(&nmatch, question->query);

    int n0 = guide ? guide->levels->n0 : nmatch.n;

    match_levels_init(&round->levels, nmatch.query.dimensions, n0, nmatch.n, k, question->radius,
                      guide ? TIES_KEPT : TIES_DROPPED);
    for (int n = n0; guide && n <= nmatch.n; n++)
        level_ranking(&round->levels, n)->threshold =
            Min(question->radius, level_ranking(guide->levels, n)->threshold);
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
