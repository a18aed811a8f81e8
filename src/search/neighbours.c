#include "search/neighbours.h"

#include "executor/spi.h"
#include "miscadmin.h"
#include "optimizer/cost.h"
#include "port/atomics.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "core/base/host.h"
#include "index/workers.h"
#include "types/last_search.h"
#include "types/nmatch/nmatch.h"

typedef struct Finder {
    Neighbourhood *all;
    RangeSelect *select;  /* NULL if the values are compared in memory */
    MemoryContext memory; /* of one search */
    Bytes found;          /* the position of the latest value, then those of its neighbours */
    uint32 *found_by;     /* by value: 1 + the position of the last value that it was found near */
} Finder;

/* The caller is connected to SPI. */
static void finder_init(Finder *finder, Neighbourhood *all, bool uses_index)
{
    *finder = (Finder){
        .all = all,
        .select = uses_index ? prepare_range_select(all->source, all->measure, all->radius) : NULL,
        .memory = AllocSetContextCreate(CurrentMemoryContext, "similarity neighbours",
                                        ALLOCSET_DEFAULT_SIZES),
        .found_by =
            palloc_extended(sizeof(uint32) * all->count, MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO)};
    bytes_reserve(&finder->found, BLCKSZ);
}

static int compare_to_value(const void *key, const void *element)
{
    return order_by_bytes(key, *(struct varlena *const *) element);
}

static void add_neighbour(const Row *row, void *context)
{
    Finder *finder = context;
    const Neighbourhood *all = finder->all;
    struct varlena **match = bsearch(detoast_packed(row->value), all->values, all->count,
                                     sizeof(struct varlena *), compare_to_value);
    uint32 searched = *(const uint32 *) finder->found.data;

    /* A view with a volatile column may give other values each time. */
    if (!match || finder->found_by[match - all->values] == searched + 1)
        return;

    uint32 position = match - all->values;

    finder->found_by[position] = searched + 1;
    bytes_append(&finder->found, &position, sizeof(position));
}

static void add_work(SearchWork *total, SearchWork part)
{
    total->rows_filtered += part.rows_filtered;
    total->exact_distances += part.exact_distances;
    total->attributes_read += part.attributes_read;
    total->counts_hidden_rows |= part.counts_hidden_rows;
}

static void compare_in_memory(Finder *finder, Datum operand)
{
    Neighbourhood *all = finder->all;
    const MeasureQuery *query = query_create(all->measure, operand);
    double radius = search_distance_of(all->measure, all->radius);

    for (uint32 other = 0; other < all->count; other++) {
        if (distance_within(query, PointerGetDatum(all->values[other]), radius, &all->work) <=
            radius)
            bytes_append(&finder->found, &other, sizeof(other));
        CHECK_FOR_INTERRUPTS();
    }
    all->work.rows_filtered += all->count;
}

static void search_around(Finder *finder, uint32 position)
{
    Neighbourhood *all = finder->all;
    MemoryContext caller = MemoryContextSwitchTo(finder->memory);
    Datum operand = PointerGetDatum(all->values[position]);

    if (all->n > 0)
        operand = nmatch_of_arguments(
            (NullableDatum[]){{.value = operand},
                              {.value = Int32GetDatum(all->n)},
                              {.value = PointerGetDatum(all->scale), .isnull = !all->scale}});
    if (all->has_options)
        operand = make_measure(&all->options, all->measure->value_type, operand);
    finder->found.size = 0;
    bytes_append(&finder->found, &position, sizeof(position));
    if (finder->select) {
        record_search(&(SearchWork){});
        visit_values_in_range(finder->select, operand, add_neighbour, finder);
        add_work(&all->work, recorded_search());
    } else {
        compare_in_memory(finder, operand);
    }
    MemoryContextSwitchTo(caller);
    MemoryContextReset(finder->memory);
}

/* What workers are given. The scale, if any, and then the values follow it, each aligned. */
typedef struct SharedValues {
    pg_atomic_uint32 next;
    Oid relation;
    NameData column;
    Oid schema;
    int measure;
    bool uses_index;
    Neighbourhood all; /* its pointers are not valid, but tell whether there is a scale */
} SharedValues;

static char *put_value(char *next, const struct varlena *value)
{
    return (char *) memcpy(next, value, VARSIZE(value)) + MAXALIGN(VARSIZE(value));
}

static void launch(Workers *workers, const Finder *finder, uint32 next)
{
    const Neighbourhood *all = finder->all;
    size_t size = MAXALIGN(sizeof(SharedValues)) + (all->scale ? MAXALIGN(VARSIZE(all->scale)) : 0);

    for (uint32 i = 0; i < all->count; i++)
        size += MAXALIGN(VARSIZE(all->values[i]));
    workers_prepare(workers, "similarity_neighbours_worker", max_parallel_workers_per_gather, size,
                    GetActiveSnapshot());

    SharedValues *shared = workers->shared;
    char *end = (char *) shared + MAXALIGN(sizeof(SharedValues));

    *shared = (SharedValues){.relation = all->source->relation,
                             .schema = all->source->schema,
                             .measure = measure_number(all->measure),
                             .uses_index = finder->select != NULL,
                             .all = *all};
    namestrcpy(&shared->column, column_name(all->source, all->source->column));
    pg_atomic_init_u32(&shared->next, next);
    if (all->scale)
        end = put_value(end, all->scale);
    for (uint32 i = 0; i < all->count; i++)
        end = put_value(end, all->values[i]);
    workers_launch(workers);
}

