/*
 * density_clusters: DBSCAN. Equal values share their neighbours, so each distinct value, called a
 * site, is searched for once. Core sites are joined as their neighbours become known, in any order.
 */
#include "search/arguments.h"

#include "core/base/host.h"
#include "search/neighbours.h"
#include "search/row_store.h"
#include "types/last_search.h"
#include "types/vecset/vecset.h"

/* A site that is not a core point keeps up to so many neighbours, or else is searched again. */
#define MOST_KEPT_NEIGHBOURS 32

typedef struct Site {
    int64 rows;
    bool is_core;
    uint32 parent; /* of a core site, in a union-find forest */
    int cluster;   /* 0 for none so far */
    uint32 neighbour_count;
    uint32 *neighbours; /* kept for a site that is no core point, or NULL */
} Site;

typedef struct Member {
    Ranked row;
    struct varlena *value;
    uint32 site;
} Member;

typedef struct Clustering {
    Neighbourhood all;
    int min_points;
    MemoryContext memory;
    RowStore store;
    Bytes members;
    Site *sites; /* in the order of the values */
} Clustering;

static void gather_row(const Row *row, void *context)
{
    Clustering *self = context;
    MemoryContext row_memory = MemoryContextSwitchTo(self->memory);
    Member member = {.row = {.place = row->place, .id = self->store.count},
                     .value = PG_DETOAST_DATUM_COPY(row->value)};

    if (self->store.count == PG_INT32_MAX)
        ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("too many rows for density_clusters"));
    bytes_append(&self->members, &member, sizeof(member));
    MemoryContextSwitchTo(row_memory);
    row_store_add(&self->store, row);
}

static int compare_member_values(const void *a, const void *b)
{
    return order_by_bytes(((const Member *) a)->value, ((const Member *) b)->value);
}

/* Groups the members into sites, and leaves them in table order. */
static void find_sites(Clustering *self, Member *members, int64 count)
{
    Neighbourhood *all = &self->all;

    self->sites = host_alloc(sizeof(Site) * count);
    all->values = host_alloc(sizeof(struct varlena *) * count);
    host_sort(members, count, sizeof(Member), compare_member_values);
    for (int64 i = 0; i < count; i++) {
        if (i == 0 || compare_member_values(&members[i - 1], &members[i]) != 0) {
            self->sites[all->count] = (Site){.parent = all->count};
            all->values[all->count++] = members[i].value;
        }
        members[i].site = all->count - 1;
        self->sites[members[i].site].rows++;
    }
    host_sort(members, count, sizeof(Member), compare_ranked);
}

static Site *root_of(Site *sites, uint32 site)
{
    for (; sites[site].parent != site; site = sites[site].parent)
        sites[site].parent = sites[sites[site].parent].parent;
    return &sites[site];
}

/* The distance is symmetric, so two core sites are joined when the later of them is visited. */
static void join_core_sites(uint32 position, const uint32 *neighbours, uint32 count, void *context)
{
    const Clustering *self = context;
    Site *site = &self->sites[position];
    int64 rows = 0;

    for (uint32 i = 0; i < count; i++)
        rows += self->sites[neighbours[i]].rows;
    site->is_core = rows >= self->min_points;
    for (uint32 i = 0; i < count && site->is_core; i++)
        if (self->sites[neighbours[i]].is_core)
            root_of(self->sites, position)->parent = root_of(self->sites, neighbours[i])->parent;
    site->neighbour_count = count;
    if (!site->is_core && count <= MOST_KEPT_NEIGHBOURS)
        site->neighbours =
            memcpy(palloc(sizeof(uint32) * count), neighbours, sizeof(uint32) * count);
}

/* Clusters are numbered by their first core point in table order. Returns how many there are. */
static int number_clusters(const Clustering *self, const Member *members, int64 count)
{
    int clusters = 0;

    for (const Member *member = members; member < members + count; member++) {
        if (self->sites[member->site].is_core) {
            Site *root = root_of(self->sites, member->site);

            root->cluster = root->cluster ? root->cluster : ++clusters;
            self->sites[member->site].cluster = root->cluster;
        }
    }
    return clusters;
}

