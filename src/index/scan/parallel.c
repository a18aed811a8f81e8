#include "index/scan/parallel.h"

#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "index/storage/cache.h"

/*
 * With several rankings no threshold is shared, so each participant refines about as many rows as
 * one would alone. Workers take over only this share of such a pass.
 */
#define SHARE_WITH_SEVERAL_RANKINGS 0.25

struct Team {
    Workers workers;
    List *owners; /* the Search of each job */
};

bool workers_would_pay(const Search *search, Progress *progress, int64 items_left)
{
    const SearchGroup *group = search->group;

    if (!may_launch_workers(search))
        return false;

    double remaining = progress_remaining(progress, items_left);
    double elapsed = seconds_since(group->started);
    int later = group->list_later ? group->searches - group->searches_begun : 0;

    if (search->collector->count > 1 && !search->prefers_sweep)
        remaining *= SHARE_WITH_SEVERAL_RANKINGS;
    return is_worth_workers(elapsed,
                            remaining + later * (elapsed + remaining) / group->searches_begun);
}

/*
 * The leader has to wait for a worker to exit, which takes long if it has mapped many buffers. So a
 * worker leaves the last items to the leader, and exits while those are done.
 */
static bool is_time_to_exit(Search *search, Phase phase, Progress *progress, int64 end)
{
    Job *job = search->job;
    int64 left = end - (int64) pg_atomic_read_u64(&job->claims[phase]);
    double remaining = progress_remaining(progress, left);

    return job->number == job_shared(job)->job_count - 1 && remaining > 0 &&
           remaining < worker_exit_time();
}

int64 next_item(Search *search, Phase phase, Progress *progress, int64 end)
{
    if (search->is_worker && is_time_to_exit(search, phase, progress, end))
        return end;

    int64 item = claim_item(search, phase);

    if (item < end && workers_would_pay(search, progress, end - item))
        parallel_launch(search);
    return Min(item, end);
}

/* A worker has no executor around it, so it gets the parameters' values in their place. */
static Node *replace_parameters(Node *node, void *context)
{
    if (!node || !IsA(node, Param))
        return MutateExpression(node, replace_parameters, context);

    const Param *parameter = (const Param *) node;
    bool is_null;
    Datum value = ExecEvalExpr(
        ExecInitExprWithParams((Expr *) node, ((ExprContext *) context)->ecxt_param_list_info),
        context, &is_null);
    int16 length;
    bool by_value;

    get_typlenbyval(parameter->paramtype, &length, &by_value);
    return (Node *) makeConst(parameter->paramtype, parameter->paramtypmod, parameter->paramcollid,
                              length, value, is_null, by_value);
}

static SharedBytes share(Bytes *image, const void *data, size_t size)
{
    bytes_align(image, MAXIMUM_ALIGNOF);

    SharedBytes shared = {.offset = image->size, .size = size};

    if (size > 0)
        bytes_append(image, data, size);
    return shared;
}

static SharedBytes share_rows(Bytes *image, const RowSet *rows)
{
    return share(image, row_set_words(rows), sizeof(RowWord) * rows->used);
}

static Job describe_job(const SearchSpec *spec, Bytes *image)
{
    const char *expressions = nodeToString(
        replace_parameters((Node *) lcons(spec->value, list_copy(spec->filter)), spec->context));
    const void *operand = DatumGetPointer(spec->query->operand);
    Bytes hints = spec->index ? index_buffer_hints(spec->index) : (Bytes){};

    return (Job){.table = RelationGetRelid(spec->table),
                 .index = spec->index ? RelationGetRelid(spec->index) : InvalidOid,
                 .measure = measure_number(spec->query->measure),
                 .goal = spec->goal,
                 .is_ordered = spec->is_ordered,
                 .most_rows = ALL_ROWS,
                 .filter_cost = spec->filter_cost,
                 .shares_sweep = !spec->has_filter_index,
                 .buffer_hints = share(image, hints.data, hints.size),
                 .operand = share(image, operand, VARSIZE(operand)),
                 .expressions = share(image, expressions, strlen(expressions) + 1)};
}

