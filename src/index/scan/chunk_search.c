/*
 * Chunks are scanned nearest first. A row whose bound is within the threshold becomes a candidate,
 * and candidates are refined, that is given their exact distance, by ascending bound.
 */
#include "index/scan/chunk_search.h"

#include "miscadmin.h"

#include "core/base/heap.h"
#include "index/scan/parallel.h"
#include "index/scan/pass.h"

#define REFINED_TOGETHER 16

/*
 * The first candidates are refined once so many rows have been bounded for each row wanted, and
 * more whenever that count has doubled. The wait is longer for a distance that is expensive
 * compared with queueing a candidate. It is shortest if chunks have bounds, because an early
 * threshold then skips whole chunks, and with a filter, whose selectivity must be known early.
 */
#define LEAST_ROWS_PER_RESULT 24
#define MOST_ROWS_PER_RESULT 256

/* Bounding a row from the summary takes about this share of the measure's cost. */
#define SUMMARY_SHARE 0.1

typedef struct Candidate {
    double bound;
    uint32 segment;
    uint32 row;
} Candidate;

typedef struct ChunkSearch {
    BoundSink sink;
    Pass *pass;
    Search *search;
    Ranking *ranking;
    uint32 segment; /* that is being scanned */
    Bytes heap;     /* of candidates, with the least bound on top */
    size_t count;
    Bytes wanted;    /* a bit for each row of the chunk that the filter's bitmap allows */
    double row_cost; /* of the measure */
    int64 rows_passed;
    int64 next_refinement;
    int64 tested; /* candidates that were within the threshold when their turn came */
    int64 passed; /* those of them that passed the filter */
    Bytes space;  /* for a record */
    Bytes value_space;
} ChunkSearch;

static const Segment *segment_at(const ChunkSearch *self, uint32 number)
{
    return &self->pass->layout.segments[number];
}

static bool is_nearer(const void *a, const void *b)
{
    return ((const Candidate *) a)->bound < ((const Candidate *) b)->bound;
}

static void add_candidate(BoundSink *sink, uint32 row, double bound)
{
    ChunkSearch *self = (ChunkSearch *) sink;
    Candidate candidate = {.bound = bound, .segment = self->segment, .row = row};

    if (sizeof(Candidate) * (self->count + 1) > self->heap.capacity)
        bytes_reserve(&self->heap, sizeof(Candidate) * Max(2 * self->count, 256));
    heap_sift_up(self->heap.data, sizeof(Candidate), is_nearer, self->count++, &candidate);
    self->search->overhead += CANDIDATE_COST;
}

static Candidate pop_candidate(ChunkSearch *self)
{
    Candidate *heap = (Candidate *) self->heap.data;
    Candidate nearest = heap[0];
    Candidate last = heap[--self->count];

    heap_sift_down(heap, self->count, sizeof(Candidate), is_nearer, 0, &last);
    return nearest;
}

/* Tells the scan which rows of the chunk the filter's bitmap allows. False if there is none. */
static bool mask_chunk(ChunkSearch *self, const BoundedChunk *chunk)
{
    if (!self->search->filter->has_bitmap)
        return true;
    self->wanted.size = 0;
    self->sink.wanted =
        bytes_extend(&self->wanted, align_up(chunk->end_row - chunk->first_row, 64) / 8);
    return pass_mask_rows(self->pass, segment_at(self, chunk->segment), chunk->first_row,
                          chunk->end_row, (uint32 *) self->wanted.data);
}

static void prefetch(ChunkSearch *self, uint32 segment, size_t offset, size_t size)
{
    Stream *stream = segment_open(&self->pass->layout, segment_at(self, segment));

    stream->prefetch(stream, offset, size);
}

/*
 * Returns how many of the rows passed the filter. Each step is taken for all rows before the next,
 * so that their cache misses overlap.
 */
