/* One pass of a scan over the index, which ranks the best rows that have not been returned. */
#ifndef SIMILARITY_INDEX_SCAN_ROUND_H
#define SIMILARITY_INDEX_SCAN_ROUND_H

#include "index/scan/question.h"
#include "index/storage/segment.h"
#include "index/scan/table_rows.h"

#include "catalog/index.h"

/* What a scan has returned: every row nearer than `floor`, and those in the list. */
typedef struct Returned {
    double floor;
    Bytes ids; /* sorted when a round starts */
} Returned;

typedef struct Round {
    /* Set by the scan */
    Question question;
    const Returned *returned;
    TableRows *table;  /* for a round that ranks rows */
    TIDBitmap *bitmap; /* for one that only marks those within the radius */
    int64 rows_marked;
    SearchWork *work;
    MatchLevels levels; /* just one unless for frequent k-n-match; a row's id is its encoded TID */

    Layout layout;
    Bytes tail;
    char **copies; /* by segment: NULL, or all of it in memory */
} Round;

static inline uint64 id_of_tid(ItemPointerData tid)
{
    return itemptr_encode(&tid);
}

int compare_row_ids(const void *a, const void *b);

static inline bool was_returned(const Round *round, ItemPointerData tid)
{
    const Bytes *ids = &round->returned->ids;
    uint64 id = id_of_tid(tid);

    return ids->size > 0 &&
           bsearch(&id, ids->data, ids->size / sizeof(id), sizeof(id), compare_row_ids);
}

/* `is_sure` says that the row is within the radius. */
static inline void mark_row(Round *round, ItemPointerData tid, bool is_sure)
{
    tbm_add_tuples(round->bitmap, &tid, 1, !is_sure || round->question.needs_recheck);
    round->rows_marked++;
}

/* Turns the layout's reader to the segment. */
static inline Stream *round_open_segment(Round *round, int segment)
{
    reader_open(&round->layout.reader, &round->layout.segments[segment].extent,
                round->copies[segment]);
    return &round->layout.reader.stream;
}

/*
 * Calls `pass` on the index as it is now, again if pages are reused under it. The current memory
 * context is reset before each attempt.
 */
void round_run(Round *round, Relation index, void (*pass)(Round *round, void *context),
               void *context);

/* Empties the levels, to rank k rows. */
void round_init_levels(Round *round, int64 k);

/* Fills the level of a search of sets or graphs. */
void rank_by_metric(Round *round);

/* Fills the levels of a search of arrays. It can fail only if hopeful: see core/columns/search.h.
 */
bool rank_by_nmatch(Round *round, bool is_speculative);

#endif