/* Adds the state that the running search has built up. The later searches have none yet. */
static void add_history(Job *job, const Search *search, Bytes *image)
{
    const RowFilter *filter = search->filter;

    job->goal.k = search->collector->rankings->k;
    job->most_rows = search->most_rows;
    job->table_rows = search->table_rows;
    job->has_bitmap = filter->has_bitmap;
    job->shares_sweep = !filter_may_build_bitmap(filter) || search->prefers_sweep;
    job->excluded = share_rows(image, &search->excluded);
    job->bitmap = share_rows(image, filter->has_bitmap ? &filter->bitmap : &(RowSet){});
    job->candidates = share(image, search->shared_candidates.data, search->shared_candidates.size);
}

/* Returns the contents of the shared memory, but for its atomic fields. */
static Bytes describe_jobs(const Search *search, const List *specs)
{
    Bytes image = {};
    const ListCell *cell;

    bytes_extend(&image, offsetof(SharedSearch, jobs) + sizeof(Job) * list_length(specs));
    foreach (cell, specs) {
        Job job = describe_job(lfirst(cell), &image);

        job.number = foreach_current_index(cell);
        if (job.number == 0)
            add_history(&job, search, &image);
        ((SharedSearch *) image.data)->jobs[job.number] = job;
    }
    ((SharedSearch *) image.data)->job_count = list_length(specs);
    return image;
}

static void init_atomics(SharedSearch *shared, const Search *search)
{
    pg_atomic_init_u64(&shared->threshold, Float8GetDatum(INFINITY));
    for (Job *job = shared->jobs; job < shared->jobs + shared->job_count; job++) {
        bool is_current = job->number == 0;

        pg_atomic_init_u64(&job->generation, is_current ? search->generation : 0);
        for (Phase phase = 0; phase < PHASES; phase++)
            pg_atomic_init_u64(&job->claims[phase], is_current ? search->claims[phase] : 0);
        pg_atomic_init_u32(&job->flags, is_current && search->prefers_sweep ? JOB_SWEEPING : 0);
        pg_atomic_init_u32(&job->members, 0);
    }
}

void parallel_launch(Search *search)
{
    SearchGroup *group = search->group;
    MemoryContext caller = MemoryContextSwitchTo(group->memory);
    List *specs =
        lcons((void *) search->spec, group->list_later ? group->list_later(group, search) : NIL);
    Bytes image = describe_jobs(search, specs);
    Team *team = palloc0(sizeof(Team));
    const ListCell *cell;

    foreach (cell, specs)
        team->owners = lappend(team->owners, (void *) ((const SearchSpec *) lfirst(cell))->owner);
    workers_prepare(&team->workers, "similarity_search_worker", group->max_workers, image.size,
                    search->table->snapshot);
    init_atomics(memcpy(team->workers.shared, image.data, image.size), search);
    bytes_free(&image);
    group->team = team;
    parallel_join(search);
    job_synchronize(search);
    workers_launch(&team->workers);
    group->workers_launched = Max(group->workers_launched, team->workers.count);
    MemoryContextSwitchTo(caller);
}

void parallel_join(Search *search)
{
    Team *team = search->group->team;
    ListCell *cell;

    foreach (cell, team ? team->owners : NIL) {
        if (lfirst(cell) == search) {
            search->job =
                &((SharedSearch *) team->workers.shared)->jobs[foreach_current_index(cell)];
            /* A job is for one round. */
            lfirst(cell) = NULL;
        }
    }
}

bool parallel_collect(Search *search)
{
    Workers *workers = &search->group->team->workers;
    Job *job = search->job;
    uint32 members = pg_atomic_fetch_or_u32(&job->members, JOB_CLOSED);
    size_t size;

    for (int i = 0; i < workers->count; i++)
        while (members >> i & 1 &&
               !job_read_results(search, workers_receive(workers, i, true, &size)))
            ;
    job_synchronize(search);
    if (job->shares_sweep)
        search->claims[PHASE_SWEEP] = (int64) pg_atomic_read_u64(&job->claims[PHASE_SWEEP]);
    search->job = NULL;
    return pg_atomic_read_u32(&job->flags) == 0;
}

void parallel_finish(SearchGroup *group)
{
    if (group->team)
        workers_finish(&group->team->workers);
    group->team = NULL;
}