static int refine(ChunkSearch *self, const Candidate *rows, int count, Scoring scoring)
{
    Layout *layout = &self->pass->layout;
    RowEntry entries[REFINED_TOGETHER][2];
    int scored = 0;

    for (int i = 0; i < count; i++)
        prefetch(self, rows[i].segment,
                 row_entry_at(segment_at(self, rows[i].segment), rows[i].row), sizeof(entries[i]));
    for (int i = 0; i < count; i++) {
        segment_read_entries(layout, segment_at(self, rows[i].segment), rows[i].row, 2, entries[i]);
        segment_prefetch_record(layout, segment_at(self, rows[i].segment), entries[i]);
    }
    for (int i = 0; i < count; i++) {
        uint64 id = row_id(entries[i][0].tid);

        if (rows[i].bound > self->ranking->threshold)
            continue;
        self->tested++;
        if (!row_is_live(entries[i]) || !pass_test_row(self->pass, id, false))
            continue;

        Record record = segment_read_record(layout, segment_at(self, rows[i].segment), entries[i],
                                            &self->space);

        pass_rank_row(self->pass, id, layout->kind->record_value(&record, &self->value_space),
                      scoring);
        scored++;
    }
    self->passed += scored;
    return scored;
}

/* Refines the nearest candidates until `wanted` of them have passed the filter. */
static void refine_nearest(ChunkSearch *self, int64 wanted)
{
    while (wanted > 0 && self->count > 0) {
        Candidate rows[REFINED_TOGETHER];
        int count = 0;

        while (count < Min(wanted, REFINED_TOGETHER) && self->count > 0) {
            rows[count] = pop_candidate(self);
            if (rows[count].bound > self->ranking->threshold)
                self->count = 0;
            else
                count++;
        }
        wanted -= refine(self, rows, count, SCORE_WITH_CUTOFF);
    }
}

/* Refining a few candidates now and then lowers the threshold, which keeps most rows out. */
static void between_tiles(BoundSink *sink, uint32 rows)
{
    ChunkSearch *self = (ChunkSearch *) sink;

    /* Without an order the threshold cannot fall, so there is no reason to wait. */
    bool refines_all =
        !self->search->is_ordered || sizeof(Candidate) * self->count > (size_t) work_mem * 1024 / 2;

    self->rows_passed += rows;
    /* A sweep tests the filter first, so until k rows have passed, the bounds are overhead. */
    if (self->search->table->filter && self->ranking->threshold == INFINITY)
        self->search->overhead += SUMMARY_SHARE * self->row_cost * rows;
    if (self->count > 0 && (refines_all || self->rows_passed >= self->next_refinement)) {
        refine_nearest(self, refines_all ? PG_INT64_MAX : self->ranking->k);
        self->next_refinement = 2 * self->rows_passed;
        segment_open(&self->pass->layout, segment_at(self, self->segment));
    }
    sink->threshold = self->ranking->threshold;
}

static bool has_chunks(const ChunkSearch *self, uint32 number)
{
    const Segment *segment = segment_at(self, number);

    return pass_searches(self->pass, segment) &&
           segment_summarized(&self->pass->layout, segment) > 0;
}

/*
 * All participants of a parallel search must make the same list, so chunks are pruned by the radius
 * and not by the current threshold.
 */
static Bytes list_chunks(ChunkSearch *self, ChunkQuery **query)
{
    Layout *layout = &self->pass->layout;
    uint32 dimensions = 0;
    Bytes list = {};

    for (int i = 0; i < layout->count; i++)
        if (pass_searches(self->pass, &layout->segments[i]))
            dimensions = Max(dimensions, layout->segments[i].dimensions);
    *query = self->search->query->measure->summary_query(self->search->query, dimensions);
    for (int i = 0; i < layout->count; i++) {
        const Segment *segment = &layout->segments[i];

        if (has_chunks(self, i))
            chunk_list_read(*query, segment_open(layout, segment), i, segment->summarized,
                            self->search->goal.radius, &list);
    }
    reader_pause(&layout->reader);
    return list;
}

/* The more rows the filter rejects, the more are needed to find k. */
static double needed_rows(const ChunkSearch *self)
{
    return self->search->is_ordered ? (double) self->ranking->k * (double) (self->tested + 1) /
                                          (double) (self->passed + 1)
                                    : 0;
}

static void take_deferred_rows(ChunkSearch *self, ChunkQuery *query)
{
    Layout *layout = &self->pass->layout;

    for (int i = 0; i < layout->count; i++) {
        if (!has_chunks(self, i))
            continue;
        refine_nearest(self, self->ranking->k);
        self->sink.threshold = self->ranking->threshold;
        self->segment = i;
        query->finish(query, segment_open(layout, segment_at(self, i)), i, &self->sink);
        reader_pause(&layout->reader);
    }
}

