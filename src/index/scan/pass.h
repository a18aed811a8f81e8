/* A pass reads the index once, and offers the search every row that may rank. */
#ifndef SIMILARITY_INDEX_SCAN_PASS_H
#define SIMILARITY_INDEX_SCAN_PASS_H

#include "index/scan/state.h"
#include "index/storage/segment.h"

typedef enum PassResult {
    PASS_COMPLETE,
    PASS_INCOMPLETE, /* it was stopped, and may have missed rows */
    PASS_ABANDONED   /* likewise, because a sweep would be quicker */
} PassResult;

struct Pass {
    Search *search;
    Layout layout;
    double budget; /* of overhead, after which the choice of strategy is looked at again */
    jmp_buf exit;
    PassResult result;
    Bytes tail;
    RowSet from_table; /* rows that cannot be searched in the index */
    uint64 listed;     /* when the last segment was published that was looked at for that set */
};

PassResult pass_run(Search *search);

/* Whether the segment is for its kind to search. The pass itself sees to the others. */
bool pass_searches(const Pass *pass, const Segment *segment);

/*
 * Whether a row is to be ranked, as far as the filter says. With `needs_value` or with a filter, it
 * is then the table's current row. No page may be locked, and the call may end the pass by longjmp.
 */
bool pass_test_row(Pass *pass, uint64 id, bool needs_value);

/*
 * Ranks the row just tested, under the same conditions. The value is 0 to take it from the table.
 */
void pass_rank_row(Pass *pass, uint64 id, Datum value, Scoring scoring);

static inline void pass_offer(Pass *pass, uint64 id, Datum value, Scoring scoring)
{
    if (pass_test_row(pass, id, !value))
        pass_rank_row(pass, id, value, scoring);
}

/*
 * Sets a bit of `allowed`, which is zeros, for each row in [first, end) of the segment that the
 * filter's bitmap allows. Returns whether there is any.
 */
bool pass_mask_rows(Pass *pass, const Segment *segment, uint32 first, uint32 end, uint32 *allowed);

/* Reviews the strategy and hears from parallel workers, under the same conditions. */
void pass_checkpoint(Pass *pass);

/* Whether the filter's bitmap has so few rows that the index is not worth reading. */
bool sweep_beats_masked_pass(const Search *search);

/* Adds the ids of all the index's rows to the set, or only those of its nulls. */
void list_index_rows(Relation index, bool only_nulls, RowSet *rows);

#endif
