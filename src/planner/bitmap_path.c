#include "planner/bitmap_path.h"

#include "optimizer/cost.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"

#include "index/am.h"

/*
 * The planner has discarded the index paths that it expects to lose, and the node wants one even
 * so, in case that is wrong. They are made again here, without the similarity indexes.
 */
static List *other_index_paths(PlannerInfo *root, RelOptInfo *rel)
{
    RelOptInfo saved = *rel;
    ListCell *cell;

    rel->indexlist = rel->pathlist = rel->partial_pathlist = NIL;
    rel->consider_parallel = false;
    foreach (cell, saved.indexlist)
        if (!is_similarity_method(lfirst_node(IndexOptInfo, cell)->relam))
            rel->indexlist = lappend(rel->indexlist, lfirst(cell));
    create_index_paths(root, rel);

    List *paths = rel->pathlist;

    rel->indexlist = saved.indexlist;
    rel->pathlist = saved.pathlist;
    rel->partial_pathlist = saved.partial_pathlist;
    rel->consider_parallel = saved.consider_parallel;
    return paths;
}

Path *find_bitmap_path(PlannerInfo *root, RelOptInfo *rel, Relids outer)
{
    ListCell *cell;

    if (!enable_bitmapscan || (rel->baserestrictinfo == NIL && !outer))
        return NULL;
    /* The list is ordered by cost. */
    foreach (cell, other_index_paths(root, rel)) {
        Path *path = lfirst(cell);
        const IndexPath *scan = (const IndexPath *) path;

        if (!bms_is_subset(PATH_REQ_OUTER(path), outer))
            continue;
        if (IsA(path, BitmapHeapPath))
            return path;
        if (IsA(path, IndexPath) && scan->indexinfo->amhasgetbitmap && !scan->indexorderbys &&
            (scan->indexclauses || scan->indexinfo->indpred))
            return (Path *) create_bitmap_heap_path(root, rel, path, PATH_REQ_OUTER(path), 1, 0);
    }
    return NULL;
}