/* A worker's last message starts with this instead of a position, and then has its SearchWork. */
#define FINISHED PG_UINT32_MAX

extern PGDLLEXPORT void similarity_neighbours_worker(dsm_segment *segment, shm_toc *contents);

void similarity_neighbours_worker(dsm_segment *segment, shm_toc *contents)
{
    Worker worker;
    RowSource source;
    Finder finder;

    worker_begin(&worker, segment, contents);

    SharedValues *shared = worker.shared;
    Neighbourhood all = shared->all;
    char *next = (char *) shared + MAXALIGN(sizeof(SharedValues));

    if (all.scale) {
        all.scale = (struct varlena *) next;
        next += MAXALIGN(VARSIZE(next));
    }
    all.values = host_alloc(sizeof(struct varlena *) * all.count);
    for (uint32 i = 0; i < all.count; next += MAXALIGN(VARSIZE(next)))
        all.values[i++] = (struct varlena *) next;
    if (shared->uses_index)
        row_source_init(&source, shared->relation, NameStr(shared->column), shared->schema);
    all.source = &source;
    all.measure = measures[shared->measure];
    all.work = (SearchWork){};

    SPI_connect();
    finder_init(&finder, &all, shared->uses_index);
    for (uint32 position; (position = pg_atomic_fetch_add_u32(&shared->next, 1)) < all.count;) {
        search_around(&finder, position);
        worker_send(&worker, &finder.found);
    }
    finder.found.size = 0;
    bytes_append(&finder.found, &(uint32){FINISHED}, sizeof(uint32));
    bytes_append(&finder.found, &all.work, sizeof(all.work));
    worker_send(&worker, &finder.found);
    SPI_finish();
    worker_end(&worker);
}

typedef struct Leader {
    Finder finder;
    NeighbourVisitor *visit;
    void *context;
    MemoryContext caller_memory;
    Workers workers;
    bool is_finished[MAX_WORKERS];
} Leader;

static void deliver(const Leader *leader, const void *found, size_t size)
{
    const uint32 *positions = found;
    MemoryContext own = MemoryContextSwitchTo(leader->caller_memory);

    leader->visit(positions[0], positions + 1, size / sizeof(uint32) - 1, leader->context);
    MemoryContextSwitchTo(own);
}

static void search_and_deliver(Leader *leader, uint32 position)
{
    search_around(&leader->finder, position);
    deliver(leader, leader->finder.found.data, leader->finder.found.size);
}

static void hear_workers(Leader *leader, bool waits)
{
    for (int i = 0; i < leader->workers.count; i++) {
        const uint32 *message;
        SearchWork work;
        size_t size;

        while (!leader->is_finished[i] &&
               (message = workers_receive(&leader->workers, i, waits, &size))) {
            leader->is_finished[i] = message[0] == FINISHED;
            if (leader->is_finished[i])
                add_work(&leader->finder.all->work,
                         *(SearchWork *) memcpy(&work, message + 1, sizeof(work)));
            else
                deliver(leader, message, size);
        }
    }
}

static void finish_in_parallel(Leader *leader, uint32 next)
{
    launch(&leader->workers, &leader->finder, next);

    SharedValues *shared = leader->workers.shared;

    while ((next = pg_atomic_fetch_add_u32(&shared->next, 1)) < leader->finder.all->count) {
        search_and_deliver(leader, next);
        hear_workers(leader, false);
    }
    hear_workers(leader, true);
    workers_finish(&leader->workers);
}

/* The first search goes through SQL, and shows whether the planner has an index for that. */
static void choose_method(Leader *leader)
{
    const char *method = recorded_search().method;

    if (method)
        leader->finder.all->work.method = method;
    else
        leader->finder.select = NULL;
}

void find_neighbours(Neighbourhood *all, const bool *wanted, NeighbourVisitor *visit, void *context)
{
    Leader leader = {.visit = visit, .context = context, .caller_memory = CurrentMemoryContext};
    bool may_launch = !wanted && max_parallel_workers_per_gather > 0 && workers_are_available();
    Progress progress = {};
    instr_time started;

    INSTR_TIME_SET_CURRENT(started);
    SPI_connect();
    finder_init(&leader.finder, all, true);
    for (uint32 position = 0, searches = 0; position < all->count; position++) {
        if (wanted && !wanted[position])
            continue;

        double remaining = progress_remaining(&progress, all->count - position);

        if (may_launch && searches > 0 && is_worth_workers(seconds_since(started), remaining)) {
            finish_in_parallel(&leader, position);
            break;
        }
        search_and_deliver(&leader, position);
        if (searches++ == 0) {
            choose_method(&leader);
            may_launch &=
                !leader.finder.select || range_select_is_parallel_safe(leader.finder.select);
        }
    }
    SPI_finish();
}