/* A border point belongs to the first cluster that has a core point near it. */
static void assign_border(uint32 position, const uint32 *neighbours, uint32 count, void *context)
{
    Site *sites = ((Clustering *) context)->sites;
    int *cluster = &sites[position].cluster;

    for (uint32 i = 0; i < count; i++)
        if (sites[neighbours[i]].is_core &&
            (*cluster == 0 || sites[neighbours[i]].cluster < *cluster))
            *cluster = sites[neighbours[i]].cluster;
}

static void assign_borders(Clustering *self)
{
    bool *needs_search = host_alloc(self->all.count);

    for (uint32 i = 0; i < self->all.count; i++) {
        const Site *site = &self->sites[i];

        needs_search[i] = !site->is_core && !site->neighbours;
        if (site->neighbours)
            assign_border(i, site->neighbours, site->neighbour_count, self);
    }
    if (memchr(needs_search, true, self->all.count))
        find_neighbours(&self->all, needs_search, assign_border, self);
}

static void return_clusters(Clustering *self, FunctionCallInfo fcinfo)
{
    begin_rows(fcinfo);
    row_store_init(&self->store, self->all.source);
    visit_all_rows(self->all.source, gather_row, self);

    Member *members = (Member *) self->members.data;
    int64 count = self->store.count;
    Answer *answers = host_alloc(sizeof(Answer) * count);

    find_sites(self, members, count);
    find_neighbours(&self->all, NULL, join_core_sites, self);
    if (number_clusters(self, members, count) > 0)
        assign_borders(self);
    for (int64 i = 0; i < count; i++) {
        int cluster = self->sites[members[i].site].cluster;

        answers[i] = (Answer){.row = (int64) members[i].row.id,
                              .score = {.value = Int32GetDatum(cluster), .isnull = cluster == 0}};
    }
    row_store_return(&self->store, answers, count, fcinfo);
    record_search(&self->all.work);
}

/* From the arguments (rel, col, radius, min_points). */
static Clustering read_arguments(FunctionCallInfo fcinfo, RowSource *source)
{
    require_argument(fcinfo, 2, "radius");
    require_argument(fcinfo, 3, "min_points");
    if (!(PG_GETARG_FLOAT8(2) >= 0) || PG_GETARG_INT32(3) < 1)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("radius must be at least 0, and min_points at least 1"));
    row_source_open(source, fcinfo);
    return (Clustering){
        .all = {.source = source, .radius = PG_GETARG_FLOAT8(2), .work.method = "filter"},
        .min_points = PG_GETARG_INT32(3),
        .memory = CurrentMemoryContext};
}

/* From the arguments (distance_op) or (distance_op, cap, ground), which start at the fifth. */
static void choose_measure(Neighbourhood *all, FunctionCallInfo fcinfo)
{
    const char *name = string_argument(fcinfo, 4, "distance_op");
    int number = find_element_measure(name);

    if (number < 0 && PG_NARGS() == 5) {
        all->measure = measure_argument(fcinfo, 4, all->source);
        return;
    }
    if (number < 0 || !element_measures[number]->is_symmetric)
        ereport(
            ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("\"%s\" is not a symmetric measure", name),
            errhint("Use 'jaccard', 'earth_mover' or 'hausdorff', or an operator without a cap."));
    all->measure = measure_of_elements(all->source);
    all->has_options = make_measure_options(
        &all->options, number, is_given(fcinfo, 5) ? PG_GETARG_FLOAT8(5) : NAN,
        PG_NARGS() > 6 ? ground_argument(fcinfo, 6) : GROUND_L2, all->source->type, NULL);
}

SQL_FUNCTION(similarity_density_clusters)
{
    RowSource source;
    Clustering self = read_arguments(fcinfo, &source);

    if (source.type == VALUE_NUMBER_ARRAY)
        wrong_column_type(&source, "To cluster arrays by n-match, give both min_points and n.");
    choose_measure(&self.all, fcinfo);
    return_clusters(&self, fcinfo);
    return (Datum) 0;
}

SQL_FUNCTION(similarity_density_clusters_n_match)
{
    RowSource source;
    Clustering self = read_arguments(fcinfo, &source);

    require_array_column(&source);
    require_argument(fcinfo, 4, "n");
    if (PG_GETARG_INT32(4) < 1)
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("n must be at least 1"));
    self.all.measure = &n_match;
    self.all.n = PG_GETARG_INT32(4);
    self.all.scale = PG_ARGISNULL(5) ? NULL : PG_GETARG_VARLENA_P(5);
    return_clusters(&self, fcinfo);
    return (Datum) 0;
}
