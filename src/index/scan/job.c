#include "index/scan/job.h"

bool job_has_generation(Job *job, uint64 generation)
{
    uint64 first = 0;

    return pg_atomic_compare_exchange_u64(&job->generation, &first, generation) ||
           first == generation;
}

/* Lowers the shared threshold to a distance within which k rows are known. */
static void shared_tighten(SharedSearch *shared, double distance)
{
    uint64 old = pg_atomic_read_u64(&shared->threshold);

    while (distance < DatumGetFloat8(old) &&
           !pg_atomic_compare_exchange_u64(&shared->threshold, &old, Float8GetDatum(distance)))
        ;
}

bool job_synchronize(Search *search)
{
    SharedSearch *shared = job_shared(search->job);
    Ranking *ranking = search->collector->rankings;

    if (search->collector->count == 1) {
        if (ranking_worst(ranking))
            shared_tighten(shared, ranking_worst(ranking)->distance);
        ranking_tighten(ranking, DatumGetFloat8(pg_atomic_read_u64(&shared->threshold)));
    }
    return pg_atomic_read_u32(&search->job->flags) == 0;
}

/* After this come, for each ranking, a RankingHeader, its rows, and the words of its kept ties. */
typedef struct ResultHeader {
    int64 job;
    SearchWork work; /* its method is a pointer, and is not read */
    int64 rows_removed;
} ResultHeader;

typedef struct RankingHeader {
    int64 rows;
    size_t tie_words;
    double tie_distance;
} RankingHeader;

void job_write_results(const Search *search, Bytes *message)
{
    ResultHeader header = {
        .job = search->job->number, .work = *search->work, .rows_removed = search->rows_removed};

    bytes_append(message, &header, sizeof(header));
    for (int i = 0; i < search->collector->count; i++) {
        const Ranking *ranking = &search->collector->rankings[i];
        RankingHeader sizes = {.rows = ranking->count,
                               .tie_words = ranking->ties.used,
                               .tie_distance = ranking_tie_distance(ranking)};

        bytes_append(message, &sizes, sizeof(sizes));
        bytes_append(message, ranking->rows, sizeof(Ranked) * ranking->count);
        bytes_append(message, row_set_words(&ranking->ties), sizeof(RowWord) * ranking->ties.used);
    }
}

/*
 * Merges one of a worker's rankings, and returns where the next starts. Rows that the leader has
 * already are skipped, because a sweep may find a row again that a pass has ranked.
 */
static const char *merge_ranking(Ranking *ranking, const char *next)
{
    const RankingHeader *sizes = (const RankingHeader *) next;
    const Ranked *rows = (const Ranked *) (sizes + 1);
    const RowWord *words = (const RowWord *) (rows + sizes->rows);
    RowSet known;

    row_set_init(&known);
    ranking_list_ids(ranking, &known);
    for (int64 i = 0; i < sizes->rows; i++)
        if (!row_set_has(&known, rows[i].id))
            ranking_offer(ranking, &rows[i]);
    for (size_t i = 0; i < sizes->tie_words; i++) {
        for (RowWord word = words[i]; word.members;) {
            Ranked tie = {.distance = sizes->tie_distance, .id = row_word_take(&word)};

            if (!row_set_has(&known, tie.id))
                ranking_offer(ranking, &tie);
        }
    }
    row_set_free(&known);
    return (const char *) (words + sizes->tie_words);
}

bool job_read_results(Search *search, const char *message)
{
    const ResultHeader *header = (const ResultHeader *) message;

    if (header->job != search->job->number)
        return false;
    search->work->rows_filtered += header->work.rows_filtered;
    search->work->exact_distances += header->work.exact_distances;
    search->work->attributes_read += header->work.attributes_read;
    search->rows_removed += header->rows_removed;
    message += sizeof(ResultHeader);
    for (int i = 0; i < search->collector->count; i++)
        message = merge_ranking(&search->collector->rankings[i], message);
    return true;
}
