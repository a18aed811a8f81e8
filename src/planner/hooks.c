#include "types/compat.h"

#include "catalog/pg_class.h"
#include "optimizer/geqo.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/planner.h"
#include "utils/guc.h"

#include "planner/hooks.h"
#include "planner/scan_path.h"
#include "planner/scan_plan.h"
#include "planner/top_k_path.h"
#include "planner/top_k_plan.h"

static bool enable_custom_scan = true;

static set_rel_pathlist_hook_type next_rel_hook;
static join_search_hook_type next_join_search;
static create_upper_paths_hook_type next_upper_hook;

/* A request is for the statement itself, and not for the subqueries of a view that it reads. */
static SearchRequest *request_for(const PlannerInfo *root)
{
    return root->parent_root ? NULL : request_of(root->glob->boundParams);
}

static void finish_scans_and_joins(PlannerInfo *root, RelOptInfo *rel)
{
    SearchRequest *request = request_for(root);

    if (!bms_is_subset(root->all_baserels, rel->relids) || !is_top_k_query(root))
        return;

    bool is_served = use_top_k_path(root, rel, request);

    if (request && is_served)
        request->is_served = true;
    else if (request)
        mark_dummy_rel(rel);
}

static bool is_plain_table(RelOptInfo *rel, const RangeTblEntry *entry)
{
    return entry->rtekind == RTE_RELATION && !entry->inh && !entry->tablesample &&
           !IS_DUMMY_REL(rel) &&
           (entry->relkind == RELKIND_RELATION || entry->relkind == RELKIND_MATVIEW);
}

static void add_paths(PlannerInfo *root, RelOptInfo *rel, Index number, RangeTblEntry *entry)
{
    const SearchRequest *request = request_for(root);

    if (next_rel_hook)
        next_rel_hook(root, rel, number, entry);
    if (is_plain_table(rel, entry) && (enable_custom_scan || request))
        add_scan_paths(root, rel,
                       bms_membership(root->all_baserels) == BMS_SINGLETON && is_top_k_query(root),
                       request);
    if (rel->reloptkind == RELOPT_BASEREL)
        finish_scans_and_joins(root, rel);
}

static RelOptInfo *search_joins(PlannerInfo *root, int levels, List *inputs)
{
    RelOptInfo *rel = next_join_search ? next_join_search(root, levels, inputs)
                      : enable_geqo && levels >= geqo_threshold
                          ? geqo(root, levels, inputs)
                          : standard_join_search(root, levels, inputs);

    finish_scans_and_joins(root, rel);
    return rel;
}

static void add_upper_paths(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input,
                            RelOptInfo *output, void *extra)
{
    if (stage == UPPERREL_ORDERED)
        restore_partitioning(input);
    if (next_upper_hook)
        next_upper_hook(root, stage, input, output, extra);
}

void install_planner_hooks(void)
{
    DefineCustomBoolVariable("similarity.enable_custom_scan",
                             "Enables the planner's use of the similarity scan nodes.",
                             "Without them an index is searched by plain index scans. It changes "
                             "the time and never the answer.",
                             &enable_custom_scan, true, PGC_USERSET, GUC_EXPLAIN, NULL, NULL, NULL);
    /* A parallel worker finds the methods of a plan's nodes by their names. */
    RegisterCustomScanMethods(&scan_plan_methods);
    RegisterCustomScanMethods(&top_k_plan_methods);
    next_rel_hook = set_rel_pathlist_hook;
    set_rel_pathlist_hook = add_paths;
    next_join_search = join_search_hook;
    join_search_hook = search_joins;
    next_upper_hook = create_upper_paths_hook;
    create_upper_paths_hook = add_upper_paths;
}
