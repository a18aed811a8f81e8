/* density_clusters: DBSCAN. Equal values share their neighbours, so each is searched for once. */
#include "search/arguments.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "core/base/host.h"
#include "search/row_store.h"
#include "search/select.h"
#include "types/last_search.h"
#include "types/stored.h"

typedef struct Site {
    struct varlena *value;
    int64 rows;
    int cluster; /* 0 for none so far */
    bool is_searched;
    int64 found_by; /* the search that last found it */
} Site;

typedef struct Member {
    Ranked row;
    struct varlena *value;
    Site *site;
} Member;

typedef struct Clustering {
    RowSource source;
    Strategy strategy;
    double radius;
    int min_points;
    MemoryContext memory;
    MemoryContext search_memory;
    RowStore store;
    Bytes members;
    Site *sites; /* by value */
    int64 site_count;
    IndexedSelect *indexed; /* NULL without an index */
    MatchLevels level;      /* stays empty; it tells the index the radius */
    SearchWork work;

    /* The latest search */
    int64 searches;
    Site **found;
    int64 found_count;
} Clustering;

static void gather_row(const Row *row, void *context)
{
    Clustering *self = context;
    MemoryContext row_memory = MemoryContextSwitchTo(self->memory);
    Member member = {{.place = row->place, .id = self->store.count},
                     PG_DETOAST_DATUM_COPY(row->value)};

    bytes_append(&self->members, &member, sizeof(member));
    MemoryContextSwitchTo(row_memory);
    row_store_add(&self->store, row);
}

static int compare_member_values(const void *a, const void *b)
{
    return order_by_bytes(((const Member *) a)->value, ((const Member *) b)->value);
}

static int compare_value_to_site(const void *value, const void *site)
{
    return order_by_bytes(value, ((const Site *) site)->value);
}

/* Groups the members into sites, and leaves them in table order. */
static void find_sites(Clustering *self, Member *members, int64 count)
{
    self->sites = host_alloc(sizeof(Site) * count);
    self->found = host_alloc(sizeof(Site *) * count);
    host_sort(members, count, sizeof(Member), compare_member_values);
    for (int64 i = 0; i < count; i++) {
        if (i == 0 || compare_member_values(&members[i - 1], &members[i]) != 0)
            self->sites[self->site_count++] = (Site){members[i].value};
        members[i].site = &self->sites[self->site_count - 1];
        members[i].site->rows++;
    }
    host_sort(members, count, sizeof(Member), compare_ranked);
}

static void note_found(Clustering *self, Site *site)
{
    if (site && site->found_by != self->searches) {
        site->found_by = self->searches;
        self->found[self->found_count++] = site;
    }
}

static void visit_neighbour(const Row *row, void *context)
{
    Clustering *self = context;

    if (DatumGetFloat8(*row->distance) <= self->radius)
        note_found(self, bsearch(detoast_packed(row->value), self->sites, self->site_count,
                                 sizeof(Site), compare_value_to_site));
}

/* Finds the site's neighbours, itself among them, and returns whether it is a core point. */
static bool search_around(Clustering *self, Site *site)
{
    MemoryContext caller = MemoryContextSwitchTo(self->search_memory);
    Datum query = PointerGetDatum(site->value);
    int64 rows = 0;

    site->is_searched = true;
    self->searches++;
    self->found_count = 0;
    if (self->indexed) {
        visit_indexed_rows(self->indexed,
                           &(SearchGuide){query, &self->level, MATCH_AUTO, &self->work},
                           visit_neighbour, self);
    } else {
        const Metric *metric = metric_create(self->source.kind, self->strategy, query);

        for (Site *other = self->sites; other < self->sites + self->site_count; other++) {
            if (metric->distance(metric, PointerGetDatum(other->value), self->radius,
                                 &self->work) <= self->radius)
                note_found(self, other);
            CHECK_FOR_INTERRUPTS();
        }
        self->work.rows_filtered += self->site_count;
    }
    MemoryContextSwitchTo(caller);
    MemoryContextReset(self->search_memory);
    for (int64 i = 0; i < self->found_count; i++)
        rows += self->found[i]->rows;
    return rows >= self->min_points;
}

/* Spreads a cluster from the core point just searched. A border point stays with its first. */
static void spread(Clustering *self, int cluster, Site **waiting)
{
    int64 count = 0;

    for (bool is_core = true;; is_core = search_around(self, waiting[--count])) {
        for (int64 i = 0; is_core && i < self->found_count; i++) {
            Site *site = self->found[i];

            if (site->cluster == 0 && !site->is_searched)
                waiting[count++] = site;
            site->cluster = site->cluster ? site->cluster : cluster;
        }
        if (count == 0)
            return;
    }
}

static Datum cluster_score(const Ranked *answer, bool *is_null)
{
    *is_null = answer->distance == 0;
    return Int32GetDatum((int32) answer->distance);
}

static void cluster_rows(Clustering *self, FunctionCallInfo fcinfo)
{
    Member *members = (Member *) self->members.data;
    int64 count = self->store.count;
    Site **waiting = host_alloc(sizeof(Site *) * count);
    Ranked *answers = host_alloc(sizeof(Ranked) * count);
    int clusters = 0;

    find_sites(self, members, count);
    match_levels_init(&self->level, 1, 1, 1, PG_INT64_MAX, self->radius, TIES_SETTLED);
    if (count > 0)
        self->indexed =
            plan_indexed_select(&self->source, self->strategy,
                                &(SearchGuide){PointerGetDatum(members[0].value), &self->level});
    for (int64 i = 0; i < count; i++)
        if (!members[i].site->is_searched && search_around(self, members[i].site))
            spread(self, ++clusters, waiting);
    for (int64 i = 0; i < count; i++)
        answers[i] = (Ranked){members[i].site->cluster, .id = members[i].row.id};
    row_store_return(&self->store, answers, count, cluster_score, fcinfo);
}

SQL_FUNCTION(similarity_density_clusters)
{
    Clustering self = {.memory = CurrentMemoryContext, .work = {"filter"}};

    require_argument(fcinfo, 2, "radius");
    require_argument(fcinfo, 3, "min_points");
    self.radius = PG_GETARG_FLOAT8(2);
    self.min_points = PG_GETARG_INT32(3);
    if (!(self.radius >= 0) || self.min_points < 1)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("radius must be at least 0, and min_points at least 1"));
    row_source_open(&self.source, fcinfo);
    require_metric_column(&self.source);
    self.strategy = strategy_argument(fcinfo, 4, self.source.kind);
    self.search_memory = AllocSetContextCreate(CurrentMemoryContext, "similarity neighbours",
                                               ALLOCSET_DEFAULT_SIZES);

    begin_rows(fcinfo);
    row_store_init(&self.store, &self.source);
    visit_all_rows(&self.source, gather_row, &self);
    cluster_rows(&self, fcinfo);
    last_search = self.work;
    return (Datum) 0;
}