static void scan_chunks(ChunkSearch *self)
{
    Search *search = self->search;
    ChunkQuery *query;
    Bytes list = list_chunks(self, &query);
    int64 end = (int64) chunks_sort(&list);
    const BoundedChunk *chunks = (const BoundedChunk *) list.data;
    bool has_bounds = end > 0 && chunks[end - 1].bound > -INFINITY;
    double cost = has_bounds || search->table->filter ? 0 : self->row_cost;
    Progress progress = {};

    self->next_refinement =
        Min(self->ranking->k, PG_INT32_MAX) *
        (int64) Max(Min(cost / CANDIDATE_COST, MOST_ROWS_PER_RESULT), LEAST_ROWS_PER_RESULT);
    for (int64 i; (i = next_item(search, PHASE_SUMMARIES, &progress, end)) < end;) {
        pass_checkpoint(self->pass);
        self->sink.threshold = self->ranking->threshold;
        while (end > i && chunks[end - 1].bound > self->sink.threshold)
            end--;
        if (chunks[i].bound > self->sink.threshold || !mask_chunk(self, &chunks[i]))
            continue;
        /* Within a chunk the scan prefetches by itself. */
        if (i + 1 < end)
            prefetch(self, chunks[i + 1].segment, chunks[i + 1].offset, PAYLOAD_SIZE);
        self->segment = chunks[i].segment;
        self->sink.needed_rows = needed_rows(self);
        query->scan(query, segment_open(&self->pass->layout, segment_at(self, self->segment)),
                    &chunks[i], &self->sink);
        reader_pause(&self->pass->layout.reader);
    }
    if (query->finish)
        take_deferred_rows(self, query);
}

/* Launches workers, and hands over all candidates that are left, to be taken in turn. */
static void share_candidates(ChunkSearch *self)
{
    Bytes sorted = {};

    while (self->count > 0) {
        Candidate next = pop_candidate(self);

        if (next.bound <= self->ranking->threshold)
            bytes_append(&sorted, &next, sizeof(next));
    }
    self->search->shared_candidates = sorted;
    parallel_launch(self->search);
}

static void refine_remaining(ChunkSearch *self)
{
    Search *search = self->search;
    Progress progress = {};

    while (self->count > 0) {
        if (workers_would_pay(search, &progress, (int64) self->count / REFINED_TOGETHER))
            share_candidates(self);
        refine_nearest(self, REFINED_TOGETHER);
    }

    const Candidate *shared = (const Candidate *) search->shared_candidates.data;
    int64 end = (int64) (search->shared_candidates.size / sizeof(Candidate));

    progress = (Progress){};
    for (int64 i; end > 0 && (i = next_item(search, PHASE_CANDIDATES, &progress, end)) < end;) {
        refine(self, &shared[i], 1, SCORE_WITH_CUTOFF);
        while (end > 0 && shared[end - 1].bound > self->ranking->threshold)
            end--;
    }
}

static uint32 unsummarized_rows(const ChunkSearch *self, uint32 number)
{
    const Segment *segment = segment_at(self, number);

    return pass_searches(self->pass, segment)
               ? segment->values - segment_summarized(&self->pass->layout, segment)
               : 0;
}

/* Bounds one by one the rows that their segment has no usable summary of. */
static void refine_unsummarized(ChunkSearch *self)
{
    const Layout *layout = &self->pass->layout;
    Progress progress = {};
    int64 total = 0;

    for (int i = 0; i < layout->count; i++)
        total += unsummarized_rows(self, i);

    /* Rows are numbered across all segments. `first` is the number of the segment's first row. */
    for (int64 item, segment = 0, first = 0;
         (item = next_item(self->search, PHASE_RECORDS, &progress, total)) < total;) {
        while (item >= first + unsummarized_rows(self, segment))
            first += unsummarized_rows(self, segment++);

        Candidate row = {.bound = -INFINITY,
                         .segment = segment,
                         .row = segment_summarized(layout, segment_at(self, segment)) +
                                (item - first)};

        refine(self, &row, 1, SCORE_WITH_BOUND);
    }
}

void search_chunks(Pass *pass)
{
    ChunkSearch self = {
        .sink = {.add = add_candidate, .pause = between_tiles},
        .pass = pass,
        .search = pass->search,
        .ranking = pass->search->collector->rankings,
        .row_cost = pass->search->query->measure->cost(pass->search->query),
    };

    Assert(pass->search->collector->count == 1);
    pass->search->work->method = "index";
    scan_chunks(&self);
    refine_remaining(&self);
    refine_unsummarized(&self);
}
