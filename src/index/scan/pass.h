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
    double budget; /* the overhead at which the strategy is next reviewed */
    jmp_buf exit;
    PassResult result;
    Bytes tail;
    RowSet from_table; /* rows that cannot be searched in the index */
    uint64 listed;     /* the generation of the newest segment examined for that set */
};

PassResult pass_run(Search *search);

/* Whether the kind's search covers the segment. The pass reads other rows from the table. */
bool pass_searches(const Pass *pass, const Segment *segment);

/*
 * Whether a row passes the filter and is to be ranked. With `needs_value` or with a filter, it is
 * then the table's current row. The call may end the pass by longjmp, so no page may be locked.
 */
bool pass_test_row(Pass *pass, uint64 id, bool needs_value);

/* Ranks the row just tested. A `value` of 0 is read from the table. This too may end the pass. */
void pass_rank_row(Pass *pass, uint64 id, Datum value, Scoring scoring);

static inline void pass_offer(Pass *pass, uint64 id, Datum value, Scoring scoring)
{
    if (pass_test_row(pass, id, !value))
        pass_rank_row(pass, id, value, scoring);
}

/*
 * Sets a bit of `allowed` for each row in [first, end) of the segment that the filter's bitmap
 * allows, and returns whether there is any. The caller has zeroed `allowed`.
 */
bool pass_mask_rows(Pass *pass, const Segment *segment, uint32 first, uint32 end, uint32 *allowed);

/* Synchronises with parallel workers and reviews the strategy. This too may end the pass. */
void pass_checkpoint(Pass *pass);

/* Whether the filter's bitmap has so few rows that the index is not worth reading. */
bool sweep_beats_masked_pass(const Search *search);

/* Adds the ids of all the index's rows to the set, or only those of its nulls. */
void list_index_rows(Relation index, bool only_nulls, RowSet *rows);

#endif
