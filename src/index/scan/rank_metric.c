/* A round over sets or graphs: bounds from the summaries, then refinement by ascending bound. */
#include "index/scan/round.h"

#include "miscadmin.h"

#include "core/graphs/graph_summary.h"
#include "core/sets/set_summary.h"
#include "types/attrgraph/attrgraph.h"
#include "types/vecset/vecset.h"

#define REFINED_TOGETHER 16

typedef struct Candidate {
    double bound;
    uint32 segment;
    uint32 row;
} Candidate;

typedef struct Pass {
    BoundSink sink;
    Round *round;
    Ranking *ranking;
    Metric *metric;
    int segment;      /* being scanned */
    Bytes candidates; /* a heap with the least bound on top */
    size_t count;
    int64 rows_passed;
    int64 next_refinement;
    Bytes record;
} Pass;

static void add_candidate(BoundSink *sink, uint32 row, double bound)
{
    Pass *pass = (Pass *) sink;
    size_t hole = pass->count++;

    if (sizeof(Candidate) * pass->count > pass->candidates.capacity)
        bytes_reserve(&pass->candidates, sizeof(Candidate) * Max(2 * hole, 1024));

    Candidate *heap = (Candidate *) pass->candidates.data;

    for (; hole > 0 && bound < heap[(hole - 1) / 2].bound; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = (Candidate){bound, pass->segment, row};
}

static Candidate take_best(Pass *pass)
{
    Candidate *heap = (Candidate *) pass->candidates.data;
    Candidate best = heap[0];
    Candidate last = heap[--pass->count];
    size_t hole = 0;

    for (size_t child; (child = 2 * hole + 1) < pass->count; hole = child) {
        child += heap[child + 1].bound < heap[child].bound;
        if (last.bound <= heap[child].bound)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return best;
}

static void rank_record(Pass *pass, ItemPointerData tid, const void *record)
{
    Round *round = pass->round;
    Ranked row = {.id = id_of_tid(tid)};

    CHECK_FOR_INTERRUPTS();
    if (was_returned(round, tid))
        return;
    row.distance = pass->metric->distance(pass->metric, PointerGetDatum(record),
                                          pass->ranking->threshold, round->work);
    if (row.distance < round->returned->floor || !ranking_admits(pass->ranking, &row))
        return;
    if (round->bitmap) {
        mark_row(round, tid, true);
    } else if (table_rows_may_see(round->table, tid)) {
        ranking_add(pass->ranking, &row);
        pass->sink.threshold = pass->ranking->threshold;
    }
}

static void prefetch(Pass *pass, uint32 segment, size_t offset, size_t size)
{
    Stream *stream = round_open_segment(pass->round, (int) segment);

    stream->prefetch(stream, offset, size);
}

static void copy_out(Pass *pass, uint32 segment, size_t offset, size_t size, void *to)
{
    round_open_segment(pass->round, (int) segment);
    reader_copy(&pass->round->layout.reader, offset, size, to);
}

static size_t entry_at(const Pass *pass, const Candidate *row)
{
    return row_entry_at(&pass->round->layout.segments[row->segment], row->row);
}

/* Each step is taken for all rows before the next, so that they wait for memory together. */
static void refine(Pass *pass, const Candidate *rows, int count)
{
    RowEntry entries[REFINED_TOGETHER][2];

    for (int i = 0; i < count; i++)
        prefetch(pass, rows[i].segment, entry_at(pass, &rows[i]), sizeof(entries[i]));
    for (int i = 0; i < count; i++) {
        copy_out(pass, rows[i].segment, entry_at(pass, &rows[i]), sizeof(entries[i]), entries[i]);
        prefetch(pass, rows[i].segment, entries[i][0].record_at, 4 * CACHE_LINE);
    }
    for (int i = 0; i < count; i++) {
        size_t size = entries[i][1].record_at - entries[i][0].record_at;

        if (rows[i].bound > pass->ranking->threshold || !row_is_live(entries[i]))
            continue;
        bytes_reserve(&pass->record, size);
        copy_out(pass, rows[i].segment, entries[i][0].record_at, size, pass->record.data);
        rank_record(pass, entries[i][0].tid, pass->record.data);
    }
}

static void refine_best(Pass *pass, int64 most)
{
    while (most > 0 && pass->count > 0) {
        Candidate rows[REFINED_TOGETHER];
        int count = 0;

        for (; count < REFINED_TOGETHER && most > 0 && pass->count > 0; most--) {
            rows[count] = take_best(pass);
            if (rows[count].bound > pass->ranking->threshold)
                pass->count = 0;
            else
                count++;
        }
        refine(pass, rows, count);
    }
}

/* Refining the best few now and then lowers the threshold, which keeps most rows out of the heap.
 */
static void between_tiles(BoundSink *sink, uint32 rows)
{
    Pass *pass = (Pass *) sink;
    /* A threshold that cannot fall is no reason to wait. */
    bool refines_all =
        pass->round->bitmap || sizeof(Candidate) * pass->count > (size_t) work_mem * 1024 / 2;

    pass->rows_passed += rows;
    if (!refines_all && pass->rows_passed < pass->next_refinement)
        return;
    refine_best(pass, refines_all ? PG_INT64_MAX : pass->ranking->k);
    pass->next_refinement = 2 * pass->rows_passed;
    round_open_segment(pass->round, pass->segment);
}

static ChunkQuery *summary_query(const Round *round, const Metric *metric)
{
    int shape = (int) round->layout.meta.tail.shape;

    if (round->layout.kind == VALUE_ATTRGRAPH) {
        if (shape != 0)
            check_same_directedness(shape == DIRECTED_SHAPE, metric->query.graph.header->directed);
        return graph_summary_query(&metric->query.graph);
    }
    if (round->question.strategy == STRATEGY_ORIENTED) {
        check_cover_dimensions(shape);
        return set_summary_oriented_query(&metric->query.oriented);
    }
    check_same_dimensions(&(VectorSet){shape != 0, shape}, &metric->query.set.set);
    return set_summary_query(&metric->query.set, shape);
}

static void scan_summaries(Pass *pass)
{
    const Layout *layout = &pass->round->layout;
    ChunkQuery *query = summary_query(pass->round, pass->metric);
    Bytes list = {0};

    for (int i = 0; i < layout->count; i++)
        if (layout->segments[i].summarized > 0)
            chunk_list_read(query, round_open_segment(pass->round, i), i, pass->sink.threshold,
                            &list);

    size_t count = chunks_sort(&list);
    const BoundedChunk *chunks = (const BoundedChunk *) list.data;

    for (const BoundedChunk *chunk = chunks; chunk < chunks + count; chunk++) {
        if (chunk->bound > pass->sink.threshold)
            continue;
        /* Within a chunk the scan fetches a page ahead by itself. */
        if (chunk + 1 < chunks + count)
            prefetch(pass, chunk[1].segment, chunk[1].offset, PAYLOAD_SIZE);
        pass->segment = (int) chunk->segment;
        query->scan(query, round_open_segment(pass->round, pass->segment), chunk->offset,
                    chunk->first_row, &pass->sink);
    }
}

void rank_by_metric(Round *round)
{
    const Layout *layout = &round->layout;
    Ranking *ranking = &round->levels.rankings[0];
    Pass pass = {
        .sink = {ranking->threshold, add_candidate, between_tiles},
        .round = round,
        .ranking = ranking,
        .metric = metric_create(layout->kind, round->question.strategy, round->question.query),
        .next_refinement = Min(ranking->k, PG_INT32_MAX) * 24,
    };

    round->work->method = "index";
    pass.metric->is_prefiltered = true;
    scan_summaries(&pass);
    refine_best(&pass, PG_INT64_MAX);
    pass.metric->is_prefiltered = false;

    /* Rows without a summary come last, when the threshold is at its lowest. */
    for (int i = 0; i < layout->count; i++) {
        for (uint32 row = layout->segments[i].summarized; row < layout->segments[i].values; row++)
            refine(&pass, &(Candidate){0, i, row}, 1);
        round->work->rows_filtered += layout->segments[i].values;
    }
    FOR_EACH_ROW (row, &round->tail) {
        if (row->size > 0) {
            rank_record(&pass, row->tid, row + 1);
            round->work->rows_filtered++;
        }
    }
}
