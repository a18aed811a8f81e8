/*
 * The state of a search of one table, and the steps that all its strategies share. search.h is the
 * interface for those who run a search, and README.md explains rounds, passes and sweeps.
 */
#ifndef SIMILARITY_INDEX_SCAN_STATE_H
#define SIMILARITY_INDEX_SCAN_STATE_H

#include "index/scan/row_filter.h"
#include "index/scan/sweep.h"
#include "measures/collector.h"

#include "portability/instr_time.h"

typedef struct Search Search;
typedef struct SearchGroup SearchGroup;
typedef struct Job Job;
typedef struct Team Team;

/* The description of a search, which is all that a parallel worker needs to take part in it. */
typedef struct SearchSpec {
    const Search *owner;
    Relation table;
    Relation index;            /* or NULL, to search the table alone */
    const MeasureQuery *query; /* or NULL for a null query */
    SearchGoal goal;
    bool is_ordered;
    Expr *value;
    List *filter;
    ExprContext *context; /* has the parameters of those two */
    double filter_cost;   /* in nanoseconds a row */
    bool has_filter_index;
} SearchSpec;

/* The searches that feed one top-k: one for each partition, which run one after the other. */
struct SearchGroup {
    SearchWork work;
    int searches;
    int searches_begun;

    /* If there are several searches: the best rows of those that have finished. Otherwise NULL. */
    Ranking *best;
    MemoryContext memory;

    /* The most parallel workers to launch, and those that are running */
    int max_workers;
    Team *team;
    instr_time started;
    int workers_launched;

    /* Optional: the SearchSpecs of the searches that will follow the current one. */
    List *(*list_later)(SearchGroup *group, const Search *current);

    /* Optional: the search calls this periodically, and stops if it returns false. */
    bool (*goes_on)(SearchGroup *group);
};

/* The kinds of work that parallel workers take in turn, one numbered item at a time. */
typedef enum Phase {
    PHASE_SUMMARIES,
    PHASE_CANDIDATES,
    PHASE_RECORDS,
    PHASE_SWEEP,
    PHASES
} Phase;

/* Flags for EXPLAIN, of what a search has read. */
#define READ_INDEX 0x01
#define READ_BITMAP 0x02
#define READ_TABLE 0x04

typedef struct Output Output;

struct Search {
    /* Set by the caller */
    Relation index;
    const MeasureQuery *query;
    SearchGoal goal; /* unless `is_limited`, its k is only a guess of how many rows will be read */
    bool is_ordered;
    bool is_limited;    /* no row is wanted beyond the k best and their kept ties */
    bool returns_nulls; /* after all others */
    bool defers_errors; /* an incomparable value is returned at distance -Infinity */
    bool is_worker;     /* it helps another backend with one round of its search */
    TableReader *table;
    RowFilter *filter;
    SearchGroup *group;
    const SearchSpec *spec; /* for launching workers; NULL if there will be none */

    /* Kept from round to round */
    SearchWork *work;
    double table_rows;  /* an estimate */
    double value_size;  /* in bytes, on average; 0 until the index has been read */
    RowSet excluded;    /* rows that have been returned, are not visible, or fail the filter */
    double overhead;    /* nanoseconds spent on the index's candidates, beyond their distances */
    bool prefers_sweep; /* the index has been given up */
    bool is_cancelled;
    int sources;          /* READ_INDEX and so on */
    int64 rows_removed;   /* by the filter */
    int64 claims[PHASES]; /* the next item of each phase */
    int64 sweep_items;
    Output *output;

    /* The current round */
    Collector *collector;
    int64 most_rows;         /* an unordered round may stop with so many */
    uint64 generation;       /* of the index when the pass began */
    bool is_repeating;       /* rows may be offered for the second time */
    RowSet visited;          /* for that case: those that need not be scored again */
    Job *job;                /* the part that is shared with parallel workers, or NULL */
    Bytes shared_candidates; /* that the leader had found when it launched them */
};

/* Rough times in nanoseconds, by which a search decides between its strategies. */
#define RANDOM_FETCH_COST 350.0
#define RECORD_COST 200.0
#define CANDIDATE_COST 12.0

/* Initialises the fields that the caller does not set, in the current memory context. */
void search_state_init(Search *search);

static inline bool search_skips(const Search *search, uint64 id)
{
    return row_set_has(&search->excluded, id) || row_set_has(&search->visited, id) ||
           !filter_allows(search->filter, id);
}

/* Whether the table's current row, which has that id, meets the query's conditions. */
static inline bool search_test_row(Search *search, uint64 id)
{
    if (!search->table->filter || filter_test(search->filter, search->table, id))
        return true;
    search->rows_removed++;
    /* A volatile condition must not get a second try at the row. */
    if (search->filter->is_volatile)
        row_set_add(&search->excluded, id);
    return false;
}

/* Scores a value and ranks its row. `is_fetched` says that the row is the table's current one. */
void search_rank_row(Search *search, uint64 id, Datum value, Scoring scoring, bool is_fetched);

/* The distance of the current row's value, or some lower bound above the radius. */
double search_distance(Search *search, Datum value);

/* Forgets how far a pass has come. A sweep keeps its place. */
static inline void search_reset_claims(Search *search)
{
    memset(search->claims, 0, sizeof(search->claims[0]) * PHASE_SWEEP);
    search->shared_candidates = (Bytes) {};
}

/* Makes it safe to offer rows again that the current round may have seen. */
void search_prepare_repeat(Search *search);

/* Whether an unordered round has as many rows as it may hold. */
static inline bool search_has_enough(const Search *search)
{
    return search->collector->rankings->count >= search->most_rows;
}

/* Asks the group whether the search is still wanted. */
static inline bool search_goes_on(Search *search)
{
    SearchGroup *group = search->group;

    search->is_cancelled |= group->goes_on && !group->goes_on(group);
    return !search->is_cancelled;
}

/* Calls filter_consider_bitmap() if the filter has a bitmap that is not built yet. */
static inline bool search_consider_bitmap(Search *search, double spent)
{
    return filter_may_build_bitmap(search->filter) &&
           filter_consider_bitmap(search->filter, search->table, search->table_rows, spent);
}

/* The same before a sweep, which the bitmap may shorten. */
void search_consider_bitmap_for_sweep(Search *search);

/* The nanoseconds that a sweep would take, given all that is known of the filter. */
double search_sweep_cost(const Search *search);

/* The rows that a sweep reads: those of the filter's bitmap, or NULL for the whole table. */
const RowSet *search_sweep_rows(const Search *search);

#endif
