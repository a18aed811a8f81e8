/* The callbacks of the access method; README.md has the design. */
#ifndef SIMILARITY_INDEX_AM_H
#define SIMILARITY_INDEX_AM_H

#include "index/storage/cache.h"

#include "access/amapi.h"
#include "nodes/execnodes.h"
#include "nodes/pathnodes.h"

IndexBuildResult *similarity_build(Relation table, Relation index, IndexInfo *info);
void similarity_buildempty(Relation index);
char *similarity_buildphasename(int64 phase);

bool similarity_insert(Relation index, Datum *values, bool *nulls, ItemPointer tid, Relation table,
                       IndexUniqueCheck unique, bool is_unchanged, IndexInfo *info);

IndexBulkDeleteResult *similarity_bulkdelete(IndexVacuumInfo *info, IndexBulkDeleteResult *stats,
                                             IndexBulkDeleteCallback is_dead, void *context);
IndexBulkDeleteResult *similarity_vacuumcleanup(IndexVacuumInfo *info,
                                                IndexBulkDeleteResult *stats);

void similarity_costestimate(PlannerInfo *root, IndexPath *path, double loops, Cost *startup,
                             Cost *total, Selectivity *selectivity, double *correlation,
                             double *pages);

bool similarity_validate(Oid operator_class);

IndexScanDesc similarity_beginscan(Relation index, int keys, int orderings);
void similarity_rescan(IndexScanDesc scan, ScanKey keys, int key_count, ScanKey orderings,
                       int ordering_count);
bool similarity_gettuple(IndexScanDesc scan, ScanDirection direction);
int64 similarity_getbitmap(IndexScanDesc scan, TIDBitmap *bitmap);
void similarity_endscan(IndexScanDesc scan);

bool is_similarity_method(Oid access_method);

#endif
